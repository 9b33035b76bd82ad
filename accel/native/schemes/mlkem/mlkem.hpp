// ML-KEM (FIPS 203, sections 6 and 7).
#pragma once

#include "schemes/fujisaki_okamoto.hpp"
#include "schemes/mlkem/pke.hpp"
#include "support/error.hpp"

namespace ringmill::mlkem {

template <Parameters set>
class MlKem final : public Kem {
  using Inner = Pke<set>;
  using Transform = FujisakiOkamoto<Inner>;

 public:
  static constexpr std::string_view name =
      std::array{"ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"}[set.k - 2];
  static constexpr size_t seed_size = 64;
  static constexpr size_t public_key_size = Inner::public_key_size;
  static constexpr size_t private_key_size = Transform::private_key_size;
  static constexpr size_t ciphertext_size = Inner::ciphertext_size;

  KemSizes sizes() const override {
    return {public_key_size, private_key_size, ciphertext_size, seed_size};
  }

  KemDraws draws() const override { return {{seed_size}, 32}; }

  void keygen(KeyGroup keys, Random& random, Offload offload) const override {
    for (const auto& [public_key, private_key, seed] : keys) {
      random.draw(seed);
      join(public_key, expand_but_for_hash(private_key, seed, offload));
    }
    Transform::hash_public_keys(keys);
  }

  void encaps(MutableBytes ciphertext, MutableBytes shared_secret, ByteView public_key,
              Random& random, Offload offload) const override {
    Secret<Bytes<32>> message;
    random.draw(message);

    Bytes<32> key_hash;
    keccak::Jobs jobs;
    jobs.add(keccak::sha3_256, key_hash, public_key);
    const typename Inner::EncryptionKey key(public_key, jobs);
    require_canonical(key.is_canonical());
    Transform::seal(ciphertext, shared_secret, key, key_hash, message, offload);
  }

  void decaps(MutableBytes shared_secret, ByteView private_key, ByteView ciphertext,
              Offload offload) const override {
    if (private_key.size() != seed_size) {
      return open(shared_secret, private_key, ciphertext, offload);
    }
    Secret<Bytes<private_key_size>> expanded;
    const ByteView public_key = expand_but_for_hash(expanded, private_key, offload);
    keccak::hash(keccak::sha3_256, typename Transform::NewKey(expanded).key_hash, public_key);
    open(shared_secret, expanded, ciphertext, offload);
  }

  void check_encaps(ByteView public_key) const override {
    require_canonical(Inner::is_canonical(public_key));
  }

  void check_decaps(ByteView private_key, ByteView) const override {
    const typename Transform::StoredKey parts(private_key);
    Bytes<32> key_hash;
    keccak::hash(keccak::sha3_256, key_hash, parts.public_key);
    require_stored_hash(key_hash, parts.key_hash);
  }

  void recover_public_key(MutableBytes public_key, ByteView private_key) const override {
    if (private_key.size() != seed_size) {
      return join(public_key, typename Transform::StoredKey(private_key).public_key);
    }
    Secret<Bytes<private_key_size>> expanded;
    join(public_key, expand_but_for_hash(expanded, private_key, {}));
  }

 private:
  static void require_canonical(bool is_canonical) {
    if (!is_canonical) {
      throw invalid_argument("public_key",
                             "public_key has a coefficient of 3329 or more, so it is damaged or is "
                             "not an ML-KEM key (FIPS 203, section 7.2)");
    }
  }

  static void require_stored_hash(ByteView key_hash, ByteView stored) {
    if (!std::ranges::equal(key_hash, stored)) {
      throw invalid_argument("private_key",
                             "the hash stored in private_key does not match its public key, so it "
                             "is damaged or is not an ML-KEM key (FIPS 203, section 7.3)");
    }
  }

  // Returns the public key, where it lies in the private one.
  static ByteView expand_but_for_hash(MutableBytes private_key, ByteView seed, Offload offload) {
    const typename Transform::NewKey parts(private_key);
    Inner::key_pair(parts.public_key, parts.decryption_key, seed.first(32), keccak::byte(set.k),
                    offload);
    join(parts.z, seed.last(32));
    return parts.public_key;
  }

  static void open(MutableBytes shared_secret, ByteView private_key, ByteView ciphertext,
                   Offload offload) {
    const typename Transform::StoredKey parts(private_key);
    Bytes<32> key_hash;
    Secret<Bytes<32>> rejection;
    keccak::Jobs jobs;
    jobs.add(keccak::sha3_256, key_hash, parts.public_key);
    jobs.add(keccak::shake256, rejection, parts.z, ciphertext);
    const typename Inner::EncryptionKey key(parts.public_key, jobs);
    require_stored_hash(key_hash, parts.key_hash);
    Transform::open(shared_secret, parts, key, ciphertext, rejection, offload);
  }
};

}  // namespace ringmill::mlkem
