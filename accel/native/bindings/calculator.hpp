// Where one item's big numbers are worked on: a Montgomery core, or with none the processor.
#pragma once

#include "bignum/crt.hpp"
#include "bindings/batch.hpp"
#include "curves/ladder.hpp"
#include "drivers/montgomery_driver.hpp"

namespace ringmill::bindings {

class Calculator {
 public:
  Calculator(const Run& run, sim::Port* core) : software_(*run.cancellation) {
    if (core) {
      on_core_.emplace(driver_.emplace(*core));
    }
  }

  bignum::Arithmetic& software() { return software_; }
  bignum::Arithmetic& arithmetic() { return on_core_ ? *on_core_ : software(); }

  // A core that is too narrow for the modulus still does the halves. The host does the rest.
  bignum::Natural private_power(bignum::NaturalView base, const bignum::CrtKey& key) {
    const bool fits = driver_ && key.modulus.bits() <= driver_->max_bits();
    if (const auto result = checked_power(arithmetic(), fits ? *on_core_ : software(), base, key)) {
      return *result;
    }
    // A second try, in software, tells a fault from a bad key. Its result does not leave either.
    if (checked_power(software_, software_, base, key)) {
      throw engine_fault(
          "the engine's result failed its check with public_exponent, and was withheld");
    }
    throw invalid_argument("factors",
                           "the result failed its check with public_exponent, and was "
                           "withheld; both factors must be prime");
  }

  curves::Point multiple(const curves::Curve& curve, bignum::NaturalView scalar,
                         const curves::Point& point) {
    return driver_ ? ladder(*driver_, curve, scalar, point) : curve.multiply(scalar, point);
  }

 private:
  bignum::SoftwareArithmetic software_;
  std::optional<drivers::MontgomeryDriver> driver_;
  std::optional<bignum::MontgomeryArithmetic> on_core_;
};

}  // namespace ringmill::bindings
