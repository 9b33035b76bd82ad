// Arithmetic modulo a number or a binary polynomial, in a time that depends only on lengths.
#pragma once

#include "bignum/natural.hpp"

struct bn_mont_ctx_st;

namespace ringmill::bignum {

class Modulus {
 public:
  // As the Montgomery command set numbers them.
  enum class Kind { integer, binary };

  virtual ~Modulus() = default;

  Kind kind() const { return kind_; }
  // Of a residue.
  size_t bits() const { return bits_; }
  // As many limbs as a residue has. A polynomial's leading term is left out.
  NaturalView value() const { return value_; }
  bool is_odd() const { return value_.front() & 1; }

  // Both take operands of any length, and give a residue.
  virtual Natural reduce(NaturalView operand) const = 0;
  virtual Natural multiply(NaturalView a, NaturalView b) const = 0;

 protected:
  // The top limb must not be zero.
  Modulus(Kind kind, Natural whole);

 private:
  Kind kind_;
  size_t bits_;
  Natural value_;
};

// Any positive number. libcrypto's division will not do: it trims its operands, and gives them to
// the processor's divider.
class IntegerModulus final : public Modulus {
 public:
  explicit IntegerModulus(Natural whole);

  Natural reduce(NaturalView operand) const override;
  Natural multiply(NaturalView a, NaturalView b) const override;

  // libcrypto's constants for an odd modulus, made at their first use, by any thread.
  bn_mont_ctx_st* montgomery() const;

 private:
  struct Montgomery;

  std::shared_ptr<Montgomery> montgomery_;
  unsigned spare_bits_;  // leading zeros of the top limb
  Natural divisor_;      // value() << spare_bits_
  Natural reciprocal_;   // of the divisor's top limb
};

// Any polynomial over GF(2) of degree 1 or more. Bit i is the coefficient of x^i.
class BinaryModulus final : public Modulus {
 public:
  explicit BinaryModulus(Natural whole) : Modulus(Kind::binary, std::move(whole)) {}

  Natural reduce(NaturalView operand) const override;
  Natural multiply(NaturalView a, NaturalView b) const override;

 private:
  void multiply_by_x(Natural& residue) const;
};

std::unique_ptr<Modulus> make_modulus(Modulus::Kind kind, Natural whole);

}  // namespace ringmill::bignum
