// Big numbers on a driver's `montgomery_multiply`, `modexp` and `point_multiply`.
#pragma once

#include "bignum/arithmetic.hpp"
#include "curves/curve.hpp"
#include "drivers/python/methods.hpp"

namespace ringmill::drivers::python {

using bignum::Natural;
using bignum::NaturalView;

// Only the products are the core's. The slots, the sums and the final subtraction are the host's.
class MontgomeryMethod final : public FieldUnit {
 public:
  explicit MontgomeryMethod(Methods methods) : methods_(methods) {}

  size_t set_modulus(const bignum::Modulus& modulus) override;
  void load(Slot to, NaturalView residue) override;
  Natural store(Slot from) override { return slots_[from]; }
  void multiply(Slot to, Slot a, Slot b) override;
  void add(Slot to, Slot a, Slot b) override;
  void subtract(Slot to, Slot a, Slot b) override;
  void select(Slot to, Slot first, size_t count, size_t index) override;

 private:
  // With one more limb.
  Natural widened(Slot from) const;

  Methods methods_;
  const bignum::Modulus* modulus_ = nullptr;
  std::array<Natural, slots> slots_;
};

// Whole powers. Single products go to `others`.
class PowerMethod final : public bignum::Arithmetic {
 public:
  PowerMethod(Methods methods, Arithmetic& others) : methods_(methods), others_(others) {}

  Natural multiply(NaturalView a, NaturalView b, const bignum::Modulus& modulus) override {
    return others_.multiply(a, b, modulus);
  }

  Natural power(NaturalView base, NaturalView exponent,
                const bignum::IntegerModulus& modulus) override;
  std::array<Natural, 2> powers(const std::array<bignum::Power, 2>& both) override;

 private:
  Methods methods_;
  Arithmetic& others_;
};

curves::Point multiply_point(Methods methods, const curves::Curve& curve, NaturalView scalar,
                             const curves::Point& point);

}  // namespace ringmill::drivers::python
