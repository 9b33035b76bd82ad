#pragma once

#include "seams/montgomery.hpp"
#include "sim/port.hpp"

namespace ringmill::drivers {

// Drives any core that speaks docs/montgomery-commands.md.
class MontgomeryDriver final : public FieldUnit {
 public:
  explicit MontgomeryDriver(sim::Port& core);

  size_t set_modulus(const bignum::Modulus& modulus) override;
  void load(Slot to, bignum::NaturalView residue) override;
  bignum::Natural store(Slot from) override;
  void multiply(Slot to, Slot a, Slot b) override;
  void add(Slot to, Slot a, Slot b) override;
  void subtract(Slot to, Slot a, Slot b) override;
  void select(Slot to, Slot first, size_t count, size_t index) override;

 private:
  sim::Port& core_;
  size_t max_bits_;
  size_t radix_step_;  // log2 R is the modulus's length, rounded up to a multiple of this
  sim::Word modes_;    // a bit for each kind of modulus that the core has
  size_t limbs_ = 0;
};

}  // namespace ringmill::drivers
