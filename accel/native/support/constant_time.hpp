// Comparison and selection with no branch or address that depends on the data.
#pragma once

#include <concepts>

#include "support/bytes.hpp"

#ifdef RINGMILL_VALGRIND
#include <valgrind/memcheck.h>
#endif

namespace ringmill {

// Hides a value from the optimiser, which could otherwise turn a mask back into a branch.
template <std::integral T>
T opaque(T value) {
  asm("" : "+r"(value));
  return value;
}

// Marks bytes that derive from secrets but may be revealed. Each use says why. Outside Valgrind,
// which tests/constant_time runs, the request is a few instructions with no effect.
inline ByteView declassify(ByteView bytes) {
#ifdef RINGMILL_VALGRIND
  VALGRIND_MAKE_MEM_DEFINED(bytes.data(), bytes.size());
#endif
  return bytes;
}

template <std::integral T>
T declassify(T value) {
  declassify(ByteView(reinterpret_cast<const uint8_t*>(&value), sizeof value));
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
