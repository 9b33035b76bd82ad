#pragma once

#include <optional>

#include "seams/kem.hpp"
#include "sim/port.hpp"

namespace ringmill::drivers {

// One algorithm on any core that speaks docs/kem-commands.md. It only draws and moves bytes.
class KemDriver final : public Kem {
 public:
  // Empty unless the core has the algorithm. `software` is the same one, and gives its sizes.
  static std::optional<KemDriver> open(sim::Port& core, std::string_view name, const Kem& software);

  KemSizes sizes() const override { return software_.sizes(); }
  KemDraws draws() const override { return software_.draws(); }
  void keygen(KeyGroup keys, Random& random, Offload) const override;
  void encaps(MutableBytes ciphertext, MutableBytes shared_secret, ByteView public_key,
              Random& random, Offload) const override;
  void decaps(MutableBytes shared_secret, ByteView private_key, ByteView ciphertext,
              Offload) const override;
  void recover_public_key(MutableBytes public_key, ByteView private_key) const override {
    software_.recover_public_key(public_key, private_key);
  }

 private:
  enum class Opcode : uint8_t { keygen = 0x10, encaps, decaps, decaps_seed };

  KemDriver(sim::Port& core, const Kem& software, size_t number)
      : core_(core), software_(software), number_(number) {}

  void execute(std::string_view step, Opcode opcode, std::initializer_list<ByteView> operands,
               std::initializer_list<MutableBytes> results) const;

  sim::Port& core_;
  const Kem& software_;
  size_t number_;  // its place in the core's list
};

}  // namespace ringmill::drivers
