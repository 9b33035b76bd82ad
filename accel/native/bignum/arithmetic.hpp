// Whole modular operations, wherever they run. Operands may have any length.
#pragma once

#include "seams/montgomery.hpp"
#include "support/cancellation.hpp"

namespace ringmill::bignum {

struct Power {
  NaturalView base;
  NaturalView exponent;
  const IntegerModulus& modulus;
};

class Arithmetic {
 public:
  virtual ~Arithmetic() = default;

  virtual Natural multiply(NaturalView a, NaturalView b, const Modulus& modulus) = 0;
  virtual Natural power(NaturalView base, NaturalView exponent, const IntegerModulus& modulus) = 0;
  // Two with odd moduli, side by side where that is quicker.
  virtual std::array<Natural, 2> powers(const std::array<Power, 2>& both) = 0;
};

// On the processor, for any modulus. docs/applications/arithmetic.md says what its time reveals.
class SoftwareArithmetic final : public Arithmetic {
 public:
  explicit SoftwareArithmetic(const Cancellation& cancellation) : cancellation_(cancellation) {}

  Natural multiply(NaturalView a, NaturalView b, const Modulus& modulus) override;
  Natural power(NaturalView base, NaturalView exponent, const IntegerModulus& modulus) override;
  std::array<Natural, 2> powers(const std::array<Power, 2>& both) override;

 private:
  const Cancellation& cancellation_;
};

class MontgomeryArithmetic final : public Arithmetic {
 public:
  explicit MontgomeryArithmetic(MontgomeryUnit& unit) : unit_(unit) {}

  Natural multiply(NaturalView a, NaturalView b, const Modulus& modulus) override;
  Natural power(NaturalView base, NaturalView exponent, const IntegerModulus& modulus) override;
  std::array<Natural, 2> powers(const std::array<Power, 2>& both) override;

 private:
  MontgomeryUnit& unit_;
};

}  // namespace ringmill::bignum
