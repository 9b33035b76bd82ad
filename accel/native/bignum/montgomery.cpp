#include "bignum/arithmetic.hpp"
#include "bignum/exponent.hpp"

namespace ringmill::bignum {
namespace {

// A fifth bit would save fewer cycles in products than it costs to scan a table twice as long.
constexpr size_t window_bits = 4;
constexpr size_t table_size = 1 << window_bits;
static_assert(limb_bits % window_bits == 0, "no window straddles two limbs");

// `result` starts as R^2 mod M; a product with that takes a residue into Montgomery form.
enum : MontgomeryUnit::Slot { result, operand, one, table };
static_assert(table + table_size <= MontgomeryUnit::slots);

void prepare(MontgomeryUnit& unit, const Modulus& modulus) {
  const size_t radix_bits = unit.set_modulus(modulus);
  unit.load(result, modulus.reduce(power_of_two(2 * radix_bits)));
}

// Square and multiply, from the top bit down.
void public_power(MontgomeryUnit& unit, Limb exponent) {
  if (exponent < 2) {
    unit.multiply(result, result, one);
    unit.multiply(result, result, exponent == 1 ? operand : one);
    return;
  }
  unit.multiply(table, result, operand);
  MontgomeryUnit::Slot so_far = table;
  for (int bit = std::bit_width(exponent) - 2; bit >= 0; --bit) {
    unit.multiply(result, so_far, so_far);
    so_far = result;
    if (bit > 0 && (exponent >> bit & 1)) {
      unit.multiply(result, result, table);
    }
  }
  // The last factor is not in Montgomery form, so this product also leaves that form.
  unit.multiply(result, result, exponent & 1 ? operand : one);
}

// Fixed windows: the same calls for every exponent of this many limbs.
void secret_power(MontgomeryUnit& unit, NaturalView exponent) {
  unit.multiply(table, result, one);
  unit.multiply(table + 1, result, operand);
  for (size_t entry = 2; entry < table_size; ++entry) {
    unit.multiply(table + entry, table + entry - 1, table + 1);
  }

  const auto window_at = [&](size_t bit) {
    return exponent[bit / limb_bits] >> bit % limb_bits & (table_size - 1);
  };
  size_t bit = exponent.size() * limb_bits - window_bits;
  unit.select(result, table, table_size, window_at(bit));
  while (bit > 0) {
    bit -= window_bits;
    for (size_t squaring = 0; squaring < window_bits; ++squaring) {
      unit.multiply(result, result, result);
    }
    unit.select(operand, table, table_size, window_at(bit));
    unit.multiply(result, result, operand);
  }
  unit.multiply(result, result, one);
}

}  // namespace

Natural MontgomeryArithmetic::multiply(NaturalView a, NaturalView b, const Modulus& modulus) {
  prepare(unit_, modulus);
  for (const NaturalView factor : {a, b}) {
    unit_.load(operand, modulus.reduce(factor));
    unit_.multiply(result, result, operand);
  }
  return unit_.store(result);
}

Natural MontgomeryArithmetic::power(NaturalView base, NaturalView exponent,
                                    const IntegerModulus& modulus) {
  prepare(unit_, modulus);
  unit_.load(operand, modulus.reduce(base));
  unit_.load(one, modulus.reduce(power_of_two(0)));
  if (is_public(exponent)) {
    public_power(unit_, exponent.empty() ? 0 : exponent[0]);
  } else {
    secret_power(unit_, exponent);
  }
  return unit_.store(result);
}

}  // namespace ringmill::bignum
