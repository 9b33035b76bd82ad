#include "drivers/python/kem.hpp"

#include "support/error.hpp"

namespace ringmill::drivers::python {

// Each draw restarts the watchdogs. A sound key generation needs only a few.
constexpr size_t most_draws = 1000;

void KemMethods::keygen(KeyGroup keys, Random& random, Offload) const {
  if (!methods_.has("keygen")) {
    return software_.keygen(keys, random, {});
  }
  for (const auto& [public_key, private_key, seed] : keys) {
    const SecretVector<uint8_t> drawn = draw_all(random, draws().keygen);
    // Until the keys are ready, the driver may ask for more random bytes.
    std::array<uint16_t, 1> wanted{};
    const auto results = {public_key, private_key, writable_bytes_of(wanted)};
    methods_.call("keygen", {name_, drawn}, results);
    for (size_t draws_made = 0; wanted[0] != 0; ++draws_made) {
      if (draws_made == most_draws) {
        throw engine_fault("the driver's keygen drew " + std::to_string(most_draws) +
                           " times, and made no key");
      }
      methods_.call("draw", {draw_all(random, std::array<size_t, 1>{wanted[0]})}, results);
    }
    join(seed, ByteView(drawn).first(seed.size()));
  }
}

void KemMethods::encaps(Encapsulations group, Random& random, Offload) const {
  for (const auto& [ciphertext, shared_secret, public_key] : group) {
    software_.check_encaps(public_key);
    const SecretVector<uint8_t> drawn = draw_all(random, std::array{draws().encaps});
    methods_.call("encaps", {name_, public_key, drawn}, {ciphertext, shared_secret});
  }
}

void KemMethods::decaps(Decapsulations group, Offload) const {
  for (auto [shared_secret, private_key, ciphertext, parsed] : group) {
    SecretVector<uint8_t> expanded;
    if (private_key.size() == sizes().private_key) {
      software_.check_decaps(private_key, ciphertext);
    } else {
      expanded.resize(sizes().private_key);
      SecretVector<uint8_t> public_key(sizes().public_key), seed(private_key.size());
      const KeyBuffers key{public_key, expanded, seed};
      GivenRandom random(private_key);
      keygen({&key, 1}, random, {});
      private_key = expanded;
    }
    methods_.call("decaps", {name_, private_key, ciphertext}, {shared_secret});
  }
}

}  // namespace ringmill::drivers::python
