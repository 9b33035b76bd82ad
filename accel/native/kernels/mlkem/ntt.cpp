#include "kernels/mlkem/ntt.hpp"

#include "kernels/ntt.hpp"

namespace ringmill::mlkem {
namespace {

using simd::I16;
using simd::lanes;
using Transform = kernels::Ntt<q, n, 17>;

template <size_t columns>
void multiply_columns(std::span<NttPolynomial> out, std::span<const NttPolynomial> matrix,
                      std::span<const NttPolynomial> vector) {
  for (size_t i = 0; i < Transform::vectors; ++i) {
    std::array<Transform::Multiplier, columns> multipliers;
    for (size_t column = 0; column < columns; ++column) {
      multipliers[column] = Transform::prepare(load<I16>(&vector[column][i * lanes]), i);
    }
    for (size_t row = 0; row < out.size(); ++row) {
      Transform::Sum sum;  // at most 4 * 4095 * 3q/2, which is below R q/2
      for (size_t column = 0; column < columns; ++column) {
        sum.add(load<I16>(&matrix[row * columns + column][i * lanes]), multipliers[column]);
      }
      store(&out[row][i * lanes], sum.reduce());
    }
  }
}

}  // namespace

[[gnu::flatten]] void ntt(NttPolynomial& out, const Polynomial& in) {
  auto f = load<Transform::Block>(&in);
  Transform::forward<q>(f);
  store(&out, f);
}

[[gnu::flatten]] void inverse_ntt(Polynomial& out, const NttPolynomial& in) {
  static constexpr Transform::Factors scales = Transform::factors(Transform::scale);
  auto f = load<Transform::Block>(&in);
  Transform::inverse<4095>(f, scales);
  store(&out, f);
}

void multiply(std::span<NttPolynomial> out, std::span<const NttPolynomial> matrix,
              std::span<const NttPolynomial> vector) {
  constexpr std::array by_columns = {multiply_columns<2>, multiply_columns<3>, multiply_columns<4>};
  by_columns.at(vector.size() - 2)(out, matrix, vector);
}

}  // namespace ringmill::mlkem
