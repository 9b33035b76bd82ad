// ML-KEM's number-theoretic transform, and products in its domain (FIPS 203, section 4.3).
#pragma once

#include "seams/mlkem.hpp"

namespace ringmill::mlkem {

// Takes magnitudes up to q, and gives up to 6.25 q.
void ntt(NttPolynomial& out, const Polynomial& in);

// Takes magnitudes up to 4095, and gives up to 0.75 q.
void inverse_ntt(Polynomial& out, const NttPolynomial& in);

// out = matrix * vector, with at most max_rank columns. The matrix is in 0..4095 and the vector
// is anything; gives magnitudes up to q.
void multiply(std::span<NttPolynomial> out, std::span<const NttPolynomial> matrix,
              std::span<const NttPolynomial> vector);

}  // namespace ringmill::mlkem
