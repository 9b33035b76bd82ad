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
    Digits quotients;
    for (size_t j = 0; j < set.ternary_size(); ++j) {
      uint16_t rest = in[j];
      for (size_t i = 0; i < 5; ++i) {
        quotients[5 * j + i] = static_cast<int16_t>(rest);
        rest = static_cast<uint16_t>(rest * 171) >> 9;  // a third, for any byte
      }
    }
    Polynomial a;
    std::copy_n(quotients.begin(), n - 1, a.coefficients().begin());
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
};

}  // namespace ringmill::ntru
