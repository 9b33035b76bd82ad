// X-Wing (draft-connolly-cfrg-xwing-kem): ML-KEM-768 and X25519, with their secrets hashed
// together.
#pragma once

#include "hash/libcrypto.hpp"
#include "schemes/mlkem/mlkem.hpp"

namespace ringmill::mlkem {

class XWing final : public Kem {
  using Lattice = MlKem<set768>;
  using Curve = libcrypto::X25519;
  using Secrets = Secret<Bytes<64>>;  // the lattice's, then the curve's

 public:
  KemSizes sizes() const override {
    return {Lattice::public_key_size + 32, 32, Lattice::ciphertext_size + 32};
  }

  void keygen(KeyGroup keys, Random& random, Offload offload) const override {
    for (const KeyBuffers& key : keys) {
      random.draw(key.private_key);
      const Seeds seeds(key.private_key);
      Secret<Bytes<Lattice::private_key_size>> expanded;
      join(key.public_key, Lattice::expand(expanded, seeds.lattice(), offload),
           Curve(seeds.scalar()).public_point());
    }
  }

  void encaps(MutableBytes ciphertext, MutableBytes shared_secret, ByteView public_key,
              Random& random, Offload offload) const override {
    Secret<Bytes<64>> drawn;
    random.draw(drawn);
    const ByteView message = ByteView(drawn).first(32);
    const Curve ephemeral(ByteView(drawn).last(32));

    Secrets secrets;
    Lattice::encaps_message(take(ciphertext, Lattice::ciphertext_size),
                            MutableBytes(secrets).first(32),
                            take(public_key, Lattice::public_key_size), message, offload);
    join(ciphertext, ephemeral.public_point());
    ephemeral.multiply(MutableBytes(secrets).last(32), public_key);
    combine(shared_secret, secrets, ciphertext, public_key);
  }

  void decaps(MutableBytes shared_secret, ByteView private_key, ByteView ciphertext,
              Offload offload) const override {
    const Seeds seeds(private_key);
    const Curve own(seeds.scalar());

    Secrets secrets;
    Lattice().decaps(MutableBytes(secrets).first(32), seeds.lattice(),
                     take(ciphertext, Lattice::ciphertext_size), offload);
    own.multiply(MutableBytes(secrets).last(32), ciphertext);
    combine(shared_secret, secrets, ciphertext, own.public_point());
  }

 private:
  class Seeds {
   public:
    explicit Seeds(ByteView private_key) { keccak::hash(keccak::shake256, bytes_, private_key); }

    ByteView lattice() const { return ByteView(bytes_).first(Lattice::seed_size); }
    ByteView scalar() const { return ByteView(bytes_).last(32); }

   private:
    Secret<Bytes<Lattice::seed_size + 32>> bytes_;
  };

  static void combine(MutableBytes shared_secret, ByteView secrets, ByteView sender_point,
                      ByteView recipient_point) {
    constexpr Bytes<6> label = {'\\', '.', '/', '/', '^', '\\'};
    Bytes<64 + label.size()> context;
    join(context, sender_point, recipient_point, label);
    keccak::hash(keccak::sha3_256, shared_secret, secrets, context);
  }
};

}  // namespace ringmill::mlkem
