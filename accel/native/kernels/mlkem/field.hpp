// Z_3329 on vectors, and the lossy compression of FIPS 203, section 4.2.1.
#pragma once

#include "seams/mlkem.hpp"
#include "simd/modular.hpp"

namespace ringmill::mlkem {

using Field = simd::Modular<q>;

// Takes any a; the caller keeps the low `bits` bits of round(2^bits * a / q).
template <unsigned bits>
simd::I16 compress(simd::I16 a) {
  using namespace simd;
  static_assert(bits <= 11);
  const I16 residue = Field::canonical(a);
  // The estimate is right or one too small, and the remainder tells which. Nothing divides.
  const I16 estimate = multiply_high(residue << 3, broadcast((1 << 26) / q)) >> (13 - bits);
  const I16 remainder = as<I16>((as<U16>(residue) << bits) - as<U16>(estimate) * uint16_t{q});
  return estimate - (remainder > broadcast(q / 2));
}

// round(q * b / 2^bits), in 0..q-1.
template <unsigned bits>
simd::I16 decompress(simd::I16 b) {
  const simd::I16 doubled = simd::multiply_high(b << (15 - bits), simd::broadcast(4 * q));
  return (doubled + 1) >> 1;
}

}  // namespace ringmill::mlkem
