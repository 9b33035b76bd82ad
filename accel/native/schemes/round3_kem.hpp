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
    std::fill_n(draws.keygen.begin(), Transform::key_randomness_size / 32, 32);
    return draws;
  }

  void keygen(KeyGroup keys, Random& random, Offload offload) const override {
    SecretVector<uint8_t> drawn(keys.size() * Transform::key_randomness_size);
    for (MutableBytes undrawn = drawn; !undrawn.empty();) {
      random.draw(take(undrawn, 32));
    }
    std::vector<KeyBuffers> seeded(keys.begin(), keys.end());
    for (MutableBytes rest = drawn; KeyBuffers& key : seeded) {
      key.seed = take(rest, Transform::key_randomness_size);
    }
    Transform::generate(seeded, {}, offload);
  }

  void encaps(Encapsulations group, Random& random, Offload offload) const override {
    const typename Transform::Group items(group.size(), offload);
    SecretVector<uint8_t> drawn(32 * group.size());
    random.draw(drawn);

    keccak::Jobs jobs;
    for (size_t i = 0; i < group.size(); ++i) {
      items[i].public_key = group[i].public_key;
      jobs.add(keccak::sha3_256, items[i].key_hash, group[i].public_key);
      jobs.add(keccak::sha3_256, items[i].message, ByteView(drawn).subspan(32 * i, 32));
    }
    items.expand_matrices(jobs);
    items.seal(group);
    hash_ciphertexts(jobs, items, group);
    jobs.run();
    derive_shared_secrets(items, group);
  }

  void decaps(Decapsulations group, Offload offload) const override {
    const typename Transform::Group items(group.size(), offload);
    for (size_t i = 0; i < group.size(); ++i) {
      items[i].use_key(group[i].private_key, group[i].parsed);
      join(items[i].rejection, items[i].stored->z);
    }
    keccak::Jobs jobs;
    hash_ciphertexts(jobs, items, group);
    items.expand_matrices(jobs);
    items.open(group);
    derive_shared_secrets(items, group);
  }

  std::unique_ptr<ParsedKey> parse(ByteView private_key) const override {
    return std::make_unique<typename Transform::Parsed>(private_key);
  }

  void recover_public_key(MutableBytes public_key, ByteView private_key) const override {
    join(public_key, typename Transform::StoredKey(private_key).public_key);
  }

 private:
  static void hash_ciphertexts(keccak::Jobs& jobs, const auto& items, auto group) {
    for (size_t i = 0; i < group.size(); ++i) {
      jobs.add(keccak::sha3_256, items[i].ciphertext_hash, group[i].ciphertext);
    }
  }

  static void derive_shared_secrets(const auto& items, auto group) {
    keccak::Jobs jobs;
    for (size_t i = 0; i < group.size(); ++i) {
      jobs.add(kdf, group[i].shared_secret, items[i].secret(), items[i].ciphertext_hash);
    }
    jobs.run();
  }
};

}  // namespace ringmill
