// NTRU's ternary polynomials from random bytes. Coefficient n - 1 is always zero.
#pragma once

#include "kernels/polynomial.hpp"
#include "kernels/sorting.hpp"
#include "seams/ntru.hpp"
#include "simd/modular.hpp"
#include "support/phases.hpp"

namespace ringmill::ntru {

template <Parameters set>
class Sampling {
  static constexpr size_t n = set.n;
  using Polynomial = kernels::Polynomial<n>;
  using I16 = simd::I16;

 public:
  // A byte mod 3 for each coefficient.
  static Polynomial independent(ByteView random) {
    const PhaseMark mark(Phase::sampling);
    Polynomial a;
    std::copy_n(random.begin(), n - 1, a.coefficients().begin());
    return kernels::each(simd::centre_mod_3, a);
  }

  // The same, with the even terms negated if neighbours' products would sum below zero.
  static Polynomial correlated(ByteView random) {
    const PhaseMark mark(Phase::sampling);
    const Polynomial a = independent(random);
    int16_t correlation = 0;
    for (size_t i = 0; i < n - 1; ++i) {
      correlation = static_cast<int16_t>(correlation + a[i] * a[i + 1]);
    }
    constexpr I16 even = simd::generate<I16>([](size_t lane) { return lane % 2 ? 0 : -1; });
    const I16 negate = simd::broadcast(correlation) >> 15 & even;
    return kernels::each([&](I16 c) { return (c ^ negate) - negate; }, a);
  }

  // As many ones as minus ones, shuffled by sorting on 30 random bits each.
  static Polynomial fixed_weight(ByteView random) {
    const PhaseMark mark(Phase::sampling);
    Secret<std::array<int32_t, n - 1>> words;
    unpack_sorting_keys(words, set, random);
    kernels::sort(words);

    Polynomial a;
    for (size_t i = 0; i < n - 1; ++i) {
      a[i] = static_cast<int16_t>((words[i] & 1) - (words[i] >> 1 & 1));
    }
    return a;
  }
};

}  // namespace ringmill::ntru
