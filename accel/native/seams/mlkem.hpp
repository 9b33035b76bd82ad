// The seam between ML-KEM and its linear algebra. The standard fixes keys in the NTT domain, so
// this seam stands above RingMultiplier: an engine with transforms of its own fills it directly.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace ringmill::mlkem {

inline constexpr size_t n = 256;
inline constexpr int16_t q = 3329;
inline constexpr size_t max_rank = 4;
inline constexpr int16_t max_noise = 3;

// Coefficients are any representatives mod q, within the bounds that each function states.
struct alignas(64) Polynomial : std::array<int16_t, n> {};
struct alignas(64) NttPolynomial : std::array<int16_t, n> {};  // in the standard's order

// Matrices are stored row by row. Inputs in the NTT domain are in 0..4095, noise is at most
// max_noise in magnitude, and outputs are at most 8q in magnitude.
class Algebra {
 public:
  // s_hat = NTT(s), t_hat = matrix * s_hat + NTT(e), for noise s and e.
  virtual void key_pair(std::span<NttPolynomial> s_hat, std::span<NttPolynomial> t_hat,
                        std::span<const NttPolynomial> matrix, std::span<const Polynomial> s,
                        std::span<const Polynomial> e) = 0;

  // out = NTT^-1(matrix * NTT(y)), for noise y.
  virtual void mask(std::span<Polynomial> out, std::span<const NttPolynomial> matrix,
                    std::span<const Polynomial> y) = 0;

  // out = NTT^-1(s_hat . NTT(u)), for u in 0..q-1.
  virtual void unmask(Polynomial& out, std::span<const NttPolynomial> s_hat,
                      std::span<const Polynomial> u) = 0;

 protected:
  ~Algebra() = default;
};

// The algebra's single passes in software, for a core that has only some of them. Inputs are in
// 0..4095 in the NTT domain, and otherwise at most q in magnitude. Outputs are at most 8q.
struct Passes {
  void (*ntt)(NttPolynomial& out, const Polynomial& f);
  void (*inverse_ntt)(Polynomial& out, const NttPolynomial& f);
  // One row of a matrix times a vector.
  void (*multiply)(std::span<NttPolynomial> out, std::span<const NttPolynomial> row,
                   std::span<const NttPolynomial> vector);
};

}  // namespace ringmill::mlkem
