// Natural numbers as 64-bit limbs, least significant first. Lengths are public; values are not.
#pragma once

#include <cstdint>
#include <span>

#include "support/bytes.hpp"
#include "support/secret.hpp"

namespace ringmill::bignum {

using Limb = uint64_t;
using Natural = SecretVector<Limb>;
using NaturalView = std::span<const Limb>;

constexpr size_t limb_bits = 64;

inline Natural from_little_endian(ByteView bytes) {
  Natural value(ceil_div(bytes.size(), sizeof(Limb)));
  std::ranges::copy(bytes, reinterpret_cast<uint8_t*>(value.data()));
  return value;
}

// Writes the value's low out.size() bytes, which its limbs must cover.
inline void to_big_endian(MutableBytes out, NaturalView value) {
  std::copy_n(reinterpret_cast<const uint8_t*>(value.data()), out.size(), out.rbegin());
}

inline Natural power_of_two(size_t exponent) {
  Natural value(exponent / limb_bits + 1);
  value.back() = Limb{1} << exponent % limb_bits;
  return value;
}

}  // namespace ringmill::bignum
