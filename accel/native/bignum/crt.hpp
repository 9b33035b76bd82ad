// RSA's private operation by the Chinese remainder theorem.
#pragma once

#include <optional>

#include "bignum/arithmetic.hpp"

namespace ringmill::bignum {

// The factors are odd, and their product is the modulus.
struct CrtKey {
  IntegerModulus modulus;
  std::array<IntegerModulus, 2> factors;
  Natural exponent;
  Natural public_exponent;
};

// Refuses exponents that are not inverses. Gives nothing if the result's public power is not the
// base, since a result with one wrong half would reveal a factor.
// `halves` works modulo the factors, and `whole` modulo their product.
std::optional<Natural> checked_power(Arithmetic& halves, Arithmetic& whole, NaturalView base,
                                     const CrtKey& key);

}  // namespace ringmill::bignum
