#include "bignum/modulus.hpp"

#include "support/error.hpp"

namespace ringmill::bignum {

Modulus::Modulus(Kind kind, Natural whole) : kind_(kind), value_(std::move(whole)) {
  if (value_.empty() || value_.back() == 0) {
    throw invalid_argument("modulus", "modulus must not be 0, nor start with a zero word");
  }
  bits_ = value_.size() * limb_bits - std::countl_zero(value_.back());
  if (kind == Kind::binary) {
    if (--bits_ == 0) {
      throw invalid_argument("polynomial", "polynomial must have degree 1 or more");
    }
    value_.back() ^= Limb{1} << bits_ % limb_bits;
    value_.resize(ceil_div(bits_, limb_bits));
  }
}

std::unique_ptr<Modulus> make_modulus(Modulus::Kind kind, Natural whole) {
  if (kind == Modulus::Kind::binary) {
    return std::make_unique<BinaryModulus>(std::move(whole));
  }
  return std::make_unique<IntegerModulus>(std::move(whole));
}

}  // namespace ringmill::bignum
