// Horner's rule, a bit at a time, with masks for its decisions.
#include "bignum/modulus.hpp"
#include "support/constant_time.hpp"
#include "support/phases.hpp"

namespace ringmill::bignum {
namespace {

void add_if(Natural& sum, NaturalView term, Limb condition) {
  const Limb mask = opaque(-condition);
  for (size_t i = 0; i < sum.size(); ++i) {
    sum[i] ^= term[i] & mask;
  }
}

}  // namespace

void BinaryModulus::multiply_by_x(Natural& residue) const {
  const Limb overflow = bit(residue, bits() - 1);
  residue.back() ^= overflow << (bits() - 1) % limb_bits;
  for (size_t i = residue.size() - 1; i > 0; --i) {
    residue[i] = residue[i] << 1 | residue[i - 1] >> (limb_bits - 1);
  }
  residue.front() <<= 1;
  add_if(residue, value(), overflow);
}

Natural BinaryModulus::reduce(NaturalView operand) const {
  const PhaseMark mark(Phase::arithmetic);
  // The top limbs that are too few to reach x^m need no reducing.
  const size_t ready = std::min(operand.size(), bits() / limb_bits);
  Natural residue(value().size());
  std::ranges::copy(operand.last(ready), residue.begin());
  for (size_t i = (operand.size() - ready) * limb_bits; i-- > 0;) {
    multiply_by_x(residue);
    residue.front() ^= bit(operand, i);
  }
  return residue;
}

Natural BinaryModulus::multiply(NaturalView a, NaturalView b) const {
  const PhaseMark mark(Phase::arithmetic);
  const Natural term = reduce(a);
  Natural product(term.size());
  for (size_t i = b.size() * limb_bits; i-- > 0;) {
    multiply_by_x(product);
    add_if(product, term, bit(b, i));
  }
  return product;
}

}  // namespace ringmill::bignum
