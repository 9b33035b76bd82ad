// The multiplications on a curve that a group of exchanges needs.
#pragma once

#include "support/bytes.hpp"

namespace ringmill::kernels {

template <class Curve>
struct Multiple {
  MutableBytes out;
  const Curve* scalar;
  ByteView point;
};

// One after another. A curve whose multiplications can share work specialises this.
template <class Curve>
void multiply_each(std::span<const Multiple<Curve>> multiples) {
  for (const auto& [out, scalar, point] : multiples) {
    scalar->multiply(out, point);
  }
}

}  // namespace ringmill::kernels
