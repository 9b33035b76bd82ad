#include "kernels/mlkem/ntt.hpp"

#include "kernels/mlkem/field.hpp"

namespace ringmill::mlkem {
namespace {

using simd::as;
using simd::I16;
using simd::I32;
using simd::lanes;
using Factor = Field::Factor;

constexpr size_t vectors = n / lanes;
using Vectors = std::array<I16, vectors>;

// 17^rev(c): the twiddle factor of block c, counting on across the layers.
constexpr int16_t zeta(size_t c) {
  uint32_t reversed = 0;
  for (int bit = 0; bit < 7; ++bit) {
    reversed |= (c >> bit & 1) << (6 - bit);
  }
  return Field::power(17, reversed);
}

// A layer's butterflies join coefficients `distance` apart. Entry i holds the factors of
// butterflies i * lanes onwards, counted in the order of their first coefficients.
template <size_t distance, bool inverse>
constexpr auto twiddles = [] {
  std::array<Factor, vectors / 2> table{};
  for (size_t i = 0; i < table.size(); ++i) {
    table[i] = Field::factors([=](size_t lane) {
      const size_t block = (i * lanes + lane) / distance;
      const size_t blocks = n / 2 / distance;
      // The inverses of a layer's factors are the same factors, negated and in reverse.
      return inverse ? -zeta(2 * blocks - 1 - block) : zeta(blocks + block);
    });
  }
  return table;
}();

// Calls butterfly(a, b, factor) on each of a layer's pairs of vectors. Within a vector's width,
// the pairs are neighbours whose lanes have been rearranged to face each other.
template <size_t distance, bool inverse, class Butterfly>
void for_each_pair(Vectors& f, Butterfly butterfly) {
  constexpr size_t gap = ceil_div(distance, lanes);
#pragma GCC unroll 16
  for (size_t i = 0; i < vectors / 2; ++i) {
    const size_t first = i / gap * 2 * gap + i % gap;
    butterfly(f[first], f[first + gap], twiddles<distance, inverse>[i]);
  }
}

// Coefficients 2i and 2i + 1 never part, so lanes are rearranged two at a time.
template <auto rearrange>
void on_lane_pairs(I16& a, I16& b) {
  I32 a_pairs = as<I32>(a);
  I32 b_pairs = as<I32>(b);
  rearrange(a_pairs, b_pairs);
  a = as<I16>(a_pairs);
  b = as<I16>(b_pairs);
}

template <size_t distance>
void transpose_if_within_vector(I16& a, I16& b) {
  if constexpr (distance < lanes) {
    on_lane_pairs<simd::transpose_blocks<distance / 2, I32>>(a, b);
  }
}

// Each layer adds at most 3q/4 to the magnitude.
template <size_t distance>
void forward_layers(Vectors& f) {
  for_each_pair<distance, false>(f, [](I16& a, I16& b, const Factor& factor) {
    transpose_if_within_vector<distance>(a, b);
    const I16 product = Field::multiply(b, factor);
    b = a - product;
    a = a + product;
    if constexpr (distance == 2) {
      on_lane_pairs<simd::interleave<I32>>(a, b);  // undoes all of the transpositions
    }
  });
  if constexpr (distance > 2) {
    forward_layers<distance / 2>(f);
  }
}

// Sums double at each layer. Reducing every third keeps them within 8 * 3q/4.
template <size_t distance>
void inverse_layers(Vectors& f) {
  for_each_pair<distance, true>(f, [](I16& a, I16& b, const Factor& factor) {
    if constexpr (distance == 2) {
      on_lane_pairs<simd::deinterleave<I32>>(a, b);
    }
    const I16 sum = a + b;
    b = Field::multiply(a - b, factor);
    a = distance == 8 || distance == 64 ? Field::centre(sum) : sum;
    transpose_if_within_vector<distance>(a, b);
  });
  if constexpr (distance < n / 2) {
    inverse_layers<distance * 2>(f);
  }
}

// (a + bx)(c + dx) mod (x^2 - gamma) is (a, b).(c, d gamma) + (a, b).(d, c) x: two dot products.
// The vector's side of each is prepared once, with the R that the final reduction takes away.
struct Multiplier {
  I16 for_constant;
  I16 for_linear;
};

constexpr auto one_and_gamma = [] {
  std::array<Factor, vectors> table{};
  for (size_t i = 0; i < vectors; ++i) {
    table[i] = Field::factors([=](size_t lane) {
      const size_t pair = (i * lanes + lane) / 2;
      const int gamma = (pair % 2 ? -1 : 1) * zeta(64 + pair / 2);
      return Field::r * (lane % 2 ? gamma : 1);
    });
  }
  return table;
}();

Multiplier prepare(I16 pairs, size_t position) {
  constexpr Factor r = Field::factor(Field::r);
  return {Field::multiply(pairs, one_and_gamma[position]),
          simd::swap_neighbours(Field::multiply(pairs, r))};
}

template <size_t columns>
void multiply_columns(std::span<NttPolynomial> out, std::span<const NttPolynomial> matrix,
                      std::span<const NttPolynomial> vector) {
  for (size_t i = 0; i < vectors; ++i) {
    std::array<Multiplier, columns> multipliers;
    for (size_t column = 0; column < columns; ++column) {
      multipliers[column] = prepare(load<I16>(&vector[column][i * lanes]), i);
    }
    for (size_t row = 0; row < out.size(); ++row) {
      I32 constant{};  // at most 8 * 4095 * 3q/4, which is below R q/2
      I32 linear{};
      for (size_t column = 0; column < columns; ++column) {
        const I16 entry = load<I16>(&matrix[row * columns + column][i * lanes]);
        constant += simd::multiply_pairs(entry, multipliers[column].for_constant);
        linear += simd::multiply_pairs(entry, multipliers[column].for_linear);
      }
      store(&out[row][i * lanes], Field::montgomery_reduce(simd::low_halves(constant, linear),
                                                           simd::high_halves(constant, linear)));
    }
  }
}

}  // namespace

[[gnu::flatten]] void ntt(NttPolynomial& out, const Polynomial& in) {
  auto f = load<Vectors>(&in);
  forward_layers<n / 2>(f);
  store(&out, f);
}

[[gnu::flatten]] void inverse_ntt(Polynomial& out, const NttPolynomial& in) {
  constexpr Factor scale = Field::factor(Field::inverse(n / 2));
  Vectors f;
  for (size_t i = 0; i < vectors; ++i) {
    f[i] = Field::multiply(load<I16>(&in[i * lanes]), scale);
  }
  inverse_layers<2>(f);
  store(&out, f);
}

void multiply(std::span<NttPolynomial> out, std::span<const NttPolynomial> matrix,
              std::span<const NttPolynomial> vector) {
  constexpr std::array by_columns = {multiply_columns<2>, multiply_columns<3>, multiply_columns<4>};
  by_columns.at(vector.size() - 2)(out, matrix, vector);
}

}  // namespace ringmill::mlkem
