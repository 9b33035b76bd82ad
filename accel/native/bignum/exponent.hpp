#pragma once

#include "bignum/natural.hpp"

namespace ringmill::bignum {

// Time may depend on an exponent below 2^32; of any other, only on its number of limbs.
inline bool is_public(NaturalView exponent) {
  return exponent.empty() || (exponent.size() == 1 && exponent[0] >> 32 == 0);
}

}  // namespace ringmill::bignum
