// Polynomial products, in software or over a core's driver.
#include "bindings/batch.hpp"
#include "drivers/offload.hpp"
#include "support/phases.hpp"
#include "support/reducer.hpp"
#include "support/shared_library.hpp"

namespace ringmill::bindings {
namespace {

using namespace nb::literals;

// The shape, n and q.
using RingFields = std::tuple<unsigned, size_t, uint32_t>;
// A ring, a matrix and a vector of polynomials as native 32-bit integers, and the vector's bound.
using Product = std::tuple<RingFields, ByteView, ByteView, uint32_t>;

// Python has already explained bad arguments; these checks keep memory safe regardless.
Ring read_ring(const RingFields& fields) {
  const auto [shape, n, q] = fields;
  if (shape > static_cast<unsigned>(Ring::Shape::ntru_prime) || n == 0 || q < 2 || q > 1 << 16) {
    throw invalid_argument("ring", "there is no such ring");
  }
  return {static_cast<Ring::Shape>(shape), n, q};
}

size_t result_size(const Product& product) {
  const auto& [fields, matrix, vector, bound] = product;
  const size_t n = read_ring(fields).n;
  if (vector.empty() || vector.size() % (n * sizeof(int32_t)) != 0 || matrix.empty() ||
      matrix.size() % vector.size() != 0) {
    throw invalid_argument("b", "the operands' lengths do not match");
  }
  return matrix.size() / vector.size() * n * sizeof(uint16_t);
}

template <auto reduce>
auto read_coefficients(ByteView integers, const Reducer& reducer) {
  const PhaseMark mark(Phase::packing);
  SecretVector<decltype((reducer.*reduce)(0))> coefficients(integers.size() / sizeof(int32_t));
  for (auto& coefficient : coefficients) {
    coefficient = (reducer.*reduce)(load<int32_t>(take(integers, sizeof(int32_t)).data()));
  }
  return coefficients;
}

void multiply(MutableBytes out, const Product& product, RingMultiplier& multiplier) {
  const auto& [fields, matrix, vector, bound] = product;
  const Ring ring = read_ring(fields);
  const Reducer reducer(ring.q);
  SecretVector<uint16_t> result(out.size() / sizeof(uint16_t));
  const PhaseMark mark(Phase::arithmetic);
  multiplier.multiply(
      ring, read_coefficients<&Reducer::canonical>(matrix, reducer),
      {read_coefficients<&Reducer::centred>(vector, reducer), std::min(bound, ring.q / 2)}, result);
  std::memcpy(out.data(), result.data(), out.size());
}

struct BoundMultiplier {
  explicit BoundMultiplier(const std::string& library)
      : software(*load_function<const Schemes*()>(library, "ringmill_schemes")()) {}

  // Each row holds its result's coefficients, as native 16-bit integers.
  Rows run_products(Run& run, const std::vector<Product>& items) const {
    return run_batch(
        run, items.size(), [&](size_t index) { return std::vector{result_size(items[index])}; },
        [&](size_t index, auto out, sim::Port* core) {
          const drivers::Driver driver(core, software);
          RingMultiplier* const offloaded = driver.offload().multiplier;
          if (core && !offloaded) {
            throw unsupported("engine", "this core does no single products");
          }
          multiply(out[0], items[index], offloaded ? *offloaded : software.multiplier());
        });
  }

  const Schemes& software;
};

}  // namespace

void bind_rings(nb::module_& module) {
  nb::class_<BoundMultiplier>(module, "Multiplier")
      .def(nb::init<const std::string&>(), "library"_a)
      .def("multiply", &BoundMultiplier::run_products, "run"_a, "items"_a);
  module.def(
      "require_ntt_fits",
      [](const std::vector<sim::Word>& description, const RingFields& ring) {
        drivers::NttCore::Description(description).layers_for(read_ring(ring));
      },
      "description"_a, "ring"_a);
  module.def(
      "require_ring_fits",
      [](const std::vector<sim::Word>& description, const RingFields& ring, uint32_t bound) {
        drivers::RingDriver::require_fit(drivers::RingCore::parse_description(description),
                                         read_ring(ring), bound);
      },
      "description"_a, "ring"_a, "bound"_a);
  module.def(
      "require_cyclic_fits",
      [](const std::vector<sim::Word>& description, const RingFields& ring) {
        drivers::CyclicDriver::require_fit(description, read_ring(ring));
      },
      "description"_a, "ring"_a);
}

}  // namespace ringmill::bindings
