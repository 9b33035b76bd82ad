// Signed coefficients as the residues that a core takes.
#pragma once

#include <algorithm>

#include "seams/ring.hpp"
#include "support/reducer.hpp"
#include "support/secret.hpp"

namespace ringmill::drivers {

// Takes -q..q-1 to 0..q-1. Unlike a Reducer's, a loop of these becomes vector instructions.
constexpr uint16_t raise_negative(int16_t value, uint32_t q) {
  return static_cast<uint16_t>(value + (value >> 15 & static_cast<int16_t>(q)));
}

inline SecretVector<uint16_t> residues(SmallPolynomials small, uint32_t q) {
  SecretVector<uint16_t> reduced(small.coefficients.size());
  if (small.bound < q) {
    std::ranges::transform(small.coefficients, reduced.begin(),
                           [q](int16_t c) { return raise_negative(c, q); });
  } else {
    std::ranges::transform(small.coefficients, reduced.begin(),
                           [reducer = Reducer(q)](int16_t c) { return reducer.canonical(c); });
  }
  return reduced;
}

}  // namespace ringmill::drivers
