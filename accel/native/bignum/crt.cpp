#include "bignum/crt.hpp"

#include "support/constant_time.hpp"
#include "support/error.hpp"

namespace ringmill::bignum {
namespace {

Natural odd_minus_one(NaturalView odd) {
  Natural value(odd.begin(), odd.end());
  value.front() &= ~Limb{1};
  return value;
}

// True of every sound key and result, so it tells nothing about them.
bool reveal_equal(NaturalView a, NaturalView b) {
  return declassify(equal(bytes_of(a), bytes_of(b)));
}

// -d mod (p - 1)
Natural negated_exponent(const CrtKey& key, const IntegerModulus& p) {
  const IntegerModulus order(odd_minus_one(p.value()));
  const Natural d = order.reduce(key.exponent);
  if (!reveal_equal(order.multiply(d, key.public_exponent), order.reduce(power_of_two(0)))) {
    throw invalid_argument("public_exponent",
                           "exponent times public_exponent must be 1 modulo each factor less one; "
                           "check that they are of one RSA key");
  }
  Natural negated(order.value().begin(), order.value().end());
  subtract_multiple(negated, d, 1);
  return negated;
}

// c^d / q mod p, which is c ((c q)^(e-1) q)^-d because e d = 1. So no step inverts q, and the one
// long exponentiation is all the work.
Natural half(Arithmetic& arithmetic, NaturalView c, NaturalView e, NaturalView minus_d,
             const IntegerModulus& p, NaturalView q) {
  const Natural raised = arithmetic.power(arithmetic.multiply(c, q, p), odd_minus_one(e), p);
  return arithmetic.multiply(c, arithmetic.power(arithmetic.multiply(raised, q, p), minus_d, p), p);
}

}  // namespace

std::optional<Natural> checked_power(Arithmetic& arithmetic, NaturalView base, const CrtKey& key) {
  const std::array exponents = {negated_exponent(key, key.factors[0]),
                                negated_exponent(key, key.factors[1])};
  Natural sum(key.modulus.value().size() + 1);
  for (size_t i = 0; i < 2; ++i) {
    const NaturalView other = key.factors[1 - i].value();
    const Natural part =
        half(arithmetic, base, key.public_exponent, exponents[i], key.factors[i], other);
    sum.back() += add_multiple(sum, arithmetic.multiply(part, other, key.modulus), 1);
  }
  const Natural result = key.modulus.reduce(sum);
  if (!reveal_equal(arithmetic.power(result, key.public_exponent, key.modulus),
                    key.modulus.reduce(base))) {
    return std::nullopt;
  }
  return result;
}

}  // namespace ringmill::bignum
