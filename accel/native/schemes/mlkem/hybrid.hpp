// ML-KEM and a Diffie-Hellman exchange, with their secrets hashed together, as in X-Wing
// (draft-connolly-cfrg-xwing-kem). The private key is the seed of both halves.
#pragma once

#include "schemes/catalogue.hpp"
#include "schemes/mlkem/mlkem.hpp"

namespace ringmill::mlkem {

// `Curve` has the members of libcrypto::X25519. `label` is the bytes that end the final hash.
template <Parameters set, class Curve, auto label>
class Hybrid final : public Kem {
  using Lattice = MlKem<set>;
  using Secrets = Secret<Bytes<32 + Curve::secret_size>>;  // the lattice's, then the curve's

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

  void encaps(MutableBytes ciphertext, MutableBytes shared_secret, ByteView public_key,
              Random& random, Offload offload) const override {
    require_point(public_key, "public_key");
    Secret<Bytes<32 + Curve::seed_size>> drawn;
    random.draw(drawn);
    GivenRandom message(ByteView(drawn).first(32));
    const Curve ephemeral(ByteView(drawn).last(Curve::seed_size));

    Secrets secrets;
    lattice(offload).encaps(take(ciphertext, Lattice::ciphertext_size),
                            MutableBytes(secrets).first(32),
                            take(public_key, Lattice::public_key_size), message, offload);
    join(ciphertext, ephemeral.public_point());
    ephemeral.multiply(MutableBytes(secrets).last(Curve::secret_size), public_key);
    combine(shared_secret, secrets, ciphertext, public_key);
  }

  void decaps(MutableBytes shared_secret, ByteView private_key, ByteView ciphertext,
              Offload offload) const override {
    const Seeds seeds(private_key);
    const Curve own(seeds.curve());
    open(shared_secret, seeds.lattice(), own, own.public_point(), ciphertext, offload);
  }

  void check_encaps(ByteView public_key) const override {
    require_point(public_key, "public_key");
    instance<Lattice>.check_encaps(public_key.first(Lattice::public_key_size));
  }

  void check_decaps(ByteView, ByteView ciphertext) const override {
    require_point(ciphertext, "ciphertext");
  }

  std::unique_ptr<ExpandedKey> expand_key(ByteView private_key) const override {
    return std::make_unique<Expanded>(Seeds(private_key));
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

  using LatticeKey = Secret<Bytes<Lattice::private_key_size>>;

  class Expanded final : public ExpandedKey {
   public:
    explicit Expanded(const Seeds& seeds) : own_(seeds.curve()), point_(own_.public_point()) {
      Bytes<Lattice::public_key_size> public_key;
      lattice_keygen(public_key, lattice_key_, seeds, {});
    }

    void decaps(MutableBytes shared_secret, ByteView ciphertext) const override {
      open(shared_secret, lattice_key_, own_, point_, ciphertext, {});
    }

   private:
    LatticeKey lattice_key_;
    Curve own_;
    Bytes<Curve::point_size> point_;
  };

  static const Kem& lattice(Offload offload) {
    return offload.lattice ? *offload.lattice : instance<Lattice>;
  }

  static void lattice_keygen(MutableBytes public_key, MutableBytes private_key, const Seeds& seeds,
                             Offload offload) {
    Secret<Bytes<Lattice::seed_size>> seed;
    const KeyBuffers key{public_key, private_key, seed};
    GivenRandom random(seeds.lattice());
    lattice(offload).keygen({&key, 1}, random, offload);
  }

  static void expand(MutableBytes public_key, ByteView private_key, Offload offload) {
    const Seeds seeds(private_key);
    LatticeKey unused;
    lattice_keygen(take(public_key, Lattice::public_key_size), unused, seeds, offload);
    join(public_key, Curve(seeds.curve()).public_point());
  }

  // `lattice_key` may be a seed.
  static void open(MutableBytes shared_secret, ByteView lattice_key, const Curve& own,
                   ByteView own_point, ByteView ciphertext, Offload offload) {
    require_point(ciphertext, "ciphertext");
    Secrets secrets;
    lattice(offload).decaps(MutableBytes(secrets).first(32), lattice_key,
                            take(ciphertext, Lattice::ciphertext_size), offload);
    own.multiply(MutableBytes(secrets).last(Curve::secret_size), ciphertext);
    combine(shared_secret, secrets, ciphertext, own_point);
  }

  static void require_point(ByteView bytes, const std::string& field) {
    if (!Curve::is_point(bytes.last(Curve::point_size))) {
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
