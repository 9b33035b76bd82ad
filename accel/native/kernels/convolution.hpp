// Products of long polynomials modulo a prime p, out of transforms of one fixed size.
//
// Cut into blocks, a polynomial is one in y = x^size. It is evaluated at several values of y, as
// in Toom's method. Each value is -s^size for some s, so that scaling x by s turns the ring
// modulo x^size - y into the one modulo x^size + 1, which is the transform's.
#pragma once

#include "kernels/ntt.hpp"
#include "support/scratch.hpp"

namespace ringmill::kernels {

// A matrix and a vector of polynomials, each padded with zeros to `length` vectors.
struct ConvolutionOperands {
  size_t rows;
  size_t columns;
  size_t length;
  std::span<const simd::I16> matrix;
  std::span<const simd::I16> vector;
};

template <int32_t p, size_t size, size_t max_points>
class Convolution {
  using I16 = simd::I16;
  using Field = simd::Modular<p>;
  using Factor = typename Field::Factor;
  using Transform = Ntt<p, size, Field::power(Field::generator(), (p - 1) / size)>;
  using Block = typename Transform::Block;
  static constexpr size_t vectors = Transform::vectors;
  static_assert((p - 1) % size == 0 && max_points <= (p - 1) / size);

 public:
  // Gives `count` blocks for each row, with magnitudes up to 3p/4. They are the whole product if
  // it fits them. The first value of y is -1, so one block is the product modulo x^size + 1.
  static void multiply(std::span<I16> out, const ConvolutionOperands& in, size_t count) {
    const size_t length = in.length;
    Scratch<typename Transform::Multiplier> multipliers(in.columns * vectors);
    Block entry;
    Block sum;
    for (size_t j = 0; j < count; ++j) {
      const Point& point = points()[j];
      for (size_t column = 0; column < in.columns; ++column) {
        evaluate(entry, in.vector.subspan(column * length, length), point);
        for (size_t i = 0; i < vectors; ++i) {
          multipliers[column * vectors + i] = Transform::prepare(entry[i], i);
        }
      }
      for (size_t row = 0; row < in.rows; ++row) {
        for (size_t column = 0; column < in.columns; ++column) {
          evaluate(entry, in.matrix.subspan((row * in.columns + column) * length, length), point);
          for (size_t i = 0; i < vectors; ++i) {
            typename Transform::Sum product;  // reduces to at most 5p/4
            product.add(entry[i], multipliers[column * vectors + i]);
            sum[i] = Field::centre(column == 0 ? product.reduce() : sum[i] + product.reduce());
          }
        }
        untransform(&out[(row * count + j) * vectors], sum, point);
      }
    }
    for (size_t row = 0; row < in.rows; ++row) {
      interpolate(out.subspan(row * count * vectors), count);
    }
  }

 private:
  struct Point {
    Factor y;
    typename Transform::Factors twist;
    typename Transform::Factors untwist;
    std::array<Factor, max_points> inverse_gaps;  // 1 / (y - each earlier point's y)
  };

  static std::vector<Point> make_points() {
    constexpr int32_t generator = Field::generator();
    const auto y = [](size_t j) { return -Field::power(generator, j * size); };
    std::vector<Point> all(max_points);
    for (size_t j = 0; j < max_points; ++j) {
      const int32_t s = Field::power(generator, j);
      const int64_t s_inverse = Field::inverse(s);
      all[j].y = Field::factor(y(j));
      all[j].twist = Transform::factors([&](size_t i) { return Field::power(s, i); });
      all[j].untwist = Transform::factors(
          [&](size_t i) { return int64_t{Transform::scale(i)} * Field::power(s_inverse, i); });
      for (size_t earlier = 0; earlier < j; ++earlier) {
        all[j].inverse_gaps[earlier] = Field::factor(Field::inverse(y(j) - y(earlier)));
      }
    }
    return all;
  }

  static const std::vector<Point>& points() {
    static const std::vector<Point> all = make_points();
    return all;
  }

  // Horner's rule, the twist and the transform. Takes any coefficients.
  [[gnu::flatten, gnu::noinline]] static void evaluate(Block& out, std::span<const I16> polynomial,
                                                       const Point& point) {
    Block f;
#pragma GCC unroll 16
    for (size_t i = 0; i < vectors; ++i) {
      I16 value{};
      if (i < polynomial.size()) {
        size_t term = i + (polynomial.size() - 1 - i) / vectors * vectors;
        for (value = polynomial[term]; term != i;) {
          term -= vectors;
          value = Field::multiply(value, point.y) + Field::centre(polynomial[term]);
        }
      }
      f[i] = Field::multiply(value, point.twist[i]);
    }
    Transform::template forward<3 * p / 4 + 1>(f);
    out = f;
  }

  [[gnu::flatten, gnu::noinline]] static void untransform(I16* out, const Block& centred,
                                                          const Point& point) {
    Block f = centred;
    Transform::template inverse<p / 2 + 1>(f, point.untwist);
    store(out, f);
  }

  // From values to coefficients, by way of Newton's divided differences.
  static void interpolate(std::span<I16> blocks, size_t count) {
    const auto update = [&](size_t block, size_t other, auto combine) {
      for (size_t i = 0; i < vectors; ++i) {
        I16& target = blocks[block * vectors + i];
        target = combine(target, blocks[other * vectors + i]);
      }
    };
    for (size_t j = 1; j < count; ++j) {
      for (size_t earlier = 0; earlier < j; ++earlier) {
        const Factor gap = points()[j].inverse_gaps[earlier];
        update(j, earlier, [&](I16 a, I16 b) { return Field::multiply(a - b, gap); });
      }
    }
    for (size_t k = count - 1; k-- > 0;) {
      const Factor y = points()[k].y;
      for (size_t j = k; j + 1 < count; ++j) {
        update(j, j + 1, [&](I16 a, I16 b) { return Field::centre(a - Field::multiply(b, y)); });
      }
    }
  }
};

}  // namespace ringmill::kernels
