#include "drivers/kem_driver.hpp"

#include "drivers/strings.hpp"
#include "support/error.hpp"

namespace ringmill::drivers {
namespace {

using sim::Word;

// A core says only that it refuses a key. Software then throws the error that says why.
template <class Operation>
void require_accepted(Word verdict, Operation in_software) {
  if (verdict != 0) {
    in_software();
    throw engine_fault("the core refused a key that passes its standard's checks");
  }
}

}  // namespace

void KemDriver::execute(std::string_view step, Opcode opcode,
                        std::initializer_list<ByteView> operands,
                        std::initializer_list<MutableBytes> results) const {
  const Word header = sim::command(static_cast<uint8_t>(opcode), number_);
  execute_on_strings(core_, step, header, operands, results);
}

void KemDriver::keygen(KeyGroup keys, Random& random, Offload) const {
  for (const auto& [public_key, private_key, seed] : keys) {
    const SecretVector<uint8_t> drawn = draw_all(random, draws().keygen);
    execute("keygen", Opcode::keygen, {drawn}, {private_key, public_key});
    join(seed, ByteView(drawn).first(seed.size()));
  }
}

void KemDriver::encaps(Encapsulations group, Random& random, Offload) const {
  for (const Encapsulation& item : group) {
    const auto& [ciphertext, shared_secret, public_key] = item;
    const SecretVector<uint8_t> drawn = draw_all(random, std::array{draws().encaps});
    Word verdict = 0;
    execute("encaps", Opcode::encaps, {public_key, drawn},
            {ciphertext, shared_secret, writable_bytes_of(std::span(&verdict, 1))});
    require_accepted(verdict, [&] { software_.check_encaps(item.public_key); });
  }
}

void KemDriver::decaps(Decapsulations group, Offload) const {
  for (const Decapsulation& item : group) {
    const auto& [shared_secret, private_key, ciphertext, parsed] = item;
    Word verdict = 0;
    const auto results = {shared_secret, writable_bytes_of(std::span(&verdict, 1))};
    if (private_key.size() == sizes().private_key) {
      execute("decaps", Opcode::decaps, {ciphertext, private_key}, results);
    } else if (core_.description()[0] >> number_ & 1) {
      execute("decaps_seed", Opcode::decaps_seed, {private_key, ciphertext}, results);
    } else {
      SecretVector<uint8_t> expanded(sizes().private_key), public_key(sizes().public_key);
      execute("keygen", Opcode::keygen, {private_key}, {expanded, public_key});
      execute("decaps", Opcode::decaps, {ciphertext, expanded}, results);
    }
    require_accepted(verdict, [&] { software_.decaps({&item, 1}, {}); });
  }
}

}  // namespace ringmill::drivers
