#pragma once

#include <cstdint>
#include <span>

namespace ringmill::kernels {

// Sorts upwards, by a network that depends only on the number of values.
void sort(std::span<int32_t> values);

}  // namespace ringmill::kernels
