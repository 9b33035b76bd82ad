// The seam between a lattice scheme and whatever multiplies its polynomials.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace ringmill {

// Z_q[x] modulo a polynomial of degree n.
struct Ring {
  enum class Shape {
    cyclic,      // x^n - 1
    negacyclic,  // x^n + 1
    ntru_prime,  // x^n - x - 1
  };

  Shape shape;
  size_t n;
  uint32_t q;  // 2..65536

  friend constexpr bool operator==(const Ring&, const Ring&) = default;
};

// Polynomials laid end to end: n coefficients each, constant term first.
using Residues = std::span<const uint16_t>;  // each in 0..q-1
using MutableResidues = std::span<uint16_t>;

// Polynomials with signed coefficients, and a public bound on their magnitude.
struct SmallPolynomials {
  std::span<const int16_t> coefficients;
  uint32_t bound;
};

class RingMultiplier {
 public:
  virtual ~RingMultiplier() = default;

  // out[i] = sum over j of matrix[i][j] * vector[j], with the matrix stored row by row. Its shape
  // follows from the lengths; a single product is the 1 x 1 case. Time and cycles depend only on
  // the ring, the shape and the bound.
  virtual void multiply(const Ring& ring, Residues matrix, SmallPolynomials vector,
                        MutableResidues out) = 0;
};

}  // namespace ringmill
