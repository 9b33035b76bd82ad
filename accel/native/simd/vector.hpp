// Vectors as wide as this build's instruction set, and the few operations on them that the
// compiler's vector types lack. Kernels are written once, for any width, over this file.
#pragma once

#include <utility>

#include "support/bytes.hpp"

#ifdef __AVX2__
#include <immintrin.h>
#endif

namespace ringmill::simd {

#if defined(__AVX512BW__)
inline constexpr size_t width = 64;  // bytes
#elif defined(__AVX2__)
inline constexpr size_t width = 32;
#else
inline constexpr size_t width = 16;  // NEON or SSE2, reached with no intrinsics
#endif

using U8 [[gnu::vector_size(width)]] = uint8_t;
using I16 [[gnu::vector_size(width)]] = int16_t;
using U16 [[gnu::vector_size(width)]] = uint16_t;
using I32 [[gnu::vector_size(width)]] = int32_t;
using U32 [[gnu::vector_size(width)]] = uint32_t;
using U64 [[gnu::vector_size(width)]] = uint64_t;

template <class Vector>
inline constexpr size_t lanes_of = sizeof(Vector) / sizeof(std::declval<Vector>()[0]);

// Coefficients in one vector.
inline constexpr size_t lanes = lanes_of<I16>;

// The same bits, cut into other lanes.
template <class To, class From>
To as(From vector) {
  return std::bit_cast<To>(vector);
}

inline I16 broadcast(int16_t value) { return I16{} + value; }

// The vector whose lane i is value(i).
template <class Vector, class Function>
constexpr Vector generate(Function value) {
  using Lane = std::remove_cvref_t<decltype(Vector{}[0])>;
  return [&]<size_t... i>(std::index_sequence<i...>) {
    return Vector{static_cast<Lane>(value(i))...};
  }(std::make_index_sequence<lanes_of<Vector>>());
}

// Lane i of the result is lane source(i) of `low` and `high` laid end to end.
template <auto source, class Vector>
Vector shuffle(Vector low, Vector high) {
  return [&]<size_t... i>(std::index_sequence<i...>) {
    return __builtin_shufflevector(low, high, source(i)...);
  }(std::make_index_sequence<lanes_of<Vector>>());
}

// Sees the two vectors as rows of 2 x 2 matrices, with entries of `block` lanes, and transposes
// each. Lanes that were `block` apart in one vector now face each other across the two.
template <size_t block, class Vector>
void transpose_blocks(Vector& top, Vector& bottom) {
  constexpr size_t size = lanes_of<Vector>;
  const Vector even =
      shuffle<[](size_t i) { return i & block ? size + i - block : i; }>(top, bottom);
  bottom = shuffle<[](size_t i) { return i & block ? size + i : i + block; }>(top, bottom);
  top = even;
}

// (a0 a1 ...), (b0 b1 ...) become a0 b0 a1 b1 ...
template <class Vector>
void interleave(Vector& a, Vector& b) {
  constexpr size_t size = lanes_of<Vector>;
  const Vector low = shuffle<[](size_t i) { return i % 2 * size + i / 2; }>(a, b);
  b = shuffle<[](size_t i) { return i % 2 * size + (size + i) / 2; }>(a, b);
  a = low;
}

template <class Vector>
void deinterleave(Vector& a, Vector& b) {
  const Vector even = shuffle<[](size_t i) { return 2 * i; }>(a, b);
  b = shuffle<[](size_t i) { return 2 * i + 1; }>(a, b);
  a = even;
}

// (a * b) >> 16
inline I16 multiply_high(I16 a, I16 b) {
#if defined(__AVX512BW__)
  return as<I16>(_mm512_mulhi_epi16(as<__m512i>(a), as<__m512i>(b)));
#elif defined(__AVX2__)
  return as<I16>(_mm256_mulhi_epi16(as<__m256i>(a), as<__m256i>(b)));
#else
  I16 high;
#pragma GCC unroll 1  // left as a loop, it is recognised as one instruction
  for (size_t i = 0; i < lanes; ++i) {
    high[i] = static_cast<int16_t>(a[i] * b[i] >> 16);
  }
  return high;
#endif
}

// (a * b) mod 2^16. Signed lanes may not overflow, so wrapping goes through unsigned ones.
inline I16 multiply_low(I16 a, I16 b) { return as<I16>(as<U16>(a) * as<U16>(b)); }

// a[2i] * b[2i] + a[2i + 1] * b[2i + 1]
inline I32 multiply_pairs(I16 a, I16 b) {
#if defined(__AVX512BW__)
  return as<I32>(_mm512_madd_epi16(as<__m512i>(a), as<__m512i>(b)));
#elif defined(__AVX2__)
  return as<I32>(_mm256_madd_epi16(as<__m256i>(a), as<__m256i>(b)));
#else
  const U32 low = as<U32>(multiply_low(a, b));
  const U32 high = as<U32>(multiply_high(a, b));
  return as<I32>(((low & 0xffff) | high << 16) + (low >> 16 | (high & 0xffff0000)));
#endif
}

// The whole product of each lane's low 32 bits.
inline U64 multiply_words(U64 a, U64 b) {
#if defined(__AVX512BW__)
  // The unmasked form draws a false warning from GCC 12.
  return as<U64>(_mm512_maskz_mul_epu32(0xff, as<__m512i>(a), as<__m512i>(b)));
#elif defined(__AVX2__)
  return as<U64>(_mm256_mul_epu32(as<__m256i>(a), as<__m256i>(b)));
#else
  return (a & 0xffffffff) * (b & 0xffffffff);
#endif
}

// The low halves, or the high halves, of even[i] and odd[i], as lanes 2i and 2i + 1.
inline I16 low_halves(I32 even, I32 odd) {
  return as<I16>((as<U32>(even) & 0xffff) | as<U32>(odd) << 16);
}

inline I16 high_halves(I32 even, I32 odd) {
  return as<I16>(as<U32>(even) >> 16 | (as<U32>(odd) & 0xffff0000));
}

// Lanes 2i, or lanes 2i + 1, widened.
inline I32 even_lanes(I16 a) { return as<I32>(as<U32>(a) << 16) >> 16; }
inline I32 odd_lanes(I16 a) { return as<I32>(a) >> 16; }

// Each lane of `mask` is all ones or zero.
template <class Vector>
Vector choose(Vector mask, Vector if_set, Vector if_clear) {
  return (mask & if_set) | (~mask & if_clear);
}

// a mod 2^bits: from zero up, or centred.
inline I16 low_bits(I16 a, unsigned bits) { return a & broadcast((1 << bits) - 1); }
inline I16 sign_extend(I16 a, unsigned bits) {
  return as<I16>(as<U16>(a) << (16 - bits)) >> (16 - bits);
}

inline I16 swap_neighbours(I16 a) { return as<I16>(as<U32>(a) << 16 | as<U32>(a) >> 16); }

}  // namespace ringmill::simd
