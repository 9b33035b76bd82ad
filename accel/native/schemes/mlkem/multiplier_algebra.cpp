#include "kernels/mlkem/field.hpp"
#include "kernels/mlkem/ntt.hpp"
#include "schemes/mlkem/algebra.hpp"
#include "schemes/products.hpp"

namespace ringmill::mlkem {
namespace {

constexpr Ring ring{Ring::Shape::negacyclic, n, q};

template <auto reduce>
void reduce_each(Polynomial& f) {
  for (size_t i = 0; i < n; i += simd::lanes) {
    store(&f[i], reduce(load<simd::I16>(&f[i])));
  }
}

template <auto reduce>
SecretVector<Polynomial> untransform(std::span<const NttPolynomial> transformed) {
  SecretVector<Polynomial> polynomials(transformed.size());
  for (size_t i = 0; i < transformed.size(); ++i) {
    inverse_ntt(polynomials[i], transformed[i]);
    reduce_each<reduce>(polynomials[i]);
  }
  return polynomials;
}

SecretVector<int16_t> end_to_end(std::span<const Polynomial> polynomials) {
  SecretVector<int16_t> coefficients(polynomials.size() * n);
  std::memcpy(coefficients.data(), polynomials.data(), polynomials.size_bytes());
  return coefficients;
}

}  // namespace

void MultiplierAlgebra::key_pair(std::span<NttPolynomial> s_hat, std::span<NttPolynomial> t_hat,
                                 std::span<const NttPolynomial> matrix,
                                 std::span<const Polynomial> s, std::span<const Polynomial> e) {
  SecretVector<Polynomial> t(s.size());
  mask(t, matrix, s);
  for (size_t i = 0; i < s.size(); ++i) {
    add(t[i], e[i]);
    reduce_each<Field::centre>(t[i]);
    ntt(t_hat[i], t[i]);
    ntt(s_hat[i], s[i]);
  }
}

void MultiplierAlgebra::mask(std::span<Polynomial> out, std::span<const NttPolynomial> matrix,
                             std::span<const Polynomial> y) {
  multiply(out, untransform<Field::canonical>(matrix), {end_to_end(y), max_noise});
}

void MultiplierAlgebra::unmask(Polynomial& out, std::span<const NttPolynomial> s_hat,
                               std::span<const Polynomial> u) {
  const SecretVector<int16_t> s = end_to_end(untransform<Field::centre>(s_hat));
  multiply({&out, 1}, u, stored_secret(s, max_noise, q));
}

void MultiplierAlgebra::multiply(std::span<Polynomial> out, std::span<const Polynomial> matrix,
                                 SmallPolynomials vector) {
  SecretVector<int16_t> products(out.size() * n);
  ringmill::multiply(offload_, ring, end_to_end(matrix), vector, products);
  for (size_t i = 0; i < out.size(); ++i) {
    std::copy_n(&products[i * n], n, out[i].begin());
  }
}

}  // namespace ringmill::mlkem
