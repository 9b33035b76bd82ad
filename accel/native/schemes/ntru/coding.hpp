// NTRU's polynomials to and from bytes. Coefficient n - 1 is never written.
#pragma once

#include "kernels/packing.hpp"
#include "kernels/polynomial.hpp"
#include "seams/ntru.hpp"
#include "simd/modular.hpp"
#include "support/phases.hpp"

namespace ringmill::ntru {

template <Parameters set>
class Coding {
  static constexpr size_t n = set.n;
  using Polynomial = kernels::Polynomial<n>;
  using Wide = kernels::Packing<set.q_bits>;
  using Digits = Secret<std::array<int16_t, 5 * set.ternary_size()>>;

 public:
  // Five coefficients, each -1, 0 or 1, to a byte.
  static void encode_ternary(MutableBytes out, const Polynomial& a) {
    const PhaseMark mark(Phase::packing);
    Digits digits;
    digits.fill(0);
    for (size_t i = 0; i < n - 1; ++i) {
      digits[i] = static_cast<int16_t>(a[i] + (a[i] >> 15 & 3));
    }
    for (size_t j = 0; j < set.ternary_size(); ++j) {
      const int16_t* five = &digits[5 * j];
      out[j] =
          static_cast<uint8_t>(five[0] + 3 * five[1] + 9 * five[2] + 27 * five[3] + 81 * five[4]);
    }
  }

  // Any bytes give a ternary polynomial.
  static Polynomial decode_ternary(ByteView in) {
    const PhaseMark mark(Phase::packing);
    constexpr size_t lanes = simd::lanes;
    constexpr size_t groups = ceil_div(set.ternary_size(), lanes);
    kernels::Polynomial<groups * lanes> bytes;
    std::ranges::copy(in, bytes.coefficients().begin());
    kernels::Polynomial<5 * groups * lanes> quotients;
    for (size_t i = 0; i < groups; ++i) {
      [&]<size_t... part>(std::index_sequence<part...>) {
        (quotients.set_vector(5 * i + part, divide_by_powers<part>(bytes.vector(i))), ...);
      }(std::make_index_sequence<5>());
    }
    Polynomial a;
    std::copy_n(&quotients[0], n - 1, a.coefficients().begin());
    return kernels::each(simd::centre_mod_3, a);
  }

  // Takes any representatives mod q.
  static void encode_wide(MutableBytes out, Polynomial a) {
    a[n - 1] = 0;
    Wide::pack(out, a.padded());
  }

  // Coefficient n - 1 is zero.
  static Polynomial decode_wide(ByteView in) {
    Polynomial a;
    Wide::unpack(a.padded(), in);
    a[n - 1] = 0;
    a.clear_padding();
    return a;
  }

  // Public keys and ciphertexts are multiples of x - 1, which tells their last coefficient.
  static Polynomial decode_sum_zero(ByteView in) {
    Polynomial a = decode_wide(in);
    a[n - 1] = static_cast<int16_t>(-kernels::sum(a) & (set.q() - 1));
    return a;
  }

  static Mask spare_bits_are_zero(ByteView wide) {
    constexpr size_t spare_bits = 8 * set.wide_size() - (n - 1) * set.q_bits;
    return is_zero(wide.back() >> (8 - spare_bits));
  }

 private:
  // Each byte, divided by 1, 3, 9, 27 and 81, makes five vectors. This is one of them. The
  // reciprocals have 14 bits, which is exact for any byte.
  template <size_t part>
  static simd::I16 divide_by_powers(simd::I16 bytes) {
    constexpr size_t first = part * simd::lanes;
    constexpr auto reciprocals = simd::generate<simd::I16>([](size_t lane) {
      return ceil_div(1 << 14, std::array<size_t, 5>{1, 3, 9, 27, 81}[(first + lane) % 5]);
    });
    const auto spread = simd::shuffle<[](size_t lane) { return (first + lane) / 5; }>(bytes, bytes);
    return simd::multiply_high(4 * spread, reciprocals);
  }
};

}  // namespace ringmill::ntru
