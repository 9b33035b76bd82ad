// Modular products and powers on a Montgomery unit. Operands may have any size.
#pragma once

#include "seams/montgomery.hpp"

namespace ringmill::bignum {

Natural multiply(MontgomeryUnit& unit, NaturalView a, NaturalView b, const Modulus& modulus);

Natural power(MontgomeryUnit& unit, NaturalView base, NaturalView exponent, const Modulus& modulus);

}  // namespace ringmill::bignum
