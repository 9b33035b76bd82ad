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

  void encaps(Encapsulations group, Random& random, Offload offload) const override {
    std::vector<PlaintextBytes> encoded(group.size());
    keccak::Jobs jobs;
    for (size_t i = 0; i < group.size(); ++i) {
      Sample sample;
      random.draw(sample);
      const auto [c, plaintext] = with_dpke<set>(offload, [&](const auto& dpke) {
        return dpke.encrypt(Code::decode_sum_zero(group[i].public_key), sample);
      });
      Code::encode_wide(group[i].ciphertext, c);
      encode(encoded[i], plaintext);
      jobs.add(keccak::sha3_256, group[i].shared_secret, encoded[i]);
    }
    jobs.run();
  }

  void decaps(Decapsulations group, Offload offload) const override {
    std::vector<Opening> openings(group.size());
    keccak::Jobs jobs;
    for (size_t i = 0; i < group.size(); ++i) {
      decrypt(openings[i], group[i].private_key, group[i].ciphertext, offload);
      jobs.add(keccak::sha3_256, openings[i].rejection, group[i].private_key.last(32),
               group[i].ciphertext);
    }
    for (Opening& opening : openings) {
      jobs.add(keccak::sha3_256, opening.acceptance, opening.plaintext);
    }
    jobs.run();
    for (size_t i = 0; i < group.size(); ++i) {
      const Opening& opening = openings[i];
      select(group[i].shared_secret, opening.valid, opening.acceptance, opening.rejection);
    }
  }

  void recover_public_key(MutableBytes public_key, ByteView private_key) const override {
    const ByteView h_inverse = private_key.subspan(2 * set.ternary_size(), set.wide_size());
    Code::encode_wide(public_key, Inner({}).public_key(Code::decode_wide(h_inverse)));
  }

 private:
  struct Outcomes {
    Bytes<2 * set.ternary_size()> plaintext;
    Mask valid;
    Bytes<32> acceptance;
    Bytes<32> rejection;
  };
  using Opening = Secret<Outcomes>;

  static void decrypt(Opening& opening, ByteView private_key, ByteView ciphertext,
                      Offload offload) {
    const typename Inner::PrivateKey key{
        .f = Code::decode_ternary(take(private_key, set.ternary_size())),
        .f_inverse = Code::decode_ternary(take(private_key, set.ternary_size())),
        .h_inverse = Code::decode_wide(take(private_key, set.wide_size())),
    };
    const auto [plaintext, valid] = with_dpke<set>(offload, [&](const auto& dpke) {
      return dpke.decrypt(key, Code::decode_sum_zero(ciphertext));
    });
    encode(opening.plaintext, plaintext);
    opening.valid = valid & Code::spare_bits_are_zero(ciphertext);
  }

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
