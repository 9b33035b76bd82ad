#include "drivers/python/numbers.hpp"

#include "support/constant_time.hpp"
#include "support/error.hpp"

namespace ringmill::drivers::python {
namespace {

using bignum::Limb;

ByteView in(NaturalView value) { return bytes_of(value); }
MutableBytes out(Natural& value) { return writable_bytes_of(value); }

}  // namespace

size_t MontgomeryMethod::set_modulus(const bignum::Modulus& modulus) {
  // Python has already explained such a refusal; this check keeps a wrong answer from leaving.
  if (!modulus.is_odd() || modulus.bits() > methods_.max_bits() ||
      modulus.kind() != bignum::Modulus::Kind::integer) {
    throw unsupported("modulus", "modulus must be an odd integer, and fit the core");
  }
  modulus_ = &modulus;
  slots_.fill(Natural(modulus.value().size()));
  return ceil_div(modulus.bits(), methods_.radix_bits()) * methods_.radix_bits();
}

void MontgomeryMethod::load(Slot to, NaturalView residue) {
  slots_[to].assign(residue.begin(), residue.end());
}

void MontgomeryMethod::multiply(Slot to, Slot a, Slot b) {
  Natural product(modulus_->value().size() + 1);
  methods_.call("montgomery_multiply", {in(slots_[a]), in(slots_[b]), in(modulus_->value())},
                {out(product)});
  slots_[to] = modulus_->reduce(product);
}

void MontgomeryMethod::add(Slot to, Slot a, Slot b) {
  const PhaseMark mark(Phase::arithmetic);
  Natural sum = widened(a);
  sum.back() = bignum::add_multiple(sum, slots_[b], 1);
  slots_[to] = modulus_->reduce(sum);
}

void MontgomeryMethod::subtract(Slot to, Slot a, Slot b) {
  const PhaseMark mark(Phase::arithmetic);
  Natural difference = widened(a);
  difference.back() = bignum::add_multiple(difference, modulus_->value(), 1);
  difference.back() -= bignum::subtract_multiple(difference, slots_[b], 1);
  slots_[to] = modulus_->reduce(difference);
}

void MontgomeryMethod::select(Slot to, Slot first, size_t count, size_t index) {
  const PhaseMark mark(Phase::arithmetic);
  slots_[to] = bignum::select_entry(std::span(slots_).subspan(first, count), index);
}

Natural MontgomeryMethod::widened(Slot from) const {
  Natural value(slots_[from].size() + 1);
  std::ranges::copy(slots_[from], value.begin());
  return value;
}

Natural PowerMethod::power(NaturalView base, NaturalView exponent,
                           const bignum::IntegerModulus& modulus) {
  Natural result(modulus.value().size());
  methods_.call("modexp", {in(modulus.reduce(base)), in(exponent), in(modulus.value())},
                {out(result)});
  return result;
}

std::array<Natural, 2> PowerMethod::powers(const std::array<bignum::Power, 2>& both) {
  const auto& [p, q] = both;
  return {power(p.base, p.exponent, p.modulus), power(q.base, q.exponent, q.modulus)};
}

// Few cores take a scalar of zero, so that is sent as one, and its result is dropped.
curves::Point multiply_point(Methods methods, const curves::Curve& curve, NaturalView scalar,
                             const curves::Point& point) {
  const bignum::Modulus& field = curve.field();
  Natural nonzero(scalar.begin(), scalar.end());
  // A zero scalar gives infinity, so the result reveals this anyway.
  const bool is_zero = declassify(equal(in(scalar), in(Natural(scalar.size()))));
  nonzero.front() |= is_zero;

  const std::array<Limb, 2> kind = {field.bits(), field.kind() == bignum::Modulus::Kind::binary};
  const Natural zero(field.value().size());
  curves::Point product{zero, zero};
  uint8_t is_infinity = 0;
  methods.call("point_multiply",
               {in(kind), in(field.value()), in(curve.a()), in(curve.b()), in(nonzero), in(point.x),
                in(point.y)},
               {out(product.x), out(product.y), {&is_infinity, 1}});
  return is_zero || is_infinity ? curves::Point{zero, zero, true} : product;
}

}  // namespace ringmill::drivers::python
