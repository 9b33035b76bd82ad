// Inversion modulo a prime and a monic polynomial of degree d, by 2d - 1 division steps
// (Bernstein and Yang, "Fast constant-time gcd computation and modular inversion", section 6).
//
// f and g start as the modulus and the operand, both reversed. Each step cancels g's constant term
// against f's and divides g by x; f becomes the old g if that was the shorter. v and r follow
// along. The decisions are masks in vectors, so nothing can branch on them.
#pragma once

#include "kernels/bit_planes.hpp"
#include "kernels/polynomial.hpp"
#include "simd/modular.hpp"

namespace ringmill::kernels {

template <size_t n>
struct Inverse {
  Polynomial<n> value;
  Mask exists;
};

// Keeps the difference between the degrees of f and g.
template <class Vector>
class StepCounter {
 public:
  // All ones if this step replaces f.
  Vector step(Vector g0_is_nonzero) {
    const Vector replace = (delta_ > 0) & g0_is_nonzero;
    delta_ = (delta_ ^ replace) - replace + 1;
    return replace;
  }

  // After the last step: whether the gcd is a constant.
  Mask coprime() const { return is_zero(static_cast<uint32_t>(delta_[0])); }

 private:
  Vector delta_ = Vector{} + 1;
};

// The first `count` coefficients in the opposite order, in a polynomial of any length.
template <size_t length, size_t n>
Polynomial<length> reversed(const Polynomial<n>& a, size_t count) {
  Polynomial<length> result;
  std::ranges::reverse_copy(a.coefficients().first(count), result.coefficients().begin());
  return result;
}

// Mod 2 or 3, as `Digits` is Bits or Trits. All coefficients are -1, 0 or 1.
template <class Digits, size_t n, size_t terms>
Inverse<n> invert_small(const Polynomial<n>& a, const Polynomial<terms>& modulus) {
  constexpr size_t degree = terms - 1;
  using Planes = BitPlanes<Digits, terms>;
  Planes f(reversed<terms>(modulus, terms));
  Planes g(reversed<terms>(a, degree));
  Planes v;
  Planes r = Planes::one();

  StepCounter<simd::I32> counter;
  for (size_t step = 0; step < 2 * degree - 1; ++step) {
    const Digits g0 = g.constant_term();
    const Digits factor = -(g0 * f.constant_term());  // f0 is its own inverse
    const simd::I32 replace = counter.step(g0.nonzero());
    v.multiply_by_x();
    eliminate(f, g, factor, replace);
    eliminate(v, r, factor, replace);
    g.divide_by_x();
  }
  return {reversed<n>((v * f.constant_term()).polynomial(), degree), counter.coprime()};
}

// Mod an odd prime q below 2^13, where the ring is a field. Takes and gives magnitudes up to q.
template <int32_t q, size_t n>
Polynomial<n> invert(const Polynomial<n>& a, const Polynomial<n + 1>& modulus) {
  static_assert(q < 1 << 13);
  using Field = simd::Modular<q>;
  using simd::I16;
  using simd::lanes;
  constexpr size_t steps = 2 * n - 1;

  // Dividing g by x, and multiplying v by it, slide a window along a longer array.
  constexpr size_t room = n + 1 + lanes;
  auto f = reversed<room>(modulus, n + 1);
  auto g_track = reversed<steps + room>(a, n);
  Polynomial<steps + room> v_track;
  Polynomial<room> r;
  r[0] = 1;

  StepCounter<I16> counter;
  for (size_t step = 0; step < steps; ++step) {
    int16_t* const g = &g_track[step];
    int16_t* const v = &v_track[steps - 1 - step];
    const I16 g0 = Field::centre(simd::broadcast(g[0]));
    const auto by_g0 = Field::over_r(g0);
    const auto by_f0 = Field::over_r(Field::centre(simd::broadcast(f[0])));
    const I16 replace = counter.step(g0 != 0);
    // g and r gain the same factor, which cancels in the end. Magnitudes stay below 5q/4.
    const auto eliminate = [&](int16_t* pivot, int16_t* row, size_t count) {
      for (size_t i = 0; i < count; i += lanes) {
        const I16 old_pivot = load<I16>(pivot + i);
        const I16 old_row = load<I16>(row + i);
        store(pivot + i, simd::choose(replace, old_row, old_pivot));
        store(row + i, Field::multiply(old_row, by_f0) - Field::multiply(old_pivot, by_g0));
      }
    };
    eliminate(&f[0], g, std::min(n + 1, steps - step));  // later terms cannot reach the front
    eliminate(v, &r[0], std::min(n, step + 1));
  }

  const auto by_inverse = Field::secret_inverse(simd::broadcast(f[0]));
  return each([&](I16 c) { return Field::multiply(c, by_inverse); }, reversed<n>(v_track, n));
}

}  // namespace ringmill::kernels
