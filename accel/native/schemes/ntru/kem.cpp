// NTRU-HPS and NTRU-HRSS, round 3. Decryption itself tells a valid ciphertext, so there is no
// second encryption.
#include "hash/keccak.hpp"
#include "schemes/catalogue.hpp"
#include "schemes/ntru/coding.hpp"
#include "schemes/ntru/offloaded_dpke.hpp"

namespace ringmill {
namespace {

using namespace ntru;

template <Parameters set>
class Ntru final : public Kem {
  using Inner = Dpke<set>;
  using Code = Coding<set>;
  using Sample = Secret<Bytes<set.sample_size()>>;
  using PlaintextBytes = Secret<Bytes<2 * set.ternary_size()>>;

 public:
  KemSizes sizes() const override {
    return {set.wide_size(), 2 * set.ternary_size() + set.wide_size() + 32, set.wide_size()};
  }

  KemDraws draws() const override { return {{set.sample_size(), 32}, set.sample_size()}; }

  void keygen(KeyGroup keys, Random& random, Offload offload) const override {
    SecretVector<uint8_t> samples(keys.size() * set.sample_size());
    for (MutableBytes undrawn = samples; const KeyBuffers& key : keys) {
      random.draw(take(undrawn, set.sample_size()));
      random.draw(key.private_key.last(32));  // the rejection key
    }
    const auto pairs =
        with_dpke<set>(offload, [&](const auto& dpke) { return dpke.key_pairs(samples); });
    for (size_t i = 0; i < keys.size(); ++i) {
      const auto& [h, key] = pairs[i];
      MutableBytes private_key = keys[i].private_key;
      Code::encode_wide(keys[i].public_key, h);
      Code::encode_ternary(take(private_key, set.ternary_size()), key.f);
      Code::encode_ternary(take(private_key, set.ternary_size()), key.f_inverse);
      Code::encode_wide(take(private_key, set.wide_size()), key.h_inverse);
    }
  }

  void encaps(MutableBytes ciphertext, MutableBytes shared_secret, ByteView public_key,
              Random& random, Offload offload) const override {
    Sample sample;
    random.draw(sample);
    const auto [c, plaintext] = with_dpke<set>(offload, [&](const auto& dpke) {
      return dpke.encrypt(Code::decode_sum_zero(public_key), sample);
    });
    Code::encode_wide(ciphertext, c);
    PlaintextBytes encoded;
    encode(encoded, plaintext);
    keccak::hash(keccak::sha3_256, shared_secret, encoded);
  }

  void decaps(MutableBytes shared_secret, ByteView private_key, ByteView ciphertext,
              Offload offload) const override {
    const typename Inner::PrivateKey key{
        .f = Code::decode_ternary(take(private_key, set.ternary_size())),
        .f_inverse = Code::decode_ternary(take(private_key, set.ternary_size())),
        .h_inverse = Code::decode_wide(take(private_key, set.wide_size())),
    };
    const ByteView rejection_key = private_key;
    const auto [plaintext, valid] = with_dpke<set>(offload, [&](const auto& dpke) {
      return dpke.decrypt(key, Code::decode_sum_zero(ciphertext));
    });

    PlaintextBytes encoded;
    encode(encoded, plaintext);
    Secret<Bytes<32>> acceptance;
    Secret<Bytes<32>> rejection;
    keccak::Jobs jobs;
    jobs.add(keccak::sha3_256, rejection, rejection_key, ciphertext);
    jobs.add(keccak::sha3_256, acceptance, encoded);
    jobs.run();
    select(shared_secret, valid & Code::spare_bits_are_zero(ciphertext), acceptance, rejection);
  }

  void recover_public_key(MutableBytes public_key, ByteView private_key) const override {
    const ByteView h_inverse = private_key.subspan(2 * set.ternary_size(), set.wide_size());
    Code::encode_wide(public_key, Inner({}).public_key(Code::decode_wide(h_inverse)));
  }

 private:
  static void encode(MutableBytes out, const typename Inner::Plaintext& plaintext) {
    Code::encode_ternary(take(out, set.ternary_size()), plaintext.r);
    Code::encode_ternary(out, plaintext.m);
  }
};

}  // namespace

Family ntru_family() {
  static constexpr NamedKem family[] = {
      {"NTRU-HPS-2048-509", &instance<Ntru<hps2048509>>},
      {"NTRU-HPS-2048-677", &instance<Ntru<hps2048677>>},
      {"NTRU-HPS-4096-821", &instance<Ntru<hps4096821>>},
      {"NTRU-HRSS-701", &instance<Ntru<hrss701>>},
  };
  return family;
}

}  // namespace ringmill
