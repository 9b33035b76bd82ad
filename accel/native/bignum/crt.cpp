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

// (c q)^(e-1) q mod p. Its power -d, times c, is c^d / q because e d = 1. So no step inverts q, and
// one long exponentiation is all the work of a half.
Natural base_of_half(Arithmetic& arithmetic, NaturalView c, NaturalView e, const IntegerModulus& p,
                     NaturalView q) {
  const Natural raised = arithmetic.power(arithmetic.multiply(c, q, p), odd_minus_one(e), p);
  return arithmetic.multiply(raised, q, p);
}

}  // namespace

std::optional<Natural> checked_power(Arithmetic& halves, Arithmetic& whole, NaturalView base,
                                     const CrtKey& key) {
  const auto& [p, q] = key.factors;
  const std::array exponents = {negated_exponent(key, p), negated_exponent(key, q)};
  const std::array bases = {base_of_half(halves, base, key.public_exponent, p, q.value()),
                            base_of_half(halves, base, key.public_exponent, q, p.value())};
  const auto powers = halves.powers({{{bases[0], exponents[0], p}, {bases[1], exponents[1], q}}});

  Natural sum(key.modulus.value().size() + 1);
  for (size_t i = 0; i < 2; ++i) {
    const Natural part = halves.multiply(base, powers[i], key.factors[i]);
    sum.back() +=
        add_multiple(sum, whole.multiply(part, key.factors[1 - i].value(), key.modulus), 1);
  }
  const Natural result = key.modulus.reduce(sum);
  if (!reveal_equal(whole.power(result, key.public_exponent, key.modulus),
                    key.modulus.reduce(base))) {
    return std::nullopt;
  }
  return result;
}

}  // namespace ringmill::bignum
