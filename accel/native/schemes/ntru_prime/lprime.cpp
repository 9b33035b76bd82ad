// NTRU LPRime, round 3.
#include "schemes/catalogue.hpp"
#include "schemes/ntru_prime/common.hpp"
#include "support/phases.hpp"

namespace ringmill {
namespace {

using namespace ntru_prime;
using kernels::Packing;
using simd::I16;

// The constants that take a coefficient to four bits (0 and 1), and back (2 and 3).
using Tau = std::array<int16_t, 4>;

template <size_t p, int16_t q, int16_t w, Tau tau>
class LPRime final : public Kem {
  using R = Algebra<p, q>;
  using Polynomial = typename R::Polynomial;
  using Words = typename R::Words;
  using Multiplier = typename R::Multiplier;
  using Message = Secret<Bytes<32>>;
  using MessageBits = kernels::Polynomial<256>;
  static constexpr size_t top_size = 128;
  static constexpr size_t public_key_size = 32 + R::rounded_size;
  static constexpr size_t ciphertext_size = R::rounded_size + top_size + 32;
  using Layout = PrivateKeyLayout<R::small_size, public_key_size, 32>;

 public:
  KemSizes sizes() const override { return {public_key_size, Layout::size, ciphertext_size}; }

  KemDraws draws() const override { return {{32, 4 * p, 32}, 32}; }

  void keygen(KeyGroup keys, Random& random, Offload offload) const override {
    for (const KeyBuffers& key : keys) {
      const MutableBytes seed = key.public_key.first(32);
      random.draw(seed);
      const Polynomial a = R::sample_short(Words(random), w);
      R::encode_rounded(key.public_key.subspan(32), Multiplier(offload)(q, base(seed), a));
      R::encode_small(key.private_key.first(R::small_size), a);
      Layout::draw_rejection(key, random);
      Layout::add_public_key(key);
    }
  }

  void encaps(Encapsulations group, Random& random, Offload offload) const override {
    for (const auto& [ciphertext, shared_secret, public_key] : group) {
      Bytes<32> key_hash;
      hash(key_hash, Domain::public_key, public_key);
      Message message;
      random.draw(message);
      seal(ciphertext, message, public_key, key_hash, offload);
      hash(shared_secret, Domain::session, message, ciphertext);
    }
  }

  void decaps(Decapsulations group, Offload offload) const override {
    for (auto [shared_secret, private_key, ciphertext, parsed] : group) {
      const typename Layout::template Parts<const uint8_t> key(private_key);
      Message message;
      decrypt(message, key.secret, ciphertext, offload);
      Secret<Bytes<ciphertext_size>> expected;
      seal(expected, message, key.public_key, key.key_hash, offload);

      const Mask valid = equal(ciphertext, expected);
      select(message, valid, message, key.rejection);
      hash(shared_secret, outcome(valid), message, ciphertext);
    }
  }

  void recover_public_key(MutableBytes public_key, ByteView private_key) const override {
    join(public_key, typename Layout::template Parts<const uint8_t>(private_key).public_key);
  }

 private:
  // The seed is public, so its words may be divided.
  static Polynomial base(ByteView seed) {
    const PhaseMark mark(Phase::sampling);
    const Words words(seed);
    Polynomial raised;
    for (size_t i = 0; i < p; ++i) {
      raised[i] = static_cast<int16_t>(words[i] % q);
    }
    return each([](I16 c) { return R::Field::canonical(c - int16_t{q / 2}); }, raised);
  }

  static void seal(MutableBytes ciphertext, ByteView message, ByteView public_key,
                   ByteView key_hash, Offload offload) {
    const Multiplier multiply(offload);
    Secret<Bytes<32>> coins;
    hash(coins, Domain::coins, message);
    const Polynomial b = R::sample_short(Words(coins), w);
    R::encode_rounded(take(ciphertext, R::rounded_size),
                      multiply(q, base(public_key.first(32)), b));

    MessageBits bits;
    Packing<1>::unpack(bits.coefficients(), message);
    const auto hide = [](I16 bit, I16 mask) {
      const I16 raised = R::Field::centre(mask + bit * int16_t{q / 2}) + simd::broadcast(tau[0]);
      return (simd::multiply_high(4 * raised, simd::broadcast(tau[1])) + 1) >> 1;
    };
    const Polynomial masks = multiply(q, R::decode_rounded(public_key.subspan(32)), b);
    Packing<4>::pack(take(ciphertext, top_size), each(hide, bits, masks).coefficients());
    hash(ciphertext, Domain::confirmation, message, key_hash);
  }

  static void decrypt(MutableBytes message, ByteView secret, ByteView ciphertext, Offload offload) {
    const Polynomial masks = Multiplier(offload)(q, R::decode_rounded(ciphertext),
                                                 R::decode_small(secret), R::decoded_bound);
    MessageBits top;
    Packing<4>::unpack(top.coefficients(), ciphertext.subspan(R::rounded_size, top_size));
    const auto reveal = [](I16 hidden, I16 mask) {
      constexpr int16_t offset = 4 * w + 1 - tau[2];
      return R::Field::centre(hidden * simd::broadcast(tau[3]) + offset - mask) >> 15;
    };
    Packing<1>::pack(message, each(reveal, top, masks).coefficients());
  }
};

}  // namespace

Family ntru_lprime_family() {
  static constexpr NamedKem family[] = {
      {"ntrulpr653", &instance<LPRime<653, 4621, 252, Tau{2175, 113, 2031, 290}>>},
      {"ntrulpr761", &instance<LPRime<761, 4591, 250, Tau{2156, 114, 2007, 287}>>},
      {"ntrulpr857", &instance<LPRime<857, 5167, 281, Tau{2433, 101, 2265, 324}>>},
      {"ntrulpr953", &instance<LPRime<953, 6343, 345, Tau{2997, 82, 2798, 400}>>},
      {"ntrulpr1013", &instance<LPRime<1013, 7177, 392, Tau{3367, 73, 3143, 449}>>},
      {"ntrulpr1277", &instance<LPRime<1277, 7879, 429, Tau{3724, 66, 3469, 496}>>},
  };
  return family;
}

}  // namespace ringmill
