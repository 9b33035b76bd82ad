// The KEM that Kyber and Saber each built on their encryption in round 3. Unlike ML-KEM, it hashes
// the random message and the ciphertext, and checks no key.
#pragma once

#include "schemes/fujisaki_okamoto.hpp"

namespace ringmill {

template <class Pke, keccak::Function kdf>
class Round3Kem final : public Kem {
  using Transform = FujisakiOkamoto<Pke>;

 public:
  KemSizes sizes() const override {
    return {Pke::public_key_size, Transform::private_key_size, Pke::ciphertext_size};
  }

  KemDraws draws() const override {
    KemDraws draws{{}, 32};
    std::fill_n(draws.keygen.begin(), Pke::seeds_drawn + 1, 32);
    return draws;
  }

  void keygen(KeyGroup keys, Random& random, Offload offload) const override {
    for (const KeyBuffers& key : keys) {
      const typename Transform::NewKey parts(key.private_key);
      Pke::generate(key.public_key, parts.decryption_key, random, offload);
      join(parts.public_key, key.public_key);
      random.draw(parts.z);
    }
    Transform::hash_public_keys(keys);
  }

  void encaps(MutableBytes ciphertext, MutableBytes shared_secret, ByteView public_key,
              Random& random, Offload offload) const override {
    Secret<Bytes<32>> drawn;
    random.draw(drawn);

    Bytes<32> key_hash;
    Secret<Bytes<32>> message;
    keccak::Jobs jobs;
    jobs.add(keccak::sha3_256, key_hash, public_key);
    jobs.add(keccak::sha3_256, message, drawn);
    const typename Pke::EncryptionKey key(public_key, jobs);

    Secret<Bytes<32>> secret;
    Transform::seal(ciphertext, secret, key, key_hash, message, offload);
    Bytes<32> ciphertext_hash;
    keccak::hash(keccak::sha3_256, ciphertext_hash, ciphertext);
    keccak::hash(kdf, shared_secret, secret, ciphertext_hash);
  }

  void decaps(MutableBytes shared_secret, ByteView private_key, ByteView ciphertext,
              Offload offload) const override {
    const typename Transform::StoredKey parts(private_key);
    Bytes<32> ciphertext_hash;
    keccak::Jobs jobs;
    jobs.add(keccak::sha3_256, ciphertext_hash, ciphertext);
    const typename Pke::EncryptionKey key(parts.public_key, jobs);

    Secret<Bytes<32>> secret;
    Transform::open(secret, parts, key, ciphertext, parts.z, offload);
    keccak::hash(kdf, shared_secret, secret, ciphertext_hash);
  }

  void recover_public_key(MutableBytes public_key, ByteView private_key) const override {
    join(public_key, typename Transform::StoredKey(private_key).public_key);
  }
};

}  // namespace ringmill
