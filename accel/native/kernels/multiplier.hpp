// The software side of the ring seam.
#pragma once

#include "seams/ring.hpp"

namespace ringmill::kernels {

// Takes any ring with n up to 4,096. It has no state, so every thread may use it.
RingMultiplier& software_multiplier();

}  // namespace ringmill::kernels
