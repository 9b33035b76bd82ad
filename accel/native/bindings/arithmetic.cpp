// Modular exponentiation and multiplication, in software or over the Montgomery driver.
#include "bignum/montgomery.hpp"
#include "bignum/software.hpp"
#include "bindings/batch.hpp"
#include "drivers/montgomery_driver.hpp"

namespace ringmill::bindings {
namespace {

using namespace nb::literals;
using bignum::Modulus;
using bignum::NaturalView;

// Two operands and a modulus, little-endian. The result is big-endian, and as long as the modulus.
using Items = std::vector<std::tuple<ByteView, ByteView, ByteView>>;

template <class Operation>
Rows run_modular(Run& run, const Items& items, Operation operation) {
  return run_batch(
      run, items.size(),
      [&](size_t index) { return std::vector{std::get<2>(items[index]).size()}; },
      [&](size_t index, auto out, sim::Core* core) {
        using bignum::from_little_endian;
        const auto [left, right, modulus] = items[index];
        bignum::to_big_endian(out[0], operation(from_little_endian(left), from_little_endian(right),
                                                Modulus(from_little_endian(modulus)), core));
      });
}

Rows modexp(Run& run, const Items& items) {
  return run_modular(
      run, items,
      [&](NaturalView base, NaturalView exponent, const Modulus& modulus, sim::Core* core) {
        if (!core) {
          return bignum::software_power(base, exponent, modulus, *run.cancellation);
        }
        drivers::MontgomeryDriver driver(*core);
        return bignum::power(driver, base, exponent, modulus);
      });
}

Rows field_multiply(Run& run, const Items& items) {
  return run_modular(run, items,
                     [](NaturalView a, NaturalView b, const Modulus& modulus, sim::Core* core) {
                       if (!core) {
                         return modulus.multiply(a, b);
                       }
                       drivers::MontgomeryDriver driver(*core);
                       return bignum::multiply(driver, a, b, modulus);
                     });
}

}  // namespace

void bind_arithmetic(nb::module_& module) {
  module.def("modexp", modexp, "run"_a, "items"_a);
  module.def("field_multiply", field_multiply, "run"_a, "items"_a);
}

}  // namespace ringmill::bindings
