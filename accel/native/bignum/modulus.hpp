#pragma once

#include "bignum/natural.hpp"

namespace ringmill::bignum {

// Arithmetic modulo any positive number, in a time that depends only on lengths. libcrypto's
// division will not do: it trims its operands, and gives them to the processor's divider.
class Modulus {
 public:
  // The top limb must not be zero.
  explicit Modulus(Natural value);

  NaturalView value() const { return value_; }
  size_t bits() const { return value_.size() * limb_bits - spare_bits_; }
  bool is_odd() const { return value_.front() & 1; }

  // Both take operands of any length, and give as many limbs as the modulus has.
  Natural reduce(NaturalView operand) const;
  Natural multiply(NaturalView a, NaturalView b) const;

 private:
  Natural value_;
  unsigned spare_bits_;  // leading zeros of the top limb
  Natural divisor_;      // value_ << spare_bits_
};

}  // namespace ringmill::bignum
