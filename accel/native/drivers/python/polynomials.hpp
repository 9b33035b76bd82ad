// Polynomials on a driver's `ntt`, `inverse_ntt`, `multiply_ntts`, `multiply_matrix` and
// `multiply_polynomials`.
#pragma once

#include "drivers/python/methods.hpp"
#include "seams/kem.hpp"

namespace ringmill::drivers::python {

// Each transform and each product is done once, as FIPS 203 has them. Sums are the host's, and so
// is any of the three passes that the driver lacks.
class PolynomialMethods final : public RingMultiplier, public mlkem::Algebra {
 public:
  PolynomialMethods(Methods methods, const mlkem::Passes& software)
      : methods_(methods), software_(software) {}

  // The seams that the driver's methods fill.
  Offload offload();

  void multiply(const Ring& ring, Residues matrix, SmallPolynomials vector,
                MutableResidues out) override;

  void key_pair(std::span<mlkem::NttPolynomial> s_hat, std::span<mlkem::NttPolynomial> t_hat,
                std::span<const mlkem::NttPolynomial> matrix, std::span<const mlkem::Polynomial> s,
                std::span<const mlkem::Polynomial> e) override;
  void mask(std::span<mlkem::Polynomial> out, std::span<const mlkem::NttPolynomial> matrix,
            std::span<const mlkem::Polynomial> y) override;
  void unmask(mlkem::Polynomial& out, std::span<const mlkem::NttPolynomial> s_hat,
              std::span<const mlkem::Polynomial> u) override;

 private:
  void multiply_one(const Ring& ring, Residues a, SmallPolynomials b, std::span<int32_t> out);
  // These three give coefficients in 0..q-1.
  void ntt(mlkem::NttPolynomial& out, const mlkem::Polynomial& f);
  void inverse_ntt(mlkem::Polynomial& out, const mlkem::NttPolynomial& f);
  void add_products(mlkem::NttPolynomial& sum, std::span<const mlkem::NttPolynomial> row,
                    std::span<const mlkem::NttPolynomial> vector);

  Methods methods_;
  const mlkem::Passes& software_;
};

}  // namespace ringmill::drivers::python
