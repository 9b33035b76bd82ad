// Comparison and selection with no branch or address that depends on the data.
#pragma once

#include <concepts>

#include "support/bytes.hpp"

namespace ringmill {

// Hides a value from the optimiser, which could otherwise turn a mask back into a branch.
template <std::integral T>
T opaque(T value) {
  asm("" : "+r"(value));
  return value;
}

// Marks a value that derives from secrets but may be revealed. Each use says why.
template <class T>
T declassify(T value) {
  return value;
}

// All ones for true, zero for false.
using Mask = uint32_t;

inline Mask is_zero(uint32_t value) {
  return opaque(static_cast<Mask>((uint64_t{value} - 1) >> 32));
}

// The two strings have the same length.
inline Mask equal(ByteView left, ByteView right) {
  uint8_t difference = 0;
  for (size_t i = 0; i < left.size(); ++i) {
    difference |= left[i] ^ right[i];
  }
  return is_zero(difference);
}

inline void select(MutableBytes out, Mask condition, ByteView if_true, ByteView if_false) {
  for (size_t i = 0; i < out.size(); ++i) {
    out[i] = if_false[i] ^ (condition & (if_true[i] ^ if_false[i]));
  }
}

}  // namespace ringmill
