#pragma once

#include "bignum/modulus.hpp"
#include "support/cancellation.hpp"

namespace ringmill::bignum {

// base^exponent on the processor, for any modulus. docs/arithmetic.md says what its time reveals.
Natural software_power(NaturalView base, NaturalView exponent, const Modulus& modulus,
                       const Cancellation& cancellation);

}  // namespace ringmill::bignum
