#pragma once

#include "drivers/whole_kem.hpp"
#include "sim/port.hpp"

namespace ringmill::drivers {

// One algorithm on any core that speaks docs/engines/kem-commands.md. It only draws and moves
// bytes.
class KemDriver final : public WholeKem {
 public:
  // `number` is the algorithm's place in the core's list.
  KemDriver(sim::Port& core, size_t number, const Kem& software)
      : WholeKem(software), core_(core), number_(number) {}

  void keygen(KeyGroup keys, Random& random, Offload) const override;
  void encaps(Encapsulations group, Random& random, Offload) const override;
  void decaps(Decapsulations group, Offload) const override;

 private:
  enum class Opcode : uint8_t { keygen = 0x10, encaps, decaps, decaps_seed };

  void execute(std::string_view step, Opcode opcode, std::initializer_list<ByteView> operands,
               std::initializer_list<MutableBytes> results) const;

  sim::Port& core_;
  size_t number_;
};

}  // namespace ringmill::drivers
