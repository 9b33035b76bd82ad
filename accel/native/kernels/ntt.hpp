// The number-theoretic transform of Z_q[x]/(x^n + 1), down to n/2 pieces modulo x^2 - gamma.
// With q = 3329, n = 256 and root = 17 it is that of FIPS 203, section 4.3, order included.
#pragma once

#include "simd/modular.hpp"

namespace ringmill::kernels {

// `root` has order n. Each `bound` is the largest magnitude that comes in. The layers carry it
// along at compile time, and reduce only where a sum could leave 16 bits.
template <int32_t q, size_t n, int32_t root>
class Ntt {
  using I16 = simd::I16;
  using I32 = simd::I32;
  using Field = simd::Modular<q>;
  using Factor = typename Field::Factor;
  static constexpr size_t lanes = simd::lanes;
  static_assert(Field::power(root, n / 2) == -1);

 public:
  static constexpr size_t vectors = n / lanes;
  using Block = std::array<I16, vectors>;
  using Factors = std::array<Factor, vectors>;

  // value(i) for each coefficient i of a block.
  template <class Function>
  static constexpr Factors factors(Function value) {
    Factors table{};
    for (size_t i = 0; i < vectors; ++i) {
      table[i] = Field::factors([&](size_t lane) { return value(i * lanes + lane); });
    }
    return table;
  }

  // Gives magnitudes up to bound + 3q/4 for each layer, within 16 bits.
  template <int32_t bound>
  static void forward(Block& f) {
    forward_layers<n / 2, bound>(f);
  }

  // The factor that coefficient i lacks after the inverse's layers.
  static constexpr int32_t scale(size_t i) {
    return powers[(n - i / 2) % n] * Field::inverse(n / 2);
  }

  // `scales` holds scale(i), times whatever else the caller wants coefficient i multiplied by.
  // Gives magnitudes up to 3q/4.
  template <int32_t bound>
  static void inverse(Block& f, const Factors& scales) {
    static_assert(2 * bound <= INT16_MAX);
    for_each_pair<2>(f, [](I16& a, I16& b, size_t) {
      on_lane_pairs<simd::deinterleave<I32>>(a, b);
      const I16 difference = a - b;  // the first layer's factors are all 1
      a += b;
      b = difference;
      transpose_if_within_vector<2>(a, b);
    });
    inverse_layers<4, 2 * bound>(f);
    for (size_t i = 0; i < vectors; ++i) {
      f[i] = Field::multiply(f[i], scales[i]);
    }
  }

  // (a + bx)(c + dx) mod (x^2 - gamma) is (a, b).(c, d gamma) + (a, b).(d, c) x: two dot products.
  // One side is prepared, with the R that the reduction takes away. Magnitudes are up to 3q/4.
  struct Multiplier {
    I16 for_constant;
    I16 for_linear;
  };

  // For the vector at `position` of a transformed block.
  static Multiplier prepare(I16 pairs, size_t position) {
    constexpr Factor r = Field::factor(Field::r);
    return {Field::multiply(pairs, one_and_gamma[position]),
            simd::swap_neighbours(Field::multiply(pairs, r))};
  }

  // A sum of products. Each moves it by up to 3q/2 times the magnitude of `pairs`.
  class Sum {
   public:
    void add(I16 pairs, const Multiplier& multiplier) {
      constant_ += simd::multiply_pairs(pairs, multiplier.for_constant);
      linear_ += simd::multiply_pairs(pairs, multiplier.for_linear);
    }

    // The magnitude is at most q/2 + |sum| / R.
    I16 reduce() const {
      return Field::montgomery_reduce(simd::low_halves(constant_, linear_),
                                      simd::high_halves(constant_, linear_));
    }

   private:
    I32 constant_{};
    I32 linear_{};
  };

 private:
  static constexpr auto powers = [] {
    std::array<int16_t, n> table{1};
    for (size_t i = 1; i < n; ++i) {
      table[i] = Field::centred(table[i - 1] * root);
    }
    return table;
  }();

  // root^rev(c): the factor of block c of the forward transform, counting on across the layers.
  static constexpr int32_t zeta(size_t c) {
    size_t reversed = 0;
    for (size_t bit = 1; bit < n / 2; bit *= 2) {
      reversed = 2 * reversed + (c & bit ? 1 : 0);
    }
    return powers[reversed];
  }

  static constexpr Factors one_and_gamma = factors([](size_t i) {
    const int32_t gamma = (i / 2 % 2 ? -1 : 1) * zeta(n / 4 + i / 4);
    return Field::r * (i % 2 ? gamma : 1);
  });

  // A layer's butterflies join coefficients `distance` apart, and are counted in the order of
  // their first coefficients. Both directions use Cooley and Tukey's butterfly, under which
  // magnitudes grow by a constant and not twofold; the inverse is then a cyclic transform.
  template <size_t distance, bool is_inverse>
  static constexpr auto twiddles = [] {
    constexpr size_t blocks = n / 2 / distance;
    std::array<Factor, vectors / 2> table{};
    for (size_t i = 0; i < table.size(); ++i) {
      table[i] = Field::factors([=](size_t lane) -> int32_t {
        const size_t butterfly = i * lanes + lane;
        return is_inverse ? powers[(n - butterfly % distance / 2 * 2 * blocks) % n]
                          : zeta(blocks + butterfly / distance);
      });
    }
    return table;
  }();

  static constexpr int32_t product_bound(int32_t bound) { return q / 2 + (bound * q >> 17) + 2; }
  static constexpr bool must_reduce(int32_t bound) {
    return bound + product_bound(bound) > INT16_MAX;
  }
  static constexpr int32_t next_bound(int32_t bound) {
    return (must_reduce(bound) ? q / 2 + 1 : bound) + product_bound(bound);
  }

  template <int32_t bound>
  static void butterfly(I16& a, I16& b, const Factor& factor) {
    const I16 kept = must_reduce(bound) ? Field::centre(a) : a;
    const I16 product = Field::multiply(b, factor);
    a = kept + product;
    b = kept - product;
  }

  // Calls visit(a, b, i) on the i-th of a layer's pairs of vectors. Within a vector's width, the
  // pairs are neighbours whose lanes have been rearranged to face each other.
  template <size_t distance, class Visit>
  static void for_each_pair(Block& f, Visit visit) {
    constexpr size_t gap = ceil_div(distance, lanes);
#pragma GCC unroll 8
    for (size_t i = 0; i < vectors / 2; ++i) {
      const size_t first = i / gap * 2 * gap + i % gap;
      visit(f[first], f[first + gap], i);
    }
  }

  // Coefficients 2i and 2i + 1 never part, so lanes are rearranged two at a time.
  template <auto rearrange>
  static void on_lane_pairs(I16& a, I16& b) {
    I32 a_pairs = simd::as<I32>(a);
    I32 b_pairs = simd::as<I32>(b);
    rearrange(a_pairs, b_pairs);
    a = simd::as<I16>(a_pairs);
    b = simd::as<I16>(b_pairs);
  }

  template <size_t distance>
  static void transpose_if_within_vector(I16& a, I16& b) {
    if constexpr (distance < lanes) {
      on_lane_pairs<simd::transpose_blocks<distance / 2, I32>>(a, b);
    }
  }

  template <size_t distance, int32_t bound>
  static void forward_layers(Block& f) {
    for_each_pair<distance>(f, [](I16& a, I16& b, size_t i) {
      transpose_if_within_vector<distance>(a, b);
      butterfly<bound>(a, b, twiddles<distance, false>[i]);
      if constexpr (distance == 2) {
        on_lane_pairs<simd::interleave<I32>>(a, b);  // undoes all of the transpositions
      }
    });
    if constexpr (distance > 2) {
      forward_layers<distance / 2, next_bound(bound)>(f);
    }
  }

  template <size_t distance, int32_t bound>
  static void inverse_layers(Block& f) {
    for_each_pair<distance>(f, [](I16& a, I16& b, size_t i) {
      butterfly<bound>(a, b, twiddles<distance, true>[i]);
      transpose_if_within_vector<distance>(a, b);
    });
    if constexpr (distance < n / 2) {
      inverse_layers<distance * 2, next_bound(bound)>(f);
    }
  }
};

}  // namespace ringmill::kernels
