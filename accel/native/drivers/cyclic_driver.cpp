#include "drivers/cyclic_driver.hpp"

#include <bit>

#include "drivers/fields.hpp"
#include "drivers/montgomery_commands.hpp"
#include "drivers/residues.hpp"
#include "support/bytes.hpp"
#include "support/error.hpp"
#include "support/phases.hpp"

namespace ringmill::drivers {
namespace {

using namespace montgomery;
using sim::Word;

// What a description says of the cyclic modes.
struct Limits {
  explicit Limits(std::span<const Word> description) {
    if (description.size() < 4 || !(description[3] >> mode_cyclic & 1)) {
      throw unsupported("engine", "this core has no cyclic products");
    }
    width = description[2];
    if (width < 2 || 16 % width != 0) {
      throw engine_fault("the core's coefficients are not of 2, 4, 8 or 16 bits");
    }
    max_n = (description[3] >> 16 & 0xffff) / width;
    has_ternary = description[3] >> mode_ternary & 1;
  }

  size_t width;  // of a coefficient, in bits
  size_t max_n;
  bool has_ternary;
};

}  // namespace

void CyclicDriver::require_fit(std::span<const Word> description, const Ring& ring) {
  using std::to_string;
  const Limits core(description);
  if (ring.shape != Ring::Shape::cyclic) {
    throw unsupported("ring", "this core has only the cyclic ring, modulo x^n - 1");
  }
  if (ring.n > core.max_n) {
    throw unsupported("a", "this core holds up to " + to_string(core.max_n) +
                               " coefficients, and the ring has " + to_string(ring.n));
  }
  const uint32_t max_q = 1u << core.width;
  if (ring.q == 3 ? !core.has_ternary : !std::has_single_bit(ring.q) || ring.q > max_q) {
    throw unsupported("q", std::string("this core needs q to be ") +
                               (core.has_ternary ? "3 or " : "") + "a power of two up to " +
                               to_string(max_q) + ", and the ring has q = " + to_string(ring.q));
  }
}

void CyclicDriver::multiply(const Ring& ring, Residues matrix, SmallPolynomials vector,
                            MutableResidues out) {
  const PhaseMark mark(Phase::driver);
  require_fit(core_.description(), ring);
  if (matrix.size() != ring.n || vector.coefficients.size() != ring.n) {
    throw unsupported("engine", "this core multiplies single polynomials, not matrices");
  }
  const size_t width = Limits(core_.description()).width;

  // x^n - 1, without its top term. R = x^n is 1, so nothing needs converting.
  std::vector<Word> modulus(ceil_div(ring.n * width, 64));
  modulus[0] = ring.q - 1;
  const Word mode = ring.q == 3 ? mode_ternary : mode_cyclic;

  SecretVector<Word> product(modulus.size());
  core_.execute("load", header(Opcode::set_modulus, {.size = ring.n * width, .mode = mode}),
                modulus);
  core_.execute("load", header(Opcode::load, {.to = 0}), pack_fields(matrix, 64 / width, width));
  core_.execute("load", header(Opcode::load, {.to = 1}),
                pack_fields<uint16_t>(residues(vector, ring.q), 64 / width, width));
  core_.execute("mont_mul", header(Opcode::multiply, {.to = 0, .a = 0, .b = 1}));
  core_.execute("store", header(Opcode::store, {.a = 0}), {}, product);
  unpack_fields(out, product, 64 / width, width);
}

}  // namespace ringmill::drivers
