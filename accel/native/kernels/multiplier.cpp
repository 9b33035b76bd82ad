// Most of the rings have no transform of their own. So a product is taken over the integers,
// modulo as few small primes as its bound allows, and only then reduced mod q. Where that would
// take several primes for a single product, a Toeplitz product is quicker.
#include "kernels/multiplier.hpp"

#include "kernels/convolution.hpp"
#include "kernels/toeplitz.hpp"
#include "support/error.hpp"

namespace ringmill::kernels {
namespace {

using simd::as;
using simd::I16;
using simd::I32;
using simd::lanes;
using simd::U16;
using Vectors = Scratch<I16>;

constexpr size_t max_n = 4096;
constexpr size_t block_size = 512;
constexpr size_t max_points = 2 * max_n / block_size;
// The first primes that are 1 mod block_size and have that many points.
constexpr std::array<int32_t, 4> primes = {10753, 11777, 12289, 13313};

// Saber's ring is that of a shorter transform, with no need for padding or folding.
constexpr size_t direct_size = 256;

bool is_direct(const Ring& ring) {
  return ring.shape == Ring::Shape::negacyclic && ring.n == direct_size;
}

size_t primes_needed(const Ring& ring, size_t columns, uint32_t bound) {
  const size_t terms = columns * ring.n * (ring.shape == Ring::Shape::ntru_prime ? 2 : 1);
  const uint64_t largest = uint64_t{ring.q / 2} * std::min(bound, 1u << 15) * terms;
  uint64_t product = 1;
  for (size_t count = 1; count <= primes.size(); ++count) {
    product *= primes[count - 1];
    if (largest < product / 2 - product / 256) {  // the margin covers inexact centring
      return count;
    }
  }
  throw unsupported("engine", "the matrix has too many columns for the software multiplier");
}

template <class Coefficient>
void pad(Vectors& zeros, std::span<const Coefficient> polynomials, size_t n, size_t length) {
  for (size_t i = 0; i < zeros.size(); i += length) {
    std::memcpy(&zeros[i], take(polynomials, n).data(), n * sizeof(Coefficient));
  }
}

void centre(Vectors& residues, uint32_t q) {
  const U16 modulus = U16{} + static_cast<uint16_t>(q);  // 2^16 wraps to 0, as it should
  const U16 half = U16{} + static_cast<uint16_t>(q / 2);
  for (I16& vector : residues) {
    vector = as<I16>(as<U16>(vector) - (as<U16>(as<U16>(vector) > half) & modulus));
  }
}

// Coefficients i onwards of a whole product, reduced by the ring's polynomial.
I16 fold(const Ring& ring, const I16* product, size_t i) {
  const auto at = [&](size_t index) {
    return load<I16>(reinterpret_cast<const std::byte*>(product) + index * sizeof(int16_t));
  };
  constexpr I16 all_but_first = simd::generate<I16>([](size_t lane) { return lane ? -1 : 0; });
  switch (ring.shape) {
    case Ring::Shape::cyclic:
      return at(i) + at(ring.n + i);
    case Ring::Shape::negacyclic:
      return is_direct(ring) ? at(i) : at(i) - at(ring.n + i);
    case Ring::Shape::ntru_prime:
      break;
  }
  const I16 times_x = at(ring.n + i - 1);
  return at(i) + at(ring.n + i) + (i == 0 ? times_x & all_but_first : times_x);
}

// The integer results, in Garner's mixed radix: the sum of digit k times the primes before k.
class MixedRadixProduct {
 public:
  MixedRadixProduct(const Ring& ring, const ConvolutionOperands& operands, size_t digit_count)
      : ring_(ring),
        operands_(operands),
        digit_count_(digit_count),
        digits_(operands.rows * operands.length * digit_count) {
    const size_t points = is_direct(ring) ? 1 : ceil_div(2 * ring.n, block_size);
    const size_t stride = points * (is_direct(ring) ? direct_size : block_size) / lanes;
    Vectors products(operands.rows * stride + 1);  // a fold reads into the next vector
    find_digits<0>(products, points, stride);
  }

  void reduce(MutableResidues out) {
    // Weights mod q, and as fractions of q in 15 bits. Four digits below 2^13 then give a quotient
    // that is off by less than 1/2 before rounding, and so a remainder below q in magnitude.
    const auto q = static_cast<int32_t>(ring_.q);
    std::array<int32_t, primes.size()> weights;
    std::array<int32_t, primes.size()> fractions;
    for (int64_t k = 0, weight = 1; k < std::ssize(primes); weight = weight * primes[k++] % q) {
      weights[k] = static_cast<int32_t>(weight);
      fractions[k] = static_cast<int32_t>(((weight << 15) + q / 2) / q);
    }
    const auto residues = [&](const I16* digits, auto widen) {
      I32 sum{};
      I32 quotient = I32{} + (1 << 14);
      for (size_t k = 0; k < digit_count_; ++k) {
        sum += widen(digits[k]) * weights[k];
        quotient += widen(digits[k]) * fractions[k];
      }
      const I32 remainder = sum - (quotient >> 15) * q;
      return remainder + (remainder >> 31 & q);
    };
    // Each result overwrites digits that have been read.
    for (size_t i = 0; i < operands_.rows * operands_.length; ++i) {
      const I16* digits = &digits_[i * digit_count_];
      digits_[i] = simd::low_halves(residues(digits, [](I16 a) { return simd::even_lanes(a); }),
                                    residues(digits, [](I16 a) { return simd::odd_lanes(a); }));
    }
    for (size_t row = 0; row < operands_.rows; ++row) {
      std::memcpy(&out[row * ring_.n], &digits_[row * operands_.length],
                  ring_.n * sizeof(uint16_t));
    }
  }

 private:
  template <size_t k>
  void find_digits(Vectors& products, size_t points, size_t stride) {
    using Field = simd::Modular<primes[k]>;
    static constexpr auto inverses = [] {
      std::array<typename Field::Factor, primes.size()> table{};
      for (size_t earlier = 0; earlier < k; ++earlier) {
        table[earlier] = Field::factor(Field::inverse(primes[earlier]));
      }
      return table;
    }();

    if (is_direct(ring_)) {
      Convolution<primes[k], direct_size, 1>::multiply(products, operands_, points);
    } else {
      Convolution<primes[k], block_size, max_points>::multiply(products, operands_, points);
    }
    for (size_t row = 0; row < operands_.rows; ++row) {
      for (size_t i = 0; i < operands_.length; ++i) {
        I16* digits = &digits_[(row * operands_.length + i) * digit_count_];
        I16 rest = Field::centre(fold(ring_, &products[row * stride], i * lanes));
        for (size_t earlier = 0; earlier != k; ++earlier) {
          rest = Field::multiply(rest - digits[earlier], inverses[earlier]);
        }
        digits[k] = k == 0 ? rest : Field::centre(rest);
      }
    }
    if constexpr (k + 1 < primes.size()) {
      if (k + 1 < digit_count_) {
        find_digits<k + 1>(products, points, stride);
      }
    }
  }

  const Ring ring_;
  const ConvolutionOperands operands_;
  const size_t digit_count_;
  Vectors digits_;
};

class SoftwareMultiplier final : public RingMultiplier {
 public:
  void multiply(const Ring& ring, Residues matrix, SmallPolynomials vector,
                MutableResidues out) override {
    if (ring.n > max_n) {
      throw unsupported("engine", "the software multiplier takes up to 4096 coefficients");
    }
    const size_t length = ceil_div(ring.n, lanes);
    const size_t rows = out.size() / ring.n;
    const size_t columns = vector.coefficients.size() / ring.n;
    const size_t prime_count = primes_needed(ring, columns, vector.bound);
    if (rows * columns == 1 && prime_count > 1 && toeplitz_takes(ring, vector.bound)) {
      return toeplitz_multiply(ring, matrix, vector.coefficients, out);
    }

    Vectors large(rows * columns * length);
    Vectors small(columns * length);
    pad(large, matrix, ring.n, length);
    pad(small, vector.coefficients, ring.n, length);
    centre(large, ring.q);

    const ConvolutionOperands operands{rows, columns, length, large, small};
    MixedRadixProduct(ring, operands, prime_count).reduce(out);
  }
};

}  // namespace

RingMultiplier& software_multiplier() {
  static SoftwareMultiplier multiplier;
  return multiplier;
}

}  // namespace ringmill::kernels
