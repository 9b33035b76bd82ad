#include "drivers/ring_driver.hpp"

#include <algorithm>
#include <bit>

#include "support/error.hpp"
#include "support/phases.hpp"
#include "support/reducer.hpp"
#include "support/secret.hpp"

namespace ringmill::drivers {
namespace {

// The largest magnitude that one pass takes. Under x^n - x - 1 it doubles inside the core.
uint32_t digit_bound(const RingCore::Description& core, Ring::Shape shape) {
  return shape == Ring::Shape::ntru_prime ? core.small_bound / 2 : core.small_bound;
}

bool has_one_ring(const RingCore::Description& core) {
  return core.moduli == RingCore::Moduli::only_largest;
}

bool has_modulus(const RingCore::Description& core, uint32_t q) {
  return has_one_ring(core) ? q == core.max_modulus
                            : core.moduli == RingCore::Moduli::any || std::has_single_bit(q);
}

uint32_t widest_modulus(const RingCore::Description& core) {
  return has_one_ring(core) ? core.max_modulus : std::bit_floor(core.max_modulus);
}

// Whether the product can be reduced from one under the core's widest modulus: q divides that, or
// that holds the product over the integers, with its sign.
bool fits_as_integers(const RingCore::Description& core, const Ring& ring, uint64_t bound) {
  const uint64_t terms = ring.n * (ring.shape == Ring::Shape::ntru_prime ? 2 : 1);
  return widest_modulus(core) % ring.q == 0 ||
         terms * (ring.q / 2) * bound < widest_modulus(core) / 2;
}

// One signed digit of every coefficient, of weight 2^shift.
struct Digit {
  unsigned shift;
  SecretVector<int16_t> coefficients;
};

// As few digits as the bound allows, each of magnitude up to `limit`. No shift exceeds 15.
std::vector<Digit> signed_digits(SmallPolynomials vector, uint32_t limit) {
  const unsigned width = std::bit_width(limit);
  const int32_t half = 1 << (width - 1);
  std::vector<Digit> digits;
  digits.push_back({0, {vector.coefficients.begin(), vector.coefficients.end()}});

  for (uint32_t bound = std::min(vector.bound, 1u << 15); bound > limit;
       bound = (bound + half) >> width) {
    Digit& low = digits.back();
    Digit high{low.shift + width, low.coefficients};
    for (size_t i = 0; i < low.coefficients.size(); ++i) {
      high.coefficients[i] = (low.coefficients[i] + half) >> width;
      low.coefficients[i] -= high.coefficients[i] << width;
    }
    digits.push_back(std::move(high));
  }
  return digits;
}

}  // namespace

void RingDriver::require_fit(const RingCore::Description& core, const Ring& ring, uint32_t bound) {
  using std::to_string;
  const auto shape = static_cast<size_t>(ring.shape);
  if (!(core.shapes >> shape & 1) || digit_bound(core, ring.shape) == 0) {
    constexpr const char* moduli[] = {"x^n - 1", "x^n + 1", "x^n - x - 1"};
    throw unsupported("engine",
                      std::string("this core is built without the ring modulo ") + moduli[shape]);
  }
  const bool takes_q = has_modulus(core, ring.q) || fits_as_integers(core, ring, bound);
  if (has_one_ring(core) && (ring.n != core.lanes || !takes_q)) {
    throw unsupported("engine", "this core has only the ring with n = " + to_string(core.lanes) +
                                    " and q = " + to_string(core.max_modulus) + ", not n = " +
                                    to_string(ring.n) + " and q = " + to_string(ring.q));
  }
  if (ring.n > core.lanes) {
    throw unsupported("engine", "this core holds up to " + to_string(core.lanes) +
                                    " coefficients, and the ring has " + to_string(ring.n));
  }
  if (ring.q > core.max_modulus) {
    throw unsupported("q", "this core takes q up to " + to_string(core.max_modulus) +
                               ", and the ring has q = " + to_string(ring.q));
  }
  if (!takes_q) {
    throw unsupported(
        "q", "this core needs q to be a power of two, and the ring has q = " + to_string(ring.q));
  }
}

void RingDriver::multiply(const Ring& ring, Residues matrix, SmallPolynomials vector,
                          MutableResidues out) {
  const PhaseMark mark(Phase::driver);
  const RingCore::Description& limits = core_.description();
  const size_t n = ring.n;
  const size_t columns = vector.coefficients.size() / n;
  require_fit(limits, ring, columns * vector.bound);
  if (!has_modulus(limits, ring.q)) {
    return multiply_as_integers(ring, matrix, vector, out);
  }
  if (configured_ != ring) {
    core_.configure(ring);
    configured_ = ring;
  }

  const std::vector<Digit> digits = signed_digits(vector, digit_bound(limits, ring.shape));
  for (size_t row = 0; row < out.size() / n; ++row) {
    const MutableResidues sum = out.subspan(row * n, n);
    size_t terms = 0;
    for (size_t column = 0; column < columns; ++column) {
      for (const Digit& digit : digits) {
        if (limits.max_terms != 0 && terms + n > limits.max_terms) {
          restart_sum(sum);
          terms = 1;
        }
        core_.load(std::span(digit.coefficients).subspan(column * n, n));
        core_.multiply(matrix.subspan((row * columns + column) * n, n), digit.shift);
        terms += n;
      }
    }
    core_.store(sum);
  }
}

// Lets a core with no reducers do NTRU's product mod 3. The host reduces the result.
void RingDriver::multiply_as_integers(const Ring& ring, Residues matrix, SmallPolynomials vector,
                                      MutableResidues out) {
  const PhaseMark mark(Phase::arithmetic);
  const uint32_t wide_q = widest_modulus(core_.description());
  const Reducer narrow(ring.q);
  const Reducer wide(wide_q);
  SecretVector<uint16_t> lifted(matrix.size());
  std::ranges::transform(matrix, lifted.begin(),
                         [&](uint16_t c) { return wide.canonical(narrow.centred(c)); });
  multiply({ring.shape, ring.n, wide_q}, lifted, vector, out);
  std::ranges::transform(out, out.begin(),
                         [&](uint16_t c) { return narrow.canonical(wide.centred(c)); });
}

// Makes room in accumulators that are reduced only at readout: the sum goes back in, times one.
void RingDriver::restart_sum(MutableResidues scratch) {
  std::vector<int16_t> one = {1};
  one.resize(scratch.size());
  core_.store(scratch);
  core_.load(one);
  core_.multiply(scratch, 0);
}

}  // namespace ringmill::drivers
