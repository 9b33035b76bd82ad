// Streamlined NTRU Prime, round 3.
#include "kernels/batch_inversion.hpp"
#include "kernels/inversion.hpp"
#include "schemes/catalogue.hpp"
#include "schemes/ntru_prime/common.hpp"
#include "support/phases.hpp"

namespace ringmill {
namespace {

using namespace ntru_prime;
using simd::I16;

template <size_t p, int16_t q, size_t w>
class Streamlined final : public Kem {
  using R = Algebra<p, q>;
  using Polynomial = typename R::Polynomial;
  using Words = typename R::Words;
  using Multiplier = typename R::Multiplier;
  using Layout = PrivateKeyLayout<2 * R::small_size, R::full_size, R::small_size>;
  using StoredKey = typename Layout::template Parts<const uint8_t>;
  static constexpr size_t ciphertext_size = R::rounded_size + 32;

  // One item of a group. The items go through each hash together.
  struct Exchange {
    Bytes<R::small_size> r;
    Bytes<32> r_hash;
    Bytes<32> rejection_hash;
    Bytes<32> key_hash;
    Bytes<ciphertext_size> ciphertext;
  };

 public:
  KemSizes sizes() const override { return {R::full_size, Layout::size, ciphertext_size}; }

  KemDraws draws() const override { return {{}, 4 * p}; }

  void keygen(KeyGroup keys, Random& random, Offload offload) const override {
    std::vector<Polynomial> g(keys.size());
    std::vector<Polynomial> three_f(keys.size());
    for (size_t i = 0; i < keys.size(); ++i) {
      const MutableBytes secret = keys[i].private_key.first(2 * R::small_size);
      R::encode_small(secret.last(R::small_size), draw_invertible(g[i], random));
      const Polynomial f = R::sample_short(Words(random), w);
      R::encode_small(secret.first(R::small_size), f);
      Layout::draw_rejection(keys[i], random);
      three_f[i] = each([](I16 c) { return 3 * c; }, f);
    }

    const auto multiply = [&](const Polynomial& a, const Polynomial& b, uint32_t bound) {
      return Multiplier(offload)(q, each(R::Field::canonical, a), each(R::Field::centre, b), bound);
    };
    const std::vector<Polynomial> inverses = kernels::invert_all(
        std::move(three_f), [&](const auto& a, const auto& b) { return multiply(a, b, q / 2); },
        [](const Polynomial& a) { return kernels::invert<q>(a, modulus()); });
    for (size_t i = 0; i < keys.size(); ++i) {
      R::encode_full(keys[i].public_key, multiply(inverses[i], g[i], 1));
      Layout::add_public_key(keys[i]);
    }
  }

  void encaps(Encapsulations group, Random& random, Offload offload) const override {
    SecretVector<Exchange> items(group.size());
    Hashes hashes;
    for (size_t i = 0; i < group.size(); ++i) {
      encrypt(items[i], R::sample_short(Words(random), w), group[i].public_key, offload);
      hashes.add(items[i].key_hash, Domain::public_key, group[i].public_key);
    }
    hashes.run();
    confirm(items, hashes);
    for (size_t i = 0; i < group.size(); ++i) {
      join(group[i].ciphertext, items[i].ciphertext);
      hashes.add(group[i].shared_secret, Domain::session, items[i].r_hash, items[i].ciphertext);
    }
    hashes.run();
  }

  void decaps(Decapsulations group, Offload offload) const override {
    SecretVector<Exchange> items(group.size());
    Hashes hashes;
    for (size_t i = 0; i < group.size(); ++i) {
      const StoredKey key(group[i].private_key);
      encrypt(items[i], decrypt(key.secret, group[i].ciphertext, offload), key.public_key, offload);
      join(items[i].key_hash, key.key_hash);
      hashes.add(items[i].rejection_hash, Domain::input, key.rejection);  // as long as r
    }
    confirm(items, hashes);
    for (size_t i = 0; i < group.size(); ++i) {
      Exchange& item = items[i];
      const Mask valid = equal(group[i].ciphertext, item.ciphertext);
      select(item.r_hash, valid, item.r_hash, item.rejection_hash);
      hashes.add(group[i].shared_secret, outcome(valid), item.r_hash, group[i].ciphertext);
    }
    hashes.run();
  }

  void recover_public_key(MutableBytes public_key, ByteView private_key) const override {
    join(public_key, StoredKey(private_key).public_key);
  }

 private:
  static kernels::Polynomial<p + 1> modulus() {
    kernels::Polynomial<p + 1> result;
    result[0] = result[1] = -1;
    result[p] = 1;
    return result;
  }

  static Polynomial sample_small(const Words& words) {
    const PhaseMark mark(Phase::sampling);
    Polynomial a;
    for (size_t i = 0; i < p; ++i) {
      a[i] = static_cast<int16_t>(((words[i] & 0x3fffffff) * 3 >> 30) - 1);
    }
    return a;
  }

  // Draws g, and returns its inverse mod 3. A g that has none is dropped, so the number of tries
  // tells nothing about the key.
  static Polynomial draw_invertible(Polynomial& g, Random& random) {
    kernels::Inverse<p> inverse;
    do {
      g = sample_small(Words(random));
      inverse = kernels::invert_small<kernels::Trits>(g, modulus());
    } while (!declassify(inverse.exists));
    return inverse.value;
  }

  static void encrypt(Exchange& item, const Polynomial& r, ByteView public_key, Offload offload) {
    R::encode_rounded(MutableBytes(item.ciphertext).first(R::rounded_size),
                      Multiplier(offload)(q, R::decode_full(public_key), r));
    R::encode_small(item.r, r);
  }

  // Ends each ciphertext with a hash of its r and its key.
  static void confirm(std::span<Exchange> items, Hashes& hashes) {
    for (Exchange& item : items) {
      hashes.add(item.r_hash, Domain::input, item.r);
    }
    hashes.run();
    for (Exchange& item : items) {
      hashes.add(MutableBytes(item.ciphertext).last(32), Domain::confirmation, item.r_hash,
                 item.key_hash);
    }
    hashes.run();
  }

  // Always gives a short polynomial: a fixed one, if the true result is not.
  static Polynomial decrypt(ByteView secret, ByteView ciphertext, Offload offload) {
    const Multiplier multiply(offload);
    const Polynomial f = R::decode_small(secret.first(R::small_size));
    const Polynomial g_inverse =
        each(simd::centre_mod_3, R::decode_small(secret.last(R::small_size)));

    const auto triple_mod_3 = [](I16 c) {
      return simd::canonical_mod_3(R::Field::centre(3 * R::Field::centre(c)));
    };
    const Polynomial gr =
        each(triple_mod_3, multiply(q, R::decode_rounded(ciphertext), f, R::decoded_bound));
    const Polynomial r = each(simd::centre_mod_3, multiply(3, gr, g_inverse));

    Polynomial fallback;
    std::fill_n(fallback.coefficients().begin(), w, 1);
    return choose(is_zero(weight(r) ^ w), r, fallback);
  }
};

}  // namespace

Family streamlined_ntru_prime_family() {
  static constexpr NamedKem family[] = {
      {"sntrup653", &instance<Streamlined<653, 4621, 288>>},
      {"sntrup761", &instance<Streamlined<761, 4591, 286>>},
      {"sntrup857", &instance<Streamlined<857, 5167, 322>>},
      {"sntrup953", &instance<Streamlined<953, 6343, 396>>},
      {"sntrup1013", &instance<Streamlined<1013, 7177, 448>>},
      {"sntrup1277", &instance<Streamlined<1277, 7879, 492>>},
  };
  return family;
}

}  // namespace ringmill
