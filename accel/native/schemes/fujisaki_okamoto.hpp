// What ML-KEM, Kyber and Saber share: the private key's layout, and encryption with coins that
// derive from the message.
#pragma once

#include "hash/keccak.hpp"
#include "seams/kem.hpp"
#include "support/constant_time.hpp"
#include "support/secret.hpp"

namespace ringmill {

template <class Pke>
struct FujisakiOkamoto {
  using EncryptionKey = typename Pke::EncryptionKey;

  static constexpr size_t private_key_size = Pke::decryption_key_size + Pke::public_key_size + 64;

  template <class Byte>
  struct PrivateKey {
    explicit PrivateKey(std::span<Byte> bytes)
        : decryption_key(take(bytes, Pke::decryption_key_size)),
          public_key(take(bytes, Pke::public_key_size)),
          key_hash(take(bytes, 32)),
          z(bytes) {}

    std::span<Byte> decryption_key, public_key, key_hash, z;
  };
  using NewKey = PrivateKey<uint8_t>;

  struct StoredKey : PrivateKey<const uint8_t> {
    explicit StoredKey(ByteView bytes) : PrivateKey<const uint8_t>(bytes) {
      // Whoever has the public key has these two.
      declassify(this->public_key);
      declassify(this->key_hash);
    }
  };

  // Completes new private keys. Each hash is long and serial, so a group's run side by side.
  static void hash_public_keys(KeyGroup keys) {
    keccak::Jobs jobs;
    for (const KeyBuffers& key : keys) {
      jobs.add(keccak::sha3_256, NewKey(key.private_key).key_hash, key.public_key);
    }
    jobs.run();
  }

  static void seal(MutableBytes ciphertext, MutableBytes secret, const EncryptionKey& key,
                   ByteView key_hash, ByteView message, Offload offload) {
    Secret<Bytes<64>> secret_and_coins;
    keccak::hash(keccak::sha3_512, secret_and_coins, message, key_hash);
    const ByteView derived = secret_and_coins;
    Pke::encrypt(ciphertext, key, message, derived.last(32), offload);
    join(secret, derived.first(32));
  }

  // Gives the ciphertext's secret if sealing its message makes it again, and else `rejection`.
  static void open(MutableBytes secret, const StoredKey& parts, const EncryptionKey& key,
                   ByteView ciphertext, ByteView rejection, Offload offload) {
    Secret<Bytes<32>> message;
    Secret<Bytes<32>> acceptance;
    Secret<Bytes<Pke::ciphertext_size>> expected;
    Pke::decrypt(message, parts.decryption_key, ciphertext, offload);
    seal(expected, acceptance, key, parts.key_hash, message, offload);
    select(secret, equal(ciphertext, expected), acceptance, rejection);
  }
};

}  // namespace ringmill
