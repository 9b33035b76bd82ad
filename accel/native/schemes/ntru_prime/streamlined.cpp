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
  using Digest = Secret<Bytes<32>>;
  static constexpr size_t ciphertext_size = R::rounded_size + 32;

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
    for (const auto& [ciphertext, shared_secret, public_key] : group) {
      Bytes<32> key_hash;
      hash(key_hash, Domain::public_key, public_key);
      Digest r_hash;
      seal(ciphertext, r_hash, R::sample_short(Words(random), w), public_key, key_hash, offload);
      hash(shared_secret, Domain::session, r_hash, ciphertext);
    }
  }

  void decaps(Decapsulations group, Offload offload) const override {
    for (auto [shared_secret, private_key, ciphertext, parsed] : group) {
      const typename Layout::template Parts<const uint8_t> key(private_key);
      Secret<Bytes<ciphertext_size>> expected;
      Digest r_hash;
      seal(expected, r_hash, decrypt(key.secret, ciphertext, offload), key.public_key, key.key_hash,
           offload);

      const Mask valid = equal(ciphertext, expected);
      Digest chosen;
      hash(chosen, Domain::input, key.rejection);
      select(chosen, valid, r_hash, chosen);
      hash(shared_secret, outcome(valid), chosen, ciphertext);
    }
  }

  void recover_public_key(MutableBytes public_key, ByteView private_key) const override {
    join(public_key, typename Layout::template Parts<const uint8_t>(private_key).public_key);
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

  static void seal(MutableBytes ciphertext, MutableBytes r_hash, const Polynomial& r,
                   ByteView public_key, ByteView key_hash, Offload offload) {
    R::encode_rounded(take(ciphertext, R::rounded_size),
                      Multiplier(offload)(q, R::decode_full(public_key), r));
    Secret<Bytes<R::small_size>> encoded;
    R::encode_small(encoded, r);
    hash(r_hash, Domain::input, encoded);
    hash(ciphertext, Domain::confirmation, r_hash, key_hash);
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
