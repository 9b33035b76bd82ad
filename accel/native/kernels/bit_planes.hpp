// Polynomials mod 2 and mod 3, with a coefficient for each bit of a vector.
#pragma once

#include "kernels/polynomial.hpp"

namespace ringmill::kernels {

// Residues mod 2.
struct Bits {
  simd::I32 one{};

  template <class Function, class... Others>
  Bits map(Function function, const Others&... others) const {
    return {function(one, others.one...)};
  }

  // From, and to, a number in each lane, held in the lane's lowest bit.
  static Bits from_numbers(simd::I32 numbers) { return {numbers & 1}; }
  simd::I32 numbers() const { return one & 1; }

  simd::I32 nonzero() const { return one; }
  Bits operator-() const { return *this; }
  friend Bits operator+(Bits a, Bits b) { return {a.one ^ b.one}; }
  friend Bits operator*(Bits a, Bits b) { return {a.one & b.one}; }
};

// Residues mod 3. A bit is set in at most one of the planes.
struct Trits {
  simd::I32 one{};
  simd::I32 minus_one{};

  template <class Function, class... Others>
  Trits map(Function function, const Others&... others) const {
    return {function(one, others.one...), function(minus_one, others.minus_one...)};
  }

  static Trits from_numbers(simd::I32 numbers) { return {-numbers >> 1 & 1, numbers >> 1 & 1}; }
  simd::I32 numbers() const { return (one & 1) - (minus_one & 1); }

  simd::I32 nonzero() const { return one | minus_one; }
  Trits operator-() const { return {minus_one, one}; }

  friend Trits operator+(Trits a, Trits b) {
    const simd::I32 differ = (a.one | b.minus_one) ^ (a.minus_one | b.one);
    return {(a.minus_one | b.minus_one) ^ differ, (a.one | b.one) ^ differ};
  }

  friend Trits operator*(Trits a, Trits b) {
    return {(a.one & b.one) | (a.minus_one & b.minus_one),
            (a.one & b.minus_one) | (a.minus_one & b.one)};
  }
};

// Coefficient i is bit i / words of word i % words. A shift by one coefficient then moves whole
// words, and only the word that wraps round has its bits shifted.
template <class Digits, size_t n>
class BitPlanes {
  using I32 = simd::I32;
  using U32 = simd::U32;
  static constexpr size_t lanes = simd::lanes_of<I32>;
  static constexpr size_t vectors = ceil_div(n, 32 * lanes);
  static constexpr size_t words = vectors * lanes;
  using Numbers = Secret<std::array<int32_t, 32 * words>>;

 public:
  BitPlanes() = default;

  explicit BitPlanes(const Polynomial<n>& polynomial) {
    Numbers numbers;
    std::fill(std::ranges::copy(polynomial.coefficients(), numbers.begin()).out, numbers.end(), 0);
    for (size_t bit = 32; bit-- > 0;) {
      for (size_t i = 0; i < vectors; ++i) {
        const auto next = Digits::from_numbers(load<I32>(&numbers[bit * words + i * lanes]));
        digits_[i] = digits_[i].map([](I32 high, I32 low) { return up(high) | low; }, next);
      }
    }
  }

  static BitPlanes one() {
    BitPlanes result;
    result.digits_[0] = Digits::from_numbers(I32{1});
    return result;
  }

  Polynomial<n> polynomial() const {
    Numbers numbers;
    for (size_t bit = 0; bit < 32; ++bit) {
      for (size_t i = 0; i < vectors; ++i) {
        const Digits shifted = digits_[i].map([&](I32 plane) { return plane >> bit; });
        store(&numbers[bit * words + i * lanes], shifted.numbers());
      }
    }
    Polynomial<n> result;
    std::copy_n(numbers.begin(), n, result.coefficients().begin());
    return result;
  }

  // In every bit of every lane.
  Digits constant_term() const {
    return digits_[0].map(
        [](I32 plane) { return -(simd::shuffle<[](size_t) { return 0; }>(plane, plane) & 1); });
  }

  void multiply_by_x() {
    Digits below = digits_.back().map([](I32 plane) { return up(plane); });
#pragma GCC unroll 16
    for (Digits& digits : digits_) {
      const Digits shifted = window<lanes - 1>(below, digits);
      below = std::exchange(digits, shifted);
    }
  }

  void divide_by_x() {
    const Digits wrapped = digits_.front().map([](I32 plane) { return down(plane); });
#pragma GCC unroll 16
    for (size_t i = 0; i < vectors; ++i) {
      digits_[i] = window<1>(digits_[i], i + 1 < vectors ? digits_[i + 1] : wrapped);
    }
  }

  friend BitPlanes operator*(BitPlanes f, Digits factor) {
    for (Digits& digits : f.digits_) {
      digits = digits * factor;
    }
    return f;
  }

  // row += factor * pivot, while the pivot becomes the old row where `replace` is set.
  friend void eliminate(BitPlanes& pivot, BitPlanes& row, Digits factor, I32 replace) {
    const auto choose = [&](I32 a, I32 b) { return simd::choose(replace, a, b); };
#pragma GCC unroll 16
    for (size_t i = 0; i < vectors; ++i) {
      const Digits old_row = row.digits_[i];
      row.digits_[i] = old_row + factor * pivot.digits_[i];
      pivot.digits_[i] = old_row.map(choose, pivot.digits_[i]);
    }
  }

 private:
  static I32 up(I32 plane) { return simd::as<I32>(simd::as<U32>(plane) << 1); }
  static I32 down(I32 plane) { return simd::as<I32>(simd::as<U32>(plane) >> 1); }

  // A vector's worth of the words of `low` and then `high`, from word `first` on.
  template <size_t first>
  static Digits window(Digits low, Digits high) {
    return low.map(
        [](I32 a, I32 b) { return simd::shuffle<[](size_t i) { return first + i; }>(a, b); }, high);
  }

  std::array<Digits, vectors> digits_{};
};

}  // namespace ringmill::kernels
