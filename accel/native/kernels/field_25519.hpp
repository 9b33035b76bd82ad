// Residues modulo p = 2^255 - 19, one in each 64-bit lane. Limbs have 26 and 25 bits in turn, so
// that a product of two is one instruction, and a column of such products fits in a lane.
#pragma once

#include "simd/vector.hpp"

namespace ringmill::kernels::field_25519 {

using simd::multiply_words;
using simd::U64;

inline constexpr size_t limbs = 10;

// A product comes out carried: no limb is much over its width. A sum or a difference of two carried
// elements may be multiplied, but not added to again.
using Element = std::array<U64, limbs>;

constexpr unsigned first_bit(size_t limb) { return (51 * limb + 1) / 2; }
constexpr unsigned width(size_t limb) { return 26 - limb % 2; }
constexpr uint64_t mask(size_t limb) { return (uint64_t{1} << width(limb)) - 1; }

// Returns what the limb had beyond its width.
inline U64 trim(Element& a, size_t limb) {
  return std::exchange(a[limb], a[limb] & mask(limb)) >> width(limb);
}

// In two chains, which the processor runs side by side.
[[gnu::always_inline]] inline Element carried(Element a) {
#pragma GCC unroll 6
  for (size_t low = 0; low <= limbs / 2; ++low) {
    const size_t high = (low + limbs / 2) % limbs;
    a[low + 1] += trim(a, low);
    const U64 excess = trim(a, high);
    a[(high + 1) % limbs] += high == limbs - 1 ? 19 * excess : excess;
  }
  return a;
}

inline Element add(Element a, const Element& b) {
  for (size_t i = 0; i < limbs; ++i) {
    a[i] += b[i];
  }
  return a;
}

// Adds 2p, so that no limb goes below zero.
inline Element subtract(Element a, const Element& b) {
#pragma GCC unroll 10
  for (size_t i = 0; i < limbs; ++i) {
    a[i] += 2 * (i == 0 ? mask(i) - 18 : mask(i)) - b[i];
  }
  return a;
}

// Of limbs i and j, for column (i + j) % 10. Two odd limbs each start half a bit late, which
// doubles their product, and 2^255 is 19.
[[gnu::always_inline]] inline U64 term(U64 a, size_t i, U64 b, size_t j) {
  return multiply_words(i & j & 1 ? a + a : a, i + j < limbs ? b : multiply_words(b, U64{} + 19));
}

[[gnu::noinline]] inline Element multiply(const Element& a, const Element& b) {
  Element columns{};
#pragma GCC unroll 10
  for (size_t j = 0; j < limbs; ++j) {
#pragma GCC unroll 10
    for (size_t i = 0; i < limbs; ++i) {
      columns[(i + j) % limbs] += term(a[i], i, b[j], j);
    }
  }
  return carried(columns);
}

[[gnu::noinline]] inline Element square(const Element& a) {
  Element columns{};
#pragma GCC unroll 10
  for (size_t j = 0; j < limbs; ++j) {
#pragma GCC unroll 10
    for (size_t i = 0; i <= j; ++i) {
      columns[(i + j) % limbs] += term(i < j ? a[i] + a[i] : a[i], i, a[j], j);
    }
  }
  return carried(columns);
}

inline Element scale(Element a, uint32_t factor) {
  for (U64& limb : a) {
    limb = multiply_words(limb, U64{} + factor);
  }
  return carried(a);
}

// a^(p - 2), which is zero for zero. The exponent is 250 ones and then 01011.
inline Element invert(const Element& a) {
  // Appends `count` bits to the exponent of `power`: those of the exponent of `tail`.
  const auto append = [](Element power, size_t count, const Element& tail) {
    for (size_t i = 0; i < count; ++i) {
      power = square(power);
    }
    return multiply(power, tail);
  };
  const Element ones_2 = append(a, 1, a);
  const Element ones_5 = append(append(ones_2, 2, ones_2), 1, a);
  const Element ones_10 = append(ones_5, 5, ones_5);
  const Element ones_25 = append(append(ones_10, 10, ones_10), 5, ones_5);
  const Element ones_50 = append(ones_25, 25, ones_25);
  const Element ones_125 = append(append(ones_50, 50, ones_50), 25, ones_25);
  return append(append(append(ones_125, 125, ones_125), 2, a), 3, ones_2);
}

// A carried element is below 2p. It is p or more if adding 19 carries into bit 255.
inline Element canonical(Element a) {
  U64 carry = U64{} + 19;
  for (size_t i = 0; i < limbs; ++i) {
    carry = (a[i] + carry) >> width(i);
  }
  carry *= 19;
  for (size_t i = 0; i < limbs; ++i) {
    a[i] += carry;
    carry = trim(a, i);
  }
  return a;
}

// From 32 bytes, whose top bit is dropped. Each limb lies within four of them.
inline void read_lane(Element& a, size_t lane, ByteView bytes) {
  for (size_t i = 0; i < limbs; ++i) {
    a[i][lane] = load<uint32_t>(&bytes[first_bit(i) / 8]) >> first_bit(i) % 8 & mask(i);
  }
}

// Of a canonical element.
inline void write_lane(MutableBytes bytes, const Element& a, size_t lane) {
  std::ranges::fill(bytes, 0);
  for (size_t i = 0; i < limbs; ++i) {
    uint8_t* const place = &bytes[first_bit(i) / 8];
    store(place, static_cast<uint32_t>(load<uint32_t>(place) | a[i][lane] << first_bit(i) % 8));
  }
}

}  // namespace ringmill::kernels::field_25519
