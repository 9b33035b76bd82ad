// Two ways to fill ML-KEM's seam on the host.
#pragma once

#include "seams/kem.hpp"
#include "seams/mlkem.hpp"

namespace ringmill::mlkem {

// In software, in the NTT domain.
class NttAlgebra final : public Algebra {
 public:
  void key_pair(std::span<NttPolynomial> s_hat, std::span<NttPolynomial> t_hat,
                std::span<const NttPolynomial> matrix, std::span<const Polynomial> s,
                std::span<const Polynomial> e) override;
  void mask(std::span<Polynomial> out, std::span<const NttPolynomial> matrix,
            std::span<const Polynomial> y) override;
  void unmask(Polynomial& out, std::span<const NttPolynomial> s_hat,
              std::span<const Polynomial> u) override;
};

// On a multiplier that knows no NTT. The host takes the matrix and the keys out of that domain,
// and puts new keys into it; every product is the multiplier's.
class MultiplierAlgebra final : public Algebra {
 public:
  explicit MultiplierAlgebra(Offload offload) : offload_(offload) {}

  void key_pair(std::span<NttPolynomial> s_hat, std::span<NttPolynomial> t_hat,
                std::span<const NttPolynomial> matrix, std::span<const Polynomial> s,
                std::span<const Polynomial> e) override;
  void mask(std::span<Polynomial> out, std::span<const NttPolynomial> matrix,
            std::span<const Polynomial> y) override;
  void unmask(Polynomial& out, std::span<const NttPolynomial> s_hat,
              std::span<const Polynomial> u) override;

 private:
  void multiply(std::span<Polynomial> out, std::span<const Polynomial> matrix,
                SmallPolynomials vector);

  Offload offload_;
};

// The algebra that an offload calls for.
class ChosenAlgebra {
 public:
  explicit ChosenAlgebra(Offload offload) : offload_(offload), on_multiplier_(offload) {}

  Algebra* operator->() {
    if (offload_.mlkem) {
      return offload_.mlkem;
    }
    return offload_.multiplier ? static_cast<Algebra*>(&on_multiplier_) : &software_;
  }

 private:
  Offload offload_;
  NttAlgebra software_;
  MultiplierAlgebra on_multiplier_;
};

// f += g. The caller keeps the sum within 16 bits.
template <class Element>
void add(Element& f, const Element& g) {
  for (size_t i = 0; i < n; ++i) {
    f[i] = static_cast<int16_t>(f[i] + g[i]);
  }
}

}  // namespace ringmill::mlkem
