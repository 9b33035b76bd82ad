// From random bytes to coefficients.
#pragma once

#include "kernels/packing.hpp"

namespace ringmill::kernels {

// The centred binomial distribution: ones among `eta` bits, less ones among the next `eta`.
template <unsigned eta>
void sample_binomial(std::span<int16_t> out, ByteView random) {
  Packing<2 * eta, Phase::sampling>::unpack(out, random, [](simd::I16 group) {
    constexpr int16_t first_of_each_half = 1 | 1 << eta;
    simd::I16 ones{};
    for (unsigned bit = 0; bit < eta; ++bit) {
      ones += group >> bit & first_of_each_half;
    }
    return (ones & simd::broadcast((1 << eta) - 1)) - (ones >> eta);
  });
}

// Moves the values below `limit` to the front, in order, and counts them. Its time depends on the
// values, so they must be public. Their number is a multiple of 8.
size_t keep_below(std::span<int16_t> values, int16_t limit);

}  // namespace ringmill::kernels
