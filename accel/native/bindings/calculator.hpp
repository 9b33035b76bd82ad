// Where one item's big numbers are worked on: a core, or with none the processor.
#pragma once

#include "bignum/crt.hpp"
#include "bindings/batch.hpp"
#include "curves/ladder.hpp"
#include "drivers/montgomery_driver.hpp"
#include "drivers/python/numbers.hpp"

namespace ringmill::bindings {

class Calculator {
 public:
  Calculator(const Run& run, sim::Port* core) : software_(*run.cancellation) {
    if (drivers::python::Methods::are_behind(core)) {
      use(drivers::python::Methods(*core));
    } else if (core) {
      auto driver = std::make_unique<drivers::MontgomeryDriver>(*core);
      max_bits_ = driver->max_bits();
      use(std::move(driver));
    }
  }

  Calculator(const Calculator&) = delete;

  bignum::Arithmetic& software() { return software_; }
  bignum::Arithmetic& arithmetic() { return *arithmetic_; }

  // A core that is too narrow for the modulus still does the halves. The host does the rest.
  bignum::Natural private_power(bignum::NaturalView base, const bignum::CrtKey& key) {
    const bool fits = key.modulus.bits() <= max_bits_;
    if (const auto result =
            checked_power(arithmetic(), fits ? arithmetic() : software(), base, key)) {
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
    if (point_method_) {
      return multiply_point(*point_method_, curve, scalar, point);
    }
    return unit_ ? ladder(*unit_, curve, scalar, point) : curve.multiply(scalar, point);
  }

 private:
  void use(std::unique_ptr<FieldUnit> unit) {
    unit_ = std::move(unit);
    arithmetic_ = &on_unit_.emplace(*unit_);
  }

  void use(drivers::python::Methods methods) {
    max_bits_ = methods.max_bits();
    if (methods.has("montgomery_multiply")) {
      use(std::make_unique<drivers::python::MontgomeryMethod>(methods));
    }
    if (methods.has("modexp")) {
      arithmetic_ = &power_method_.emplace(methods, *arithmetic_);
    }
    if (methods.has("point_multiply")) {
      point_method_.emplace(methods);
    }
  }

  bignum::SoftwareArithmetic software_;
  bignum::Arithmetic* arithmetic_ = &software_;
  size_t max_bits_ = 0;
  std::unique_ptr<FieldUnit> unit_;
  std::optional<bignum::MontgomeryArithmetic> on_unit_;
  std::optional<drivers::python::PowerMethod> power_method_;
  std::optional<drivers::python::Methods> point_method_;
};

}  // namespace ringmill::bindings
