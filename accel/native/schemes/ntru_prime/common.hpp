// What Streamlined NTRU Prime and NTRU LPRime share (round 3): the ring modulo x^p - x - 1, its
// encodings, short polynomials, the hashes and the private key's layout.
#pragma once

#include "hash/libcrypto.hpp"
#include "hash/sha512.hpp"
#include "kernels/mixed_radix.hpp"
#include "kernels/packing.hpp"
#include "kernels/sorting.hpp"
#include "schemes/products.hpp"
#include "simd/modular.hpp"
#include "support/phases.hpp"

namespace ringmill::ntru_prime {

// The byte that each use of SHA-512 starts with.
enum class Domain : uint8_t { rejection, session, confirmation, input, public_key, coins };

// Hashes that do not depend on one another, and whose inputs have one length.
class Hashes {
 public:
  // The strings must last until run().
  void add(MutableBytes out, Domain domain, ByteView head, ByteView tail = {}) {
    jobs_.push_back({out, static_cast<uint8_t>(domain), head, tail});
  }

  // Leaves the list empty.
  void run() {
    sha512::run(jobs_);
    jobs_.clear();
  }

 private:
  SecretVector<sha512::Job> jobs_;  // a domain can tell whether a ciphertext is valid
};

inline void hash(MutableBytes out, Domain domain, ByteView head, ByteView tail = {}) {
  sha512::run(std::array{sha512::Job{out, static_cast<uint8_t>(domain), head, tail}});
}

// Domain::session where the ciphertext is valid, and else Domain::rejection.
inline Domain outcome(Mask valid) { return static_cast<Domain>(valid & 1); }

template <size_t secret_size, size_t public_key_size, size_t rejection_size>
struct PrivateKeyLayout {
  static constexpr size_t size = secret_size + public_key_size + rejection_size + 32;

  template <class Byte>
  struct Parts {
    explicit Parts(std::span<Byte> bytes)
        : secret(take(bytes, secret_size)),
          public_key(take(bytes, public_key_size)),
          rejection(take(bytes, rejection_size)),
          key_hash(bytes) {}

    std::span<Byte> secret, public_key, rejection, key_hash;
  };

  static void draw_rejection(const KeyBuffers& key, Random& random) {
    random.draw(Parts<uint8_t>(key.private_key).rejection);
  }

  // With its hash.
  static void add_public_key(const KeyBuffers& key) {
    const Parts<uint8_t> parts(key.private_key);
    join(parts.public_key, key.public_key);
    hash(parts.key_hash, Domain::public_key, key.public_key);
  }
};

// Polynomials mod q are held in 0..q-1, as the ring seam has them. The encodings are defined on
// centred residues.
template <size_t p, int16_t q>
class Algebra {
  using I16 = simd::I16;
  static constexpr int16_t half = (q - 1) / 2;  // a multiple of 3
  using Full = kernels::MixedRadix<p, q>;
  using Rounded = kernels::MixedRadix<p, (q + 2) / 3>;

 public:
  using Polynomial = kernels::Polynomial<p>;
  using Field = simd::Modular<q>;
  using Multiplier = Products<Ring::Shape::ntru_prime, p>;

  // A random 32-bit number for each coefficient.
  struct Words : Secret<std::array<uint32_t, p>> {
    explicit Words(Random& random) { random.draw(bytes()); }
    explicit Words(ByteView key) { libcrypto::aes256_stream(bytes(), key); }

    MutableBytes bytes() { return writable_bytes_of(*this); }
  };

  static constexpr size_t small_size = ceil_div(p, 4);
  static constexpr size_t full_size = Full::size;
  static constexpr size_t rounded_size = Rounded::size;

  // Exactly `weight` coefficients are 1 or -1. They are shuffled by sorting on their words.
  static Polynomial sample_short(const Words& words, size_t weight) {
    const PhaseMark mark(Phase::sampling);
    Secret<std::array<int32_t, p>> keys;
    for (size_t i = 0; i < p; ++i) {
      const uint32_t tagged = i < weight ? words[i] & ~1u : (words[i] & ~2u) | 1;
      keys[i] = static_cast<int32_t>(tagged ^ 1u << 31);  // the order is that of unsigned words
    }
    kernels::sort(keys);
    Polynomial a;
    for (size_t i = 0; i < p; ++i) {
      a[i] = static_cast<int16_t>((keys[i] & 3) - 1);
    }
    return a;
  }

  static void encode_small(MutableBytes out, const Polynomial& a) {
    kernels::Packing<2>::pack(out, each([](I16 c) { return c + 1; }, a).padded());
  }

  // Two bits can also hold a 2, though no key generation writes one.
  static constexpr uint32_t decoded_bound = 2;

  static Polynomial decode_small(ByteView in) {
    Polynomial a;
    kernels::Packing<2>::unpack(a.padded(), in, [](I16 c) { return c - 1; });
    a.clear_padding();
    return a;
  }

  static void encode_full(MutableBytes out, const Polynomial& a) {
    const PhaseMark mark(Phase::packing);
    const Polynomial raised = each([](I16 c) { return Field::centre(c) + half; }, a);
    Full::encode(out.data(), raised.coefficients().data());
  }

  static Polynomial decode_full(ByteView in) {
    const PhaseMark mark(Phase::packing);
    Polynomial raised;
    Full::decode(raised.coefficients().data(), in.data());
    return each([](I16 c) { return Field::canonical(c - half); }, raised);
  }

  // Rounds each coefficient to a multiple of 3.
  static void encode_rounded(MutableBytes out, const Polynomial& a) {
    const PhaseMark mark(Phase::packing);
    const auto nearest = [](I16 c) { return simd::third(Field::centre(c) + half + 1); };
    Rounded::encode(out.data(), each(nearest, a).coefficients().data());
  }

  static Polynomial decode_rounded(ByteView in) {
    const PhaseMark mark(Phase::packing);
    Polynomial thirds;
    Rounded::decode(thirds.coefficients().data(), in.data());
    return each([](I16 c) { return Field::canonical(3 * c - half); }, thirds);
  }
};

}  // namespace ringmill::ntru_prime
