#include "kernels/mlkem/field.hpp"
#include "kernels/mlkem/ntt.hpp"
#include "schemes/mlkem/algebra.hpp"
#include "support/constant_time.hpp"
#include "support/error.hpp"
#include "support/secret.hpp"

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

template <class Coefficient>
SecretVector<Coefficient> end_to_end(std::span<const Polynomial> polynomials) {
  SecretVector<Coefficient> coefficients(polynomials.size() * n);
  std::memcpy(coefficients.data(), polynomials.data(), polynomials.size_bytes());
  return coefficients;
}

Mask is_noise(std::span<const Polynomial> polynomials) {
  uint32_t out_of_range = 0;
  for (const Polynomial& f : polynomials) {
    for (const int32_t coefficient : f) {
      out_of_range |= static_cast<uint32_t>((max_noise - coefficient) | (max_noise + coefficient));
    }
  }
  return is_zero(out_of_range >> 31);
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
  multiply(out, untransform<Field::canonical>(matrix), y);
}

void MultiplierAlgebra::unmask(Polynomial& out, std::span<const NttPolynomial> s_hat,
                               std::span<const Polynomial> u) {
  const SecretVector<Polynomial> s = untransform<Field::centre>(s_hat);
  // True of every generated key, so it tells nothing about one.
  if (!declassify(is_noise(s))) {
    throw unsupported("private_key",
                      "this core multiplies by small polynomials, and private_key's secret is not "
                      "small, so the key is probably damaged; the engine software takes any key");
  }
  multiply({&out, 1}, u, s);
}

void MultiplierAlgebra::multiply(std::span<Polynomial> out, std::span<const Polynomial> matrix,
                                 std::span<const Polynomial> noise) {
  SecretVector<uint16_t> products(out.size() * n);
  multiplier_->multiply(ring, end_to_end<uint16_t>(matrix), {end_to_end<int16_t>(noise), max_noise},
                        products);
  for (size_t i = 0; i < out.size(); ++i) {
    std::copy_n(&products[i * n], n, out[i].begin());
  }
}

}  // namespace ringmill::mlkem
