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
    for (const KeyBuffers& key : keys) {
      random.draw(key.seed);
    }
    generate(keys, offload);
  }

  void encaps(Encapsulations group, Random& random, Offload offload) const override {
    const typename Transform::Group items(group.size(), offload);
    SecretVector<uint8_t> messages(32 * group.size());
    random.draw(messages);

    keccak::Jobs jobs;
    for (size_t i = 0; i < group.size(); ++i) {
      check_encaps(group[i].public_key);
      items[i].public_key = group[i].public_key;
      join(items[i].message, ByteView(messages).subspan(32 * i, 32));
      jobs.add(keccak::sha3_256, items[i].key_hash, group[i].public_key);
    }
    items.expand_matrices(jobs);
    items.seal(group);
    for (size_t i = 0; i < group.size(); ++i) {
      join(group[i].shared_secret, items[i].secret());
    }
  }

  void decaps(Decapsulations group, Offload offload) const override {
    const Expansions keys(group, offload);
    const typename Transform::Group items(group.size(), offload);
    keccak::Jobs jobs;
    for (size_t i = 0; i < group.size(); ++i) {
      items[i].use_key(keys[i], group[i].parsed);
      jobs.add(keccak::shake256, items[i].rejection, items[i].stored->z, group[i].ciphertext);
      if (needs_check(group[i])) {
        jobs.add(keccak::sha3_256, items[i].key_hash, items[i].public_key);
      }
    }
    items.expand_matrices(jobs);
    for (size_t i = 0; i < group.size(); ++i) {
      if (needs_check(group[i])) {
        require_stored_hash(items[i].key_hash, items[i].stored->key_hash);
      }
    }
    items.open(group);
    for (size_t i = 0; i < group.size(); ++i) {
      join(group[i].shared_secret, items[i].secret());
    }
  }

  void check_encaps(ByteView public_key) const override {
    if (!Inner::is_canonical(public_key)) {
      throw invalid_argument("public_key",
                             "public_key has a coefficient of 3329 or more, so it is damaged or is "
                             "not an ML-KEM key (FIPS 203, section 7.2)");
    }
  }

  void check_decaps(ByteView private_key, ByteView) const override {
    const typename Transform::StoredKey parts(private_key);
    Bytes<32> key_hash;
    keccak::hash(keccak::sha3_256, key_hash, parts.public_key);
    require_stored_hash(key_hash, parts.key_hash);
  }

  std::unique_ptr<ParsedKey> parse(ByteView private_key) const override {
    const Expansions expanded(private_key);
    check_decaps(expanded[0], {});
    return std::make_unique<typename Transform::Parsed>(expanded[0]);
  }

  void recover_public_key(MutableBytes public_key, ByteView private_key) const override {
    const Expansions expanded(private_key);
    join(public_key, typename Transform::StoredKey(expanded[0]).public_key);
  }

 private:
  // A group's private keys, with each seed made into a whole key.
  class Expansions {
   public:
    explicit Expansions(ByteView private_key)
        : Expansions(std::array{Decapsulation{{}, private_key, {}}}, {}) {}

    Expansions(Decapsulations group, Offload offload) {
      constexpr size_t room = public_key_size + private_key_size + seed_size;
      storage_.resize(room * std::ranges::count_if(group, has_only_seed));
      std::vector<KeyBuffers> made;
      for (MutableBytes rest = storage_; const Decapsulation& item : group) {
        keys_.push_back(item.private_key);
        if (has_only_seed(item)) {
          made.push_back(
              {take(rest, public_key_size), take(rest, private_key_size), take(rest, seed_size)});
          join(made.back().seed, item.private_key);
          keys_.back() = made.back().private_key;
        }
      }
      if (!made.empty()) {
        generate(made, offload);
      }
    }

    ByteView operator[](size_t i) const { return keys_[i]; }

   private:
    SecretVector<uint8_t> storage_;
    std::vector<ByteView> keys_;
  };

  static void generate(KeyGroup keys, Offload offload) {
    Transform::generate(keys, keccak::byte(set.k), offload);
  }

  static bool has_only_seed(const Decapsulation& item) {
    return !item.parsed && item.private_key.size() == seed_size;
  }

  // A key that was parsed has been checked, and one that was made from its seed is sound.
  static bool needs_check(const Decapsulation& item) {
    return !item.parsed && !has_only_seed(item);
  }

  static void require_stored_hash(ByteView key_hash, ByteView stored) {
    if (!std::ranges::equal(key_hash, stored)) {
      throw invalid_argument("private_key",
                             "the hash stored in private_key does not match its public key, so it "
                             "is damaged or is not an ML-KEM key (FIPS 203, section 7.3)");
    }
  }
};

}  // namespace ringmill::mlkem
