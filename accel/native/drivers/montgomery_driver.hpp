#pragma once

#include "drivers/montgomery_commands.hpp"
#include "seams/montgomery.hpp"
#include "sim/port.hpp"

namespace ringmill::drivers {

// Drives any core that speaks docs/engines/montgomery-commands.md.
class MontgomeryDriver final : public FieldUnit {
 public:
  explicit MontgomeryDriver(sim::Port& core);

  size_t max_bits() const { return max_bits_; }

  bool has_two_moduli() const override { return abilities_ & montgomery::can_overlap; }
  void use_modulus(size_t which) override { modulus_ = which; }
  size_t set_modulus(const bignum::Modulus& modulus) override;
  void load(Slot to, bignum::NaturalView residue) override;
  bignum::Natural store(Slot from) override;
  void multiply(Slot to, Slot a, Slot b) override;
  void add(Slot to, Slot a, Slot b) override;
  void subtract(Slot to, Slot a, Slot b) override;
  void select(Slot to, Slot first, size_t count, size_t index) override;

 private:
  // Arithmetic waits here until a transfer needs its results, or there is a long list of it.
  void order(std::string_view step, montgomery::Opcode opcode, montgomery::Arguments arguments);
  void transfer(std::string_view step, sim::Word header, std::span<const sim::Word> operands,
                std::span<sim::Word> results = {});
  void send_orders();

  sim::Port& core_;
  size_t max_bits_;
  size_t radix_step_;    // log2 R is the modulus's length, rounded up to a multiple of this
  sim::Word abilities_;  // a bit for each kind of modulus that the core has, and each extension
  size_t modulus_ = 0;
  std::array<size_t, 2> limbs_{};
  SecretVector<sim::Order> orders_;
};

}  // namespace ringmill::drivers
