// Single products, and ML-KEM's algebra, on any core that speaks the NTT command set. Every
// transform and every product is the core's.
#pragma once

#include "drivers/ntt_core.hpp"
#include "seams/mlkem.hpp"

namespace ringmill::drivers {

class NttDriver final : public RingMultiplier, public mlkem::Algebra {
 public:
  explicit NttDriver(sim::Port& core) : core_(core) {}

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
  using Slot = NttCore::Slot;

  void twist(Slot b);
  void multiply_pairs(Slot to, Slot a, Slot b, bool accumulate);
  void transform_vector(std::span<const mlkem::Polynomial> vector);
  void multiply_row(std::span<const mlkem::NttPolynomial> row, bool accumulate);

  NttCore core_;
};

}  // namespace ringmill::drivers
