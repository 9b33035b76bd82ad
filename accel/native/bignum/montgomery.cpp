#include "bignum/arithmetic.hpp"
#include "bignum/exponent.hpp"

namespace ringmill::bignum {
namespace {

using Slot = MontgomeryUnit::Slot;

// `result` starts as R^2 mod M; a product with that takes a residue into Montgomery form.
enum : Slot { result, operand, one, table };

// One of a unit's moduli, with its share of the slots.
class Lane {
 public:
  Lane(MontgomeryUnit& unit, const Modulus& modulus, size_t which = 0)
      : unit_(unit), modulus_(modulus), which_(which), first_(which * MontgomeryUnit::slots / 2) {
    load(result, power_of_two(2 * chosen().set_modulus(modulus)));
  }

  Lane(MontgomeryUnit& unit, const Power& power, size_t which = 0)
      : Lane(unit, power.modulus, which) {
    exponent_ = power.exponent;
    load(operand, power.base);
    load(one, power_of_two(0));
  }

  void load(Slot to, NaturalView value) { chosen().load(first_ + to, modulus_.reduce(value)); }
  Natural store(Slot from) { return chosen().store(first_ + from); }
  void multiply(Slot to, Slot a, Slot b) { chosen().multiply(first_ + to, first_ + a, first_ + b); }

  size_t exponent_bits() const { return exponent_.size() * limb_bits; }

  // Looks up the table's entry for so many bits of the exponent, from `lowest`.
  void select(Slot to, size_t lowest, size_t bits) {
    size_t index = 0;
    for (size_t i = std::min(lowest + bits, exponent_bits()); i-- > lowest;) {
      index = 2 * index + bit(exponent_, i);
    }
    chosen().select(first_ + to, first_ + table, 1 << bits, index);
  }

 private:
  MontgomeryUnit& chosen() {
    unit_.use_modulus(which_);
    return unit_;
  }

  MontgomeryUnit& unit_;
  const Modulus& modulus_;
  size_t which_;
  Slot first_;
  NaturalView exponent_;
};

// Square and multiply, from the top bit down.
void public_power(Lane& lane, Limb exponent) {
  if (exponent < 2) {
    lane.multiply(result, result, one);
    lane.multiply(result, result, exponent == 1 ? operand : one);
    return;
  }
  lane.multiply(table, result, operand);
  Slot so_far = table;
  for (int bit = std::bit_width(exponent) - 2; bit >= 0; --bit) {
    lane.multiply(result, so_far, so_far);
    so_far = result;
    if (bit > 0 && (exponent >> bit & 1)) {
      lane.multiply(result, result, table);
    }
  }
  // The last factor is not in Montgomery form, so this product also leaves that form.
  lane.multiply(result, result, exponent & 1 ? operand : one);
}

// Fixed windows: the same calls for all exponents of these lengths. The lanes take turns, so that
// one's product can run while another's is on its way out of the pipeline.
template <size_t count>
void secret_powers(std::span<Lane, count> lanes) {
  // A fifth bit would cost more in scanning the table than it saves. Two tables of 16 do not fit.
  constexpr size_t window_bits = count == 1 ? 4 : 3;
  static_assert(count * (table + (1 << window_bits)) <= MontgomeryUnit::slots);

  const auto multiply = [&](Slot to, Slot a, Slot b) {
    for (Lane& lane : lanes) {
      lane.multiply(to, a, b);
    }
  };
  const auto select = [&](Slot to, size_t window) {
    for (Lane& lane : lanes) {
      lane.select(to, window * window_bits, window_bits);
    }
  };

  multiply(table, result, one);
  multiply(table + 1, result, operand);
  for (size_t entry = 2; entry < 1 << window_bits; ++entry) {
    multiply(table + entry, table + entry - 1, table + 1);
  }

  const size_t bits = std::max(lanes.front().exponent_bits(), lanes.back().exponent_bits());
  size_t window = (bits - 1) / window_bits;
  select(result, window);
  while (window-- > 0) {
    select(operand, window);
    for (size_t squaring = 0; squaring < window_bits; ++squaring) {
      multiply(result, result, result);
    }
    multiply(result, result, operand);
  }
  multiply(result, result, one);
}

}  // namespace

Natural MontgomeryArithmetic::multiply(NaturalView a, NaturalView b, const Modulus& modulus) {
  Lane lane(unit_, modulus);
  for (const NaturalView factor : {a, b}) {
    lane.load(operand, factor);
    lane.multiply(result, result, operand);
  }
  return lane.store(result);
}

Natural MontgomeryArithmetic::power(NaturalView base, NaturalView exponent,
                                    const IntegerModulus& modulus) {
  Lane lane(unit_, Power{base, exponent, modulus});
  if (is_public(exponent)) {
    public_power(lane, exponent.empty() ? 0 : exponent[0]);
  } else {
    secret_powers(std::span<Lane, 1>(&lane, 1));
  }
  return lane.store(result);
}

std::array<Natural, 2> MontgomeryArithmetic::powers(const std::array<Power, 2>& both) {
  const auto& [p, q] = both;
  if (!unit_.has_two_moduli()) {
    return {power(p.base, p.exponent, p.modulus), power(q.base, q.exponent, q.modulus)};
  }
  std::array lanes = {Lane(unit_, p, 0), Lane(unit_, q, 1)};
  secret_powers(std::span(lanes));
  return {lanes[0].store(result), lanes[1].store(result)};
}

}  // namespace ringmill::bignum
