// ML-KEM and a Diffie-Hellman exchange, with their secrets hashed together, as in X-Wing
// (draft-connolly-cfrg-xwing-kem). The private key is the seed of both halves.
#pragma once

#include <deque>

#include "kernels/multiples.hpp"
#include "schemes/catalogue.hpp"
#include "schemes/mlkem/mlkem.hpp"

namespace ringmill::mlkem {

// `Curve` has the members of libcrypto::X25519. `label` is the bytes that end the final hash.
template <Parameters set, class Curve, auto label>
class Hybrid final : public Kem {
  using Lattice = MlKem<set>;

  struct Secrets : Secret<Bytes<32 + Curve::secret_size>> {
    MutableBytes lattice() { return MutableBytes(*this).first(32); }
    MutableBytes curve() { return MutableBytes(*this).last(Curve::secret_size); }
  };

 public:
  KemSizes sizes() const override {
    return {Lattice::public_key_size + Curve::point_size, 32,
            Lattice::ciphertext_size + Curve::point_size};
  }

  KemDraws draws() const override { return {{32}, 32 + Curve::seed_size}; }
  std::string_view lattice_name() const override { return Lattice::name; }

  void keygen(KeyGroup keys, Random& random, Offload offload) const override {
    for (const KeyBuffers& key : keys) {
      random.draw(key.private_key);
      expand(key.public_key, key.private_key, offload);
    }
  }

  void encaps(Encapsulations group, Random& random, Offload offload) const override {
    for (const Encapsulation& item : group) {
      require_point(item.public_key, "public_key");
    }
    SecretVector<uint8_t> drawn(group.size() * draws().encaps), messages(group.size() * 32);
    random.draw(drawn);

    std::vector<Secrets> secrets(group.size());
    std::deque<Curve> ephemerals;
    std::vector<kernels::Multiple<Curve>> multiples;
    std::vector<Encapsulation> inner;
    for (size_t i = 0; i < group.size(); ++i) {
      ByteView own = ByteView(drawn).subspan(i * draws().encaps);
      join(MutableBytes(messages).subspan(32 * i), take(own, 32));
      const Curve& ephemeral = ephemerals.emplace_back(own.first(Curve::seed_size));
      join(point_in(group[i].ciphertext), ephemeral.public_point());
      multiples.push_back({secrets[i].curve(), &ephemeral, point_in(group[i].public_key)});
      inner.push_back({group[i].ciphertext.first(Lattice::ciphertext_size), secrets[i].lattice(),
                       group[i].public_key.first(Lattice::public_key_size)});
    }
    kernels::multiply_each<Curve>(multiples);
    GivenRandom given(messages);
    lattice(offload).encaps(inner, given, offload);
    for (size_t i = 0; i < group.size(); ++i) {
      const auto& [ciphertext, shared_secret, public_key] = group[i];
      combine(shared_secret, secrets[i], point_in(ciphertext), point_in(public_key));
    }
  }

  void decaps(Decapsulations group, Offload offload) const override {
    std::deque<Key> unparsed;
    std::vector<const Key*> keys;
    std::vector<Secrets> secrets(group.size());
    std::vector<kernels::Multiple<Curve>> multiples;
    std::vector<Decapsulation> inner;
    for (size_t i = 0; i < group.size(); ++i) {
      const auto& [shared_secret, private_key, ciphertext, parsed] = group[i];
      require_point(ciphertext, "ciphertext");
      keys.push_back(parsed ? static_cast<const Key*>(parsed)
                            : &unparsed.emplace_back(private_key));
      inner.push_back({secrets[i].lattice(), keys[i]->seeds.lattice(),
                       ciphertext.first(Lattice::ciphertext_size), keys[i]->lattice.get()});
      multiples.push_back({secrets[i].curve(), &keys[i]->scalar, point_in(ciphertext)});
    }
    lattice(offload).decaps(inner, offload);
    kernels::multiply_each<Curve>(multiples);
    for (size_t i = 0; i < group.size(); ++i) {
      combine(group[i].shared_secret, secrets[i], multiples[i].point, keys[i]->point);
    }
  }

  void check_encaps(ByteView public_key) const override {
    require_point(public_key, "public_key");
    instance<Lattice>.check_encaps(public_key.first(Lattice::public_key_size));
  }

  void check_decaps(ByteView, ByteView ciphertext) const override {
    require_point(ciphertext, "ciphertext");
  }

  std::unique_ptr<ParsedKey> parse(ByteView private_key) const override {
    auto key = std::make_unique<Key>(private_key);
    key->lattice = instance<Lattice>.parse(key->seeds.lattice());
    return key;
  }

  void recover_public_key(MutableBytes public_key, ByteView private_key) const override {
    expand(public_key, private_key, {});
  }

 private:
  class Seeds {
   public:
    explicit Seeds(ByteView private_key) { keccak::hash(keccak::shake256, bytes_, private_key); }

    ByteView lattice() const { return ByteView(bytes_).first(Lattice::seed_size); }
    ByteView curve() const { return ByteView(bytes_).last(Curve::seed_size); }

   private:
    Secret<Bytes<Lattice::seed_size + Curve::seed_size>> bytes_;
  };

  struct Key final : ParsedKey {
    explicit Key(ByteView private_key)
        : seeds(private_key), scalar(seeds.curve()), point(scalar.public_point()) {}

    Seeds seeds;
    Curve scalar;
    Bytes<Curve::point_size> point;
    std::unique_ptr<ParsedKey> lattice;  // only in a key that is kept
  };

  static const Kem& lattice(Offload offload) {
    return offload.lattice ? *offload.lattice : instance<Lattice>;
  }

  static void expand(MutableBytes public_key, ByteView private_key, Offload offload) {
    const Key key(private_key);
    Secret<Bytes<Lattice::private_key_size>> unused;
    Secret<Bytes<Lattice::seed_size>> seed;
    const KeyBuffers buffers{take(public_key, Lattice::public_key_size), unused, seed};
    GivenRandom random(key.seeds.lattice());
    lattice(offload).keygen({&buffers, 1}, random, offload);
    join(public_key, key.point);
  }

  // A public key and a ciphertext both end in one.
  static auto point_in(auto bytes) { return bytes.last(Curve::point_size); }

  static void require_point(ByteView bytes, const std::string& field) {
    if (!Curve::is_point(point_in(bytes))) {
      throw invalid_argument(field, field +
                                        " does not end in a point of the curve, so it is damaged "
                                        "or is for another algorithm");
    }
  }

  static void combine(MutableBytes shared_secret, ByteView secrets, ByteView sender_point,
                      ByteView recipient_point) {
    Bytes<2 * Curve::point_size + label.size()> context;
    join(context, sender_point, recipient_point, label);
    keccak::hash(keccak::sha3_256, shared_secret, secrets, context);
  }
};

}  // namespace ringmill::mlkem
