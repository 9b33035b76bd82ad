#include "kernels/mlkem/ntt.hpp"
#include "schemes/mlkem/algebra.hpp"
#include "support/secret.hpp"

namespace ringmill::mlkem {
namespace {

// out = NTT^-1(matrix * NTT(vector)), for a vector with magnitudes up to q.
void transform_and_multiply(std::span<Polynomial> out, std::span<const NttPolynomial> matrix,
                            std::span<const Polynomial> vector) {
  Secret<std::array<NttPolynomial, max_rank>> transformed;
  Secret<std::array<NttPolynomial, max_rank + 1>> products;
  for (size_t i = 0; i < vector.size(); ++i) {
    ntt(transformed[i], vector[i]);
  }
  multiply({products.data(), out.size()}, matrix, {transformed.data(), vector.size()});
  for (size_t i = 0; i < out.size(); ++i) {
    inverse_ntt(out[i], products[i]);
  }
}

}  // namespace

void NttAlgebra::key_pair(std::span<NttPolynomial> s_hat, std::span<NttPolynomial> t_hat,
                          std::span<const NttPolynomial> matrix, std::span<const Polynomial> s,
                          std::span<const Polynomial> e) {
  for (size_t i = 0; i < s.size(); ++i) {
    ntt(s_hat[i], s[i]);
  }
  multiply(t_hat, matrix, s_hat);
  Secret<NttPolynomial> e_hat;
  for (size_t i = 0; i < e.size(); ++i) {
    ntt(e_hat, e[i]);
    add<NttPolynomial>(t_hat[i], e_hat);
  }
}

void NttAlgebra::mask(std::span<Polynomial> out, std::span<const NttPolynomial> matrix,
                      std::span<const Polynomial> y) {
  transform_and_multiply(out, matrix, y);
}

void NttAlgebra::unmask(Polynomial& out, std::span<const NttPolynomial> s_hat,
                        std::span<const Polynomial> u) {
  transform_and_multiply({&out, 1}, s_hat, u);
}

}  // namespace ringmill::mlkem
