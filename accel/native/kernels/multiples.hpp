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

template <class Curve>
void multiply_in_turn(std::span<const Multiple<Curve>> multiples) {
  for (const auto& [out, scalar, point] : multiples) {
    scalar->multiply(out, point);
  }
}

// A curve whose multiplications can share work specialises this.
template <class Curve>
void multiply_each(std::span<const Multiple<Curve>> multiples) {
  multiply_in_turn(multiples);
}

}  // namespace ringmill::kernels
