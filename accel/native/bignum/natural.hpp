// Natural numbers as 64-bit limbs, least significant first. Lengths are public; values are not.
#pragma once

#include <cstdint>
#include <span>

#include "support/bytes.hpp"
#include "support/constant_time.hpp"
#include "support/phases.hpp"
#include "support/secret.hpp"

namespace ringmill::bignum {

using Limb = uint64_t;
using Natural = SecretVector<Limb>;
using NaturalView = std::span<const Limb>;

constexpr size_t limb_bits = 64;

using Wide = unsigned __int128;
using MutableNatural = std::span<Limb>;

constexpr Wide join_limbs(Limb high, Limb low) { return Wide{high} << limb_bits | low; }
constexpr Limb high_limb(Wide value) { return value >> limb_bits; }

inline Limb bit(NaturalView value, size_t index) {
  return value[index / limb_bits] >> index % limb_bits & 1;
}

// Both work on the low term.size() limbs of `sum`, and return the carry or borrow.
inline Limb add_multiple(MutableNatural sum, NaturalView term, Limb factor) {
  Limb carry = 0;
  for (size_t i = 0; i < term.size(); ++i) {
    const Wide column = Wide{term[i]} * factor + sum[i] + carry;
    sum[i] = column;
    carry = high_limb(column);
  }
  return carry;
}

// s - t is the complement of (the complement of s) + t.
inline Limb subtract_multiple(MutableNatural sum, NaturalView term, Limb factor) {
  Limb borrow = 0;
  for (size_t i = 0; i < term.size(); ++i) {
    const Wide column = Wide{term[i]} * factor + ~sum[i] + borrow;
    sum[i] = ~column;
    borrow = high_limb(column);
  }
  return borrow;
}

// Reads every entry, so that no address shows the index. They all have one length.
inline Natural select_entry(std::span<const Natural> table, size_t index) {
  Natural chosen(table.front().size());
  for (size_t entry = 0; entry < table.size(); ++entry) {
    const Limb mask = -Limb{is_zero(entry ^ index) & 1};
    for (size_t i = 0; i < chosen.size(); ++i) {
      chosen[i] |= table[entry][i] & mask;
    }
  }
  return chosen;
}

// Fermat's exponent for an inverse, from the size of a field.
inline Natural minus_two(NaturalView value) {
  Natural difference(value.begin(), value.end()), one(value.size());
  one.front() = 1;
  subtract_multiple(difference, one, 2);
  return difference;
}

inline Natural from_little_endian(ByteView bytes) {
  const PhaseMark mark(Phase::packing);
  Natural value(ceil_div(bytes.size(), sizeof(Limb)));
  std::ranges::copy(bytes, reinterpret_cast<uint8_t*>(value.data()));
  return value;
}

inline Natural from_big_endian(ByteView bytes) {
  return from_little_endian(SecretVector<uint8_t>(bytes.rbegin(), bytes.rend()));
}

// Writes the value's low out.size() bytes, which its limbs must cover.
inline void to_big_endian(MutableBytes out, NaturalView value) {
  const PhaseMark mark(Phase::packing);
  std::ranges::copy(bytes_of(value).first(out.size()), out.rbegin());
}

inline Natural power_of_two(size_t exponent) {
  Natural value(exponent / limb_bits + 1);
  value.back() = Limb{1} << exponent % limb_bits;
  return value;
}

}  // namespace ringmill::bignum
