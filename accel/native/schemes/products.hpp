// How schemes reach the ring seam.
#pragma once

#include "kernels/multiplier.hpp"
#include "kernels/polynomial.hpp"
#include "seams/kem.hpp"

namespace ringmill {

// The offload's multiplier, or else the software one. Residues are held as int16_t, like every
// other coefficient; no scheme's q is large enough for that to matter.
inline void multiply(Offload offload, const Ring& ring, std::span<const int16_t> matrix,
                     SmallPolynomials vector, std::span<int16_t> out) {
  RingMultiplier& multiplier =
      offload.multiplier ? *offload.multiplier : kernels::software_multiplier();
  multiplier.multiply(ring, {reinterpret_cast<const uint16_t*>(matrix.data()), matrix.size()},
                      vector, {reinterpret_cast<uint16_t*>(out.data()), out.size()});
}

// Single products modulo one polynomial, under any q.
template <Ring::Shape shape, size_t n>
class Products {
  using Polynomial = kernels::Polynomial<n>;

 public:
  explicit Products(Offload offload) : offload_(offload) {}

  // `residues` and the result are in 0..q-1. The magnitudes in `small` are at most `bound`.
  Polynomial operator()(uint32_t q, const Polynomial& residues, const Polynomial& small,
                        uint32_t bound = 1) const {
    Polynomial product;
    multiply(offload_, {shape, n, q}, residues.coefficients(), {small.coefficients(), bound},
             product.coefficients());
    return product;
  }

 private:
  Offload offload_;
};

// A private key's bytes can hold any centred residues. They get `bound` if they keep to it, and
// otherwise q/2, so that every engine multiplies a damaged key exactly.
inline SmallPolynomials stored_secret(std::span<const int16_t> secret, int16_t bound, uint32_t q) {
  uint16_t excess = 0;
  for (const int16_t coefficient : secret) {
    excess |= static_cast<uint16_t>((bound - coefficient) | (bound + coefficient));
  }
  // True of every generated key, so it tells nothing about one.
  const bool is_small = declassify(is_zero(excess >> 15));
  return {secret, is_small ? bound : q / 2};
}

}  // namespace ringmill
