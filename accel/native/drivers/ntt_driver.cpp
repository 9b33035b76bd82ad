#include "drivers/ntt_driver.hpp"

#include "drivers/residues.hpp"
#include "support/bytes.hpp"
#include "support/error.hpp"
#include "support/phases.hpp"

namespace ringmill::drivers {
namespace {

using enum NttCore::Memory;
using enum NttCore::Halves;
using Factor = NttCore::Factor;
using mlkem::NttPolynomial;
using mlkem::Polynomial;

constexpr Ring mlkem_ring{Ring::Shape::negacyclic, mlkem::n, mlkem::q};

// In memory A, a row's sum and the entry that is being multiplied. In memory B, element j of the
// vector has slot 2j, and its twist the next.
constexpr NttCore::Slot sum_slot = 0;
constexpr NttCore::Slot entry_slot = 1;

using Coefficients = Secret<std::array<uint16_t, mlkem::n>>;

// Takes noise, or residues.
void load(NttCore& core, NttCore::Memory memory, NttCore::Slot slot, const Polynomial& f) {
  Coefficients reduced;
  for (size_t i = 0; i < mlkem::n; ++i) {
    reduced[i] = raise_negative(f[i], mlkem::q);
  }
  core.load(memory, slot, reduced);
}

// The core keeps the constant terms of the pairs in a polynomial's low half, and the others above.
constexpr size_t pairs = mlkem::n / 2;

// Takes 0..4095, which is below 2q.
void load(NttCore& core, NttCore::Memory memory, NttCore::Slot slot, const NttPolynomial& f) {
  const auto reduce = [](int16_t c) { return raise_negative(c - mlkem::q, mlkem::q); };
  Coefficients arranged;
  for (size_t i = 0; i < pairs; ++i) {
    arranged[i] = reduce(f[2 * i]);
    arranged[pairs + i] = reduce(f[2 * i + 1]);
  }
  core.load(memory, slot, arranged);
}

void store(NttCore& core, NttCore::Memory memory, NttCore::Slot slot, NttPolynomial& f) {
  Coefficients arranged;
  core.store(memory, slot, arranged);
  for (size_t i = 0; i < pairs; ++i) {
    f[2 * i] = static_cast<int16_t>(arranged[i]);
    f[2 * i + 1] = static_cast<int16_t>(arranged[pairs + i]);
  }
}

void scale(NttCore& core, NttCore::Slot slot, uint16_t constant) {
  core.multiply({.to = slot, .a = slot, .factor = Factor::constant, .constant = constant});
}

}  // namespace

// (a0 + a1 x)(b0 + b1 x) mod (x^2 - gamma) is (a0, a1) b0 + (a1, a0) (b1 gamma, b1). The last pair
// is b's twist, which goes to the slot beside it.
void NttDriver::twist(Slot b) {
  core_.multiply({.memory = memory_b,
                  .to = b ^ 1,
                  .a = b,
                  .factor = Factor::gamma,
                  .constant = core_.power_of_r(1),
                  .a_halves = both_high});
}

void NttDriver::multiply_pairs(Slot to, Slot a, Slot b, bool accumulate) {
  core_.multiply({.to = to, .a = a, .b = b, .b_halves = both_low, .accumulate = accumulate});
  core_.multiply({.to = to, .a = a, .b = b ^ 1, .a_halves = swapped, .accumulate = true});
}

void NttDriver::multiply(const Ring& ring, Residues matrix, SmallPolynomials vector,
                         MutableResidues out) {
  const PhaseMark mark(Phase::driver);
  if (matrix.size() != ring.n || vector.coefficients.size() != ring.n) {
    throw unsupported("engine", "this core multiplies single polynomials, not matrices");
  }
  core_.configure(ring);
  core_.load(memory_a, 0, matrix);
  core_.load(memory_b, 0, residues(vector, ring.q));

  const bool weighs = core_.description().only_ring.has_value();
  if (weighs) {
    core_.multiply({.memory = memory_a, .to = 0, .a = 0, .factor = Factor::weight});
    core_.multiply({.memory = memory_b, .to = 0, .a = 0, .factor = Factor::weight});
  }
  const Slot transformed = core_.forward(both_memories, 0, 1);
  const Slot product = transformed ^ 1;
  if (core_.leaves_pairs()) {
    twist(transformed);
    multiply_pairs(product, transformed, transformed, false);
  } else {
    core_.multiply({.to = product, .a = transformed, .b = transformed});
  }
  const Slot result = core_.inverse(memory_a, product, transformed);
  if (weighs) {
    core_.multiply({.to = result, .a = result, .factor = Factor::inverse_weight});
  } else {
    scale(core_, result, core_.unscaling());  // this pass and the product each divide by R
  }
  core_.store(memory_a, result, out);
}

void NttDriver::transform_vector(std::span<const Polynomial> vector) {
  core_.configure(mlkem_ring);
  for (size_t j = 0; j < vector.size(); ++j) {
    load(core_, memory_b, 2 * j + 1, vector[j]);
    twist(core_.forward(memory_b, 2 * j + 1, 2 * j));  // seven layers end in the second slot
  }
}

// Leaves the row's product with the vector, divided by R, in the sum's slot.
void NttDriver::multiply_row(std::span<const NttPolynomial> row, bool accumulate) {
  for (size_t j = 0; j < row.size(); ++j) {
    load(core_, memory_a, entry_slot, row[j]);
    multiply_pairs(sum_slot, entry_slot, 2 * j, accumulate || j != 0);
  }
}

void NttDriver::key_pair(std::span<NttPolynomial> s_hat, std::span<NttPolynomial> t_hat,
                         std::span<const NttPolynomial> matrix, std::span<const Polynomial> s,
                         std::span<const Polynomial> e) {
  const PhaseMark mark(Phase::driver);
  transform_vector(s);
  for (size_t i = 0; i < s.size(); ++i) {
    store(core_, memory_b, 2 * i, s_hat[i]);
    load(core_, memory_a, entry_slot, e[i]);
    scale(core_, core_.forward(memory_a, entry_slot, sum_slot), core_.power_of_r(0));
    multiply_row(take(matrix, s.size()), true);
    scale(core_, sum_slot, core_.power_of_r(2));
    store(core_, memory_a, sum_slot, t_hat[i]);
  }
}

void NttDriver::mask(std::span<Polynomial> out, std::span<const NttPolynomial> matrix,
                     std::span<const Polynomial> y) {
  const PhaseMark mark(Phase::driver);
  transform_vector(y);
  for (Polynomial& f : out) {
    multiply_row(take(matrix, y.size()), false);
    const Slot result = core_.inverse(memory_a, sum_slot, entry_slot);
    scale(core_, result, core_.unscaling());
    core_.store(memory_a, result, {reinterpret_cast<uint16_t*>(f.data()), f.size()});
  }
}

void NttDriver::unmask(Polynomial& out, std::span<const NttPolynomial> s_hat,
                       std::span<const Polynomial> u) {
  mask({&out, 1}, s_hat, u);
}

}  // namespace ringmill::drivers
