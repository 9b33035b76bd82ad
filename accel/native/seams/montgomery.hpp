// The seam between exponentiation or curves and whatever multiplies their residues.
#pragma once

#include "bignum/modulus.hpp"

namespace ringmill {

// Numbered slots that hold residues modulo M, and arithmetic between them. A result may go to the
// slot of an operand. Time and cycles depend only on the calls made and on M's length in bits.
// Calls may overlap, so independent ones are best made in a row.
class MontgomeryUnit {
 public:
  using Slot = uint8_t;
  static constexpr size_t slots = 32;

  virtual ~MontgomeryUnit() = default;

  // A unit that holds two moduli can overlap the work under one with that under the other.
  virtual bool has_two_moduli() const { return false; }
  // The calls that follow are under modulus 0 or 1. At first it is 0.
  virtual void use_modulus(size_t /*which*/) {}

  // Leaves this modulus's slots undefined, and returns log2 of the Montgomery radix R.
  virtual size_t set_modulus(const bignum::Modulus& modulus) = 0;

  // A residue is below M, and has as many limbs.
  virtual void load(Slot to, bignum::NaturalView residue) = 0;
  virtual bignum::Natural store(Slot from) = 0;

  // to = a * b / R mod M.
  virtual void multiply(Slot to, Slot a, Slot b) = 0;

  // Copies slot first + index, for a secret index below `count`, by reading all `count` slots.
  virtual void select(Slot to, Slot first, size_t count, size_t index) = 0;
};

// Curves also add. In GF(2^m) both are exclusive or, and R is a power of x.
class FieldUnit : public MontgomeryUnit {
 public:
  virtual void add(Slot to, Slot a, Slot b) = 0;
  virtual void subtract(Slot to, Slot a, Slot b) = 0;
};

}  // namespace ringmill
