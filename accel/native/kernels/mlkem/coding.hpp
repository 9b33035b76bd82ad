// ML-KEM's polynomials to and from bytes (FIPS 203, sections 4.2.1 and 4.2.2).
#pragma once

#include "hash/keccak.hpp"
#include "kernels/mlkem/field.hpp"
#include "kernels/sampling.hpp"

namespace ringmill::mlkem {

constexpr size_t packed_size(size_t bits) { return n * bits / 8; }

// Takes any coefficients.
inline void encode(MutableBytes out, const NttPolynomial& f) {
  kernels::Packing<12>::pack(out, f, [](simd::I16 a) { return Field::canonical(a); });
}

// Gives coefficients in 0..4095.
inline void decode(NttPolynomial& f, ByteView in) { kernels::Packing<12>::unpack(f, in); }

// For public keys only: the answer is not hidden.
inline bool is_reduced(const NttPolynomial& f) {
  int16_t largest = 0;
  for (const int16_t coefficient : f) {
    largest = std::max(largest, coefficient);
  }
  return largest < q;
}

// Takes any coefficients.
template <unsigned bits>
void compress_and_encode(MutableBytes out, const Polynomial& f) {
  kernels::Packing<bits>::pack(out, f, [](simd::I16 a) { return compress<bits>(a); });
}

// Gives coefficients in 0..q-1.
template <unsigned bits>
void decode_and_decompress(Polynomial& f, ByteView in) {
  kernels::Packing<bits>::unpack(f, in, [](simd::I16 b) { return decompress<bits>(b); });
}

// The start of a matrix entry's SHAKE128 stream. Three blocks are enough 99 times in 100.
using UniformBytes = Bytes<3 * keccak::shake128.rate>;

// SampleNTT on that stream, which is read further if it has to be.
void sample_uniform(NttPolynomial& f, const UniformBytes& stream, ByteView rho, ByteView position);

}  // namespace ringmill::mlkem
