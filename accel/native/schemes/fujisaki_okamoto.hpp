// What ML-KEM, Kyber and Saber share: the private key's layout, and encryption with coins that
// derive from the message.
//
// Most of their time goes to Keccak, and one operation has too few independent hashes to fill a
// vector's lanes. So a group moves in steps: every item adds a step's hashes to one list of jobs,
// and the list runs. For that, a `Pke` keeps each use of a hash's output apart from the request.
#pragma once

#include <optional>

#include "hash/keccak.hpp"
#include "seams/kem.hpp"
#include "support/constant_time.hpp"
#include "support/secret.hpp"

namespace ringmill {

template <class Pke>
struct FujisakiOkamoto {
  using EncryptionKey = typename Pke::EncryptionKey;

  static constexpr size_t private_key_size = Pke::decryption_key_size + Pke::public_key_size + 64;
  static constexpr size_t key_randomness_size = Pke::seeds_size + 32;  // the seeds, and then z

  template <class Byte>
  struct PrivateKey {
    explicit PrivateKey(std::span<Byte> bytes)
        : decryption_key(take(bytes, Pke::decryption_key_size)),
          public_key(take(bytes, Pke::public_key_size)),
          key_hash(take(bytes, 32)),
          z(bytes) {}

    std::span<Byte> decryption_key, public_key, key_hash, z;
  };

  struct StoredKey : PrivateKey<const uint8_t> {
    explicit StoredKey(ByteView bytes) : PrivateKey<const uint8_t>(bytes) {
      // Whoever has the public key has these two.
      declassify(this->public_key);
      declassify(this->key_hash);
    }
  };

  struct Parsed final : ParsedKey {
    explicit Parsed(ByteView private_key) : key(expand(StoredKey(private_key).public_key)) {
      join(bytes, private_key);
    }

    Secret<Bytes<private_key_size>> bytes;
    EncryptionKey key;
  };

  // Each key's `seed` holds its randomness. `domain` is hashed with the first 32 bytes of that.
  static void generate(KeyGroup keys, ByteView domain, Offload offload) {
    const auto drafts = std::make_unique_for_overwrite<typename Pke::KeyDraft[]>(keys.size());
    keccak::Jobs jobs;
    for (size_t i = 0; i < keys.size(); ++i) {
      drafts[i].request_seeds(jobs, keys[i].seed.first(Pke::seeds_size), domain);
    }
    jobs.run();
    for (size_t i = 0; i < keys.size(); ++i) {
      drafts[i].request_streams(jobs);
    }
    jobs.run();
    for (size_t i = 0; i < keys.size(); ++i) {
      const PrivateKey<uint8_t> parts(keys[i].private_key);
      drafts[i].finish(parts.public_key, parts.decryption_key, offload);
      join(keys[i].public_key, parts.public_key);
      join(parts.z, keys[i].seed.last(32));
      jobs.add(keccak::sha3_256, parts.key_hash, parts.public_key);
    }
    jobs.run();
  }

  // One item of a group, on its way to a ciphertext.
  struct Exchange {
    void use_key(ByteView private_key, const ParsedKey* parsed_key) {
      parsed = static_cast<const Parsed*>(parsed_key);
      stored.emplace(parsed ? ByteView(parsed->bytes) : private_key);
      public_key = stored->public_key;
    }

    ByteView public_key;
    std::optional<StoredKey> stored;  // these two only in a decapsulation
    const Parsed* parsed = nullptr;
    Bytes<32> key_hash;
    Bytes<32> ciphertext_hash;
    Secret<Bytes<32>> message;
    Secret<Bytes<32>> rejection;
    Secret<Bytes<64>> derived;  // the secret, and then the coins
    typename Pke::MatrixStream matrix;
    typename Pke::NoiseStream noise;

    MutableBytes secret() { return MutableBytes(derived).first(32); }
  };

  class Group {
   public:
    Group(size_t size, Offload offload)
        : storage_(std::make_unique_for_overwrite<Exchange[]>(size)),
          items_(storage_.get(), size),
          offload_(offload) {}

    Exchange& operator[](size_t i) const { return items_[i]; }

    // Also runs the caller's jobs, which share lanes with the matrices'.
    void expand_matrices(keccak::Jobs& jobs) const {
      for (Exchange& item : items_) {
        if (!item.parsed) {
          item.matrix.request(jobs, item.public_key.last(32));
        }
      }
      jobs.run();
    }

    // From each item's message and key hash, makes its secret and its ciphertext.
    void seal(Encapsulations group) const {
      derive();
      for (size_t i = 0; i < items_.size(); ++i) {
        encrypt(group[i].ciphertext, items_[i]);
      }
    }

    // Each item's secret becomes its ciphertext's, if sealing the message makes that ciphertext
    // again, and else its rejection.
    void open(Decapsulations group) const {
      for (size_t i = 0; i < items_.size(); ++i) {
        Exchange& item = items_[i];
        join(item.key_hash, item.stored->key_hash);
        Pke::decrypt(item.message, item.stored->decryption_key, group[i].ciphertext, offload_);
      }
      derive();
      Secret<Bytes<Pke::ciphertext_size>> expected;
      for (size_t i = 0; i < items_.size(); ++i) {
        Exchange& item = items_[i];
        encrypt(expected, item);
        select(item.secret(), equal(group[i].ciphertext, expected), item.secret(), item.rejection);
      }
    }

   private:
    void derive() const {
      keccak::Jobs jobs;
      for (Exchange& item : items_) {
        jobs.add(keccak::sha3_512, item.derived, item.message, item.key_hash);
      }
      jobs.run();
      for (Exchange& item : items_) {
        item.noise.request(jobs, ByteView(item.derived).last(32));
      }
      jobs.run();
    }

    void encrypt(MutableBytes ciphertext, const Exchange& item) const {
      const auto with = [&](const EncryptionKey& key) {
        Pke::encrypt(ciphertext, key, item.message, item.noise, offload_);
      };
      item.parsed ? with(item.parsed->key) : with(EncryptionKey(item.public_key, item.matrix));
    }

    std::unique_ptr<Exchange[]> storage_;
    std::span<Exchange> items_;
    Offload offload_;
  };

 private:
  static EncryptionKey expand(ByteView public_key) {
    typename Pke::MatrixStream matrix;
    keccak::Jobs jobs;
    matrix.request(jobs, public_key.last(32));
    jobs.run();
    return EncryptionKey(public_key, matrix);
  }
};

}  // namespace ringmill
