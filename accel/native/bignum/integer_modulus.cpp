#include "bignum/modulus.hpp"

#include <mutex>
#include <utility>

#include "bignum/libcrypto.hpp"
#include "support/constant_time.hpp"
#include "support/phases.hpp"

namespace ringmill::bignum {
namespace {

// All ones if the limb is negative in two's complement, and otherwise zero.
Limb sign_mask(Limb limb) { return opaque(-(limb >> (limb_bits - 1))); }

// Both shift in place, by less than a limb.
void shift_left(MutableNatural value, unsigned bits) {
  Limb below = 0;
  for (Limb& limb : value) {
    below = std::exchange(limb, high_limb(join_limbs(limb, below) << bits));
  }
}

void shift_right(MutableNatural value, unsigned bits) {
  Limb above = 0;
  for (auto limb = value.rbegin(); limb != value.rend(); ++limb) {
    above = std::exchange(*limb, static_cast<Limb>(join_limbs(above, *limb) >> bits));
  }
}

// As add_multiple, with a factor of 1 or 0.
Limb add_masked(MutableNatural sum, NaturalView term, Limb mask) {
  Limb carry = 0;
  for (size_t i = 0; i < term.size(); ++i) {
    const Wide column = Wide{sum[i]} + (term[i] & mask) + carry;
    sum[i] = column;
    carry = high_limb(column);
  }
  return carry;
}

// (2^128 - 1) / divisor - 2^64, a bit at a time. The divisor's top bit is set.
Limb reciprocal_of(Limb divisor) {
  Limb quotient = 0;
  Wide rest = ~divisor;
  for (size_t bit = 0; bit < limb_bits; ++bit) {
    rest = (rest << 1 | 1) - divisor;
    const Limb too_much = sign_mask(high_limb(rest));
    rest += divisor & too_much;
    quotient = quotient << 1 | (~too_much & 1);
  }
  return quotient;
}

Limb below_mask(Limb a, Limb b) { return opaque(high_limb(Wide{a} - b)); }

// min((high * 2^64 + low) / divisor, 2^64 - 1), for high <= divisor (Möller and Granlund, "Improved
// division by invariant integers", algorithm 4).
Limb quotient_limb(Limb high, Limb low, Limb divisor, Limb reciprocal) {
  const Wide estimate = Wide{reciprocal} * high + join_limbs(high, low);
  const Limb guess = high_limb(estimate) + 1;
  const Limb rest = low - guess * divisor;
  const Limb too_high = below_mask(static_cast<Limb>(estimate), rest);
  const Limb too_low = ~below_mask(rest + (divisor & too_high), divisor);
  return (guess + too_high - too_low) | ~below_mask(high, divisor);
}

// One step of Knuth's algorithm D: reduces a window of one limb more than the divisor, which is
// below 2^64 times the divisor. The guess is at most 2 too large, as the divisor's top bit is set.
void reduce_window(MutableNatural window, NaturalView divisor, Limb reciprocal) {
  const size_t top = divisor.size();
  const Limb guess = quotient_limb(window[top], window[top - 1], divisor.back(), reciprocal);
  window[top] -= subtract_multiple(window, divisor, guess);
  for (int correction = 0; correction < 2; ++correction) {
    window[top] += add_masked(window, divisor, sign_mask(window[top]));
  }
}

}  // namespace

struct IntegerModulus::Montgomery {
  std::once_flag made;
  Owned<BN_MONT_CTX> constants{nullptr, BN_MONT_CTX_free};  // freeing wipes them
};

IntegerModulus::IntegerModulus(Natural whole)
    : Modulus(Kind::integer, whole),
      montgomery_(std::make_shared<Montgomery>()),
      spare_bits_(std::countl_zero(whole.back())),
      divisor_(std::move(whole)) {
  shift_left(divisor_, spare_bits_);
  reciprocal_ = {reciprocal_of(divisor_.back())};
}

BN_MONT_CTX* IntegerModulus::montgomery() const {
  std::call_once(montgomery_->made, [&] {
    const auto secret = to_libcrypto(value());
    BN_set_flags(secret.get(), BN_FLG_CONSTTIME);
    montgomery_->constants = own(BN_MONT_CTX_new(), BN_MONT_CTX_free);
    require(BN_MONT_CTX_set(montgomery_->constants.get(), secret.get(),
                            own(BN_CTX_new(), BN_CTX_free).get()));
  });
  return montgomery_->constants.get();
}

Natural IntegerModulus::reduce(NaturalView operand) const {
  const PhaseMark mark(Phase::arithmetic);
  const size_t limbs = divisor_.size();
  Natural rest(std::max(operand.size(), limbs) + 1);
  std::ranges::copy(operand, rest.begin());
  shift_left(rest, spare_bits_);
  for (size_t offset = rest.size() - limbs; offset-- > 0;) {
    reduce_window(std::span(rest).subspan(offset, limbs + 1), divisor_, reciprocal_.front());
  }
  rest.resize(limbs);
  shift_right(rest, spare_bits_);
  return rest;
}

Natural IntegerModulus::multiply(NaturalView a, NaturalView b) const {
  const PhaseMark mark(Phase::arithmetic);
  Natural product(a.size() + b.size());
  for (size_t i = 0; i < b.size(); ++i) {
    product[i + a.size()] = add_multiple(std::span(product).subspan(i), a, b[i]);
  }
  return reduce(product);
}

}  // namespace ringmill::bignum
