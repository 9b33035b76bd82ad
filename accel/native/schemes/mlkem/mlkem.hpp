// ML-KEM (FIPS 203, sections 6 and 7).
#pragma once

#include "schemes/mlkem/pke.hpp"
#include "seams/kem.hpp"
#include "support/constant_time.hpp"
#include "support/error.hpp"

namespace ringmill::mlkem {

template <Parameters set>
class MlKem final : public Kem {
  using Inner = Pke<set>;
  static constexpr size_t seed_size = 64;
  static constexpr size_t private_key_size = Inner::vector_size + Inner::public_key_size + 64;

 public:
  KemSizes sizes() const override {
    return {Inner::public_key_size, private_key_size, Inner::ciphertext_size, seed_size};
  }

  void keygen(MutableBytes public_key, MutableBytes private_key, MutableBytes seed, Random& random,
              Offload offload) const override {
    random.draw(seed);
    expand(private_key, seed, ChosenAlgebra(offload).get());
    join(public_key, PrivateKey(private_key).public_key);
  }

  void encaps(MutableBytes ciphertext, MutableBytes shared_secret, ByteView public_key,
              Random& random, Offload offload) const override {
    Bytes<32> key_hash;
    keccak::Jobs jobs;
    jobs.add(keccak::sha3_256, key_hash, public_key);
    const typename Inner::EncryptionKey key(public_key, jobs);
    if (!key.is_canonical()) {
      throw invalid_argument("public_key",
                             "public_key has a coefficient of 3329 or more, so it is damaged or is "
                             "not an ML-KEM key (FIPS 203, section 7.2)");
    }

    Secret<Bytes<32>> message;
    random.draw(message);
    seal(ciphertext, shared_secret, key, key_hash, message, ChosenAlgebra(offload).get());
  }

  void decaps(MutableBytes shared_secret, ByteView private_key, ByteView ciphertext,
              Offload offload) const override {
    ChosenAlgebra algebra(offload);
    if (private_key.size() != seed_size) {
      return open(shared_secret, PrivateKey(private_key), ciphertext, algebra.get());
    }
    Secret<Bytes<private_key_size>> expanded;
    expand(expanded, private_key, algebra.get());
    open(shared_secret, PrivateKey(ByteView(expanded)), ciphertext, algebra.get());
  }

 private:
  template <class Byte>
  struct PrivateKey {
    explicit PrivateKey(std::span<Byte> bytes)
        : decryption_key(take(bytes, Inner::vector_size)),
          public_key(take(bytes, Inner::public_key_size)),
          key_hash(take(bytes, 32)),
          z(bytes) {}

    std::span<Byte> decryption_key, public_key, key_hash, z;
  };

  static void expand(MutableBytes private_key, ByteView seed, Algebra& algebra) {
    const PrivateKey parts(private_key);
    Secret<Bytes<64>> rho_and_sigma;
    keccak::hash(keccak::sha3_512, rho_and_sigma, seed.first(32), keccak::byte(set.k));
    const ByteView seeds = rho_and_sigma;
    Inner::key_pair(parts.public_key, parts.decryption_key, seeds.first(32), seeds.last(32),
                    algebra);
    keccak::hash(keccak::sha3_256, parts.key_hash, parts.public_key);
    join(parts.z, seed.last(32));
  }

  static void seal(MutableBytes ciphertext, MutableBytes shared_secret,
                   const typename Inner::EncryptionKey& key, ByteView key_hash, ByteView message,
                   Algebra& algebra) {
    Secret<Bytes<64>> secret_and_coins;
    keccak::hash(keccak::sha3_512, secret_and_coins, message, key_hash);
    const ByteView derived = secret_and_coins;
    Inner::encrypt(ciphertext, key, message, derived.last(32), algebra);
    join(shared_secret, derived.first(32));
  }

  static void open(MutableBytes shared_secret, const PrivateKey<const uint8_t>& parts,
                   ByteView ciphertext, Algebra& algebra) {
    Bytes<32> key_hash;
    Secret<Bytes<32>> rejection;
    keccak::Jobs jobs;
    jobs.add(keccak::sha3_256, key_hash, parts.public_key);
    jobs.add(keccak::shake256, rejection, parts.z, ciphertext);
    const typename Inner::EncryptionKey key(parts.public_key, jobs);
    if (!std::ranges::equal(key_hash, parts.key_hash)) {
      throw invalid_argument("private_key",
                             "the hash stored in private_key does not match its public key, so it "
                             "is damaged or is not an ML-KEM key (FIPS 203, section 7.3)");
    }

    Secret<Bytes<32>> message;
    Secret<Bytes<32>> acceptance;
    Secret<Bytes<Inner::ciphertext_size>> expected;
    Inner::decrypt(message, parts.decryption_key, ciphertext, algebra);
    seal(expected, acceptance, key, key_hash, message, algebra);
    select(shared_secret, equal(ciphertext, expected), acceptance, rejection);
  }
};

}  // namespace ringmill::mlkem
