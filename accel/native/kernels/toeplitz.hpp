// One product in a ring, without a transform, for the common case in which it fits 32 bits.
#pragma once

#include "seams/ring.hpp"

namespace ringmill::kernels {

// True where q is a power of two, or the small operand is small enough.
bool toeplitz_takes(const Ring& ring, uint32_t bound);

void toeplitz_multiply(const Ring& ring, Residues large, std::span<const int16_t> small,
                       MutableResidues out);

}  // namespace ringmill::kernels
