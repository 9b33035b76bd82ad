// The ring seam on its own, so that a core's driver can be given any ring, matrix and bound.
#include <algorithm>

#include "bindings/batch.hpp"
#include "drivers/offload.hpp"

namespace ringmill::bindings {
namespace {

using namespace nb::literals;

// A batch of one. Its row holds the coefficients of the result, as native 16-bit integers.
Rows multiply(Run& run, Ring::Shape shape, size_t n, uint32_t q,
              const std::vector<uint16_t>& matrix, const std::vector<int16_t>& vector,
              uint32_t bound) {
  if (!run.design || n == 0 || q < 2 || vector.empty() || vector.size() % n != 0 ||
      matrix.size() % vector.size() != 0) {
    throw invalid_argument("", "a product needs a core, a ring, and operands of matching lengths");
  }
  const size_t coefficients = matrix.size() / vector.size() * n;
  return run_batch(
      run, 1, [&](size_t) { return std::vector{coefficients * sizeof(uint16_t)}; },
      [&](size_t, auto out, sim::Core* core) {
        SecretVector<uint16_t> product(coefficients);
        const drivers::KemDriver driver(core);
        driver.offload().multiplier->multiply({shape, n, q}, matrix, {vector, bound}, product);
        std::copy_n(reinterpret_cast<const uint8_t*>(product.data()), out[0].size(), out[0].data());
      });
}

}  // namespace

void bind_rings(nb::module_& module) {
  nb::enum_<Ring::Shape>(module, "RingShape")
      .value("CYCLIC", Ring::Shape::cyclic)
      .value("NEGACYCLIC", Ring::Shape::negacyclic)
      .value("NTRU_PRIME", Ring::Shape::ntru_prime);
  module.def("ring_multiply", multiply, "run"_a, "shape"_a, "n"_a, "q"_a, "matrix"_a, "vector"_a,
             "bound"_a);
}

}  // namespace ringmill::bindings
