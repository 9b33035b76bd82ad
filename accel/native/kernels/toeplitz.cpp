// Multiplying by a polynomial is a matrix whose entries depend only on row minus column: a Toeplitz
// matrix. Its quarters are Toeplitz too, and two of them are equal, so three products of half the
// size take the place of four:
//
//   | T1 T0 | |v0|   | T1 (v0 + v1) + (T0 - T1) v1 |
//   | T2 T1 | |v1| = | T1 (v0 + v1) - (T1 - T2) v0 |
//
// The small operand makes the matrix, and may grow. The large one is the vector, and is kept below
// q. Nothing is divided, so where q is a power of two it does not matter what overflows.
#include "kernels/toeplitz.hpp"

#include "simd/vector.hpp"
#include "support/scratch.hpp"

namespace ringmill::kernels {
namespace {

using simd::as;
using simd::I16;
using simd::I32;
using simd::lanes;
using simd::U16;
using simd::U32;

// Halving stops at this many vectors, whose sums and operands fill 16 registers.
constexpr size_t max_leaf = 4;

struct Plan {
  explicit Plan(size_t n) : leaf(ceil_div(n, lanes)) {
    for (; leaf > max_leaf; leaf = ceil_div(leaf, 2)) {
      ++halvings;
    }
  }

  size_t vectors() const { return leaf << halvings; }

  size_t leaf;
  unsigned halvings = 0;
};

// One vector's worth of a result, in 32 bits.
struct Sums {
  U32 even;
  U32 odd;
};

const std::byte* coefficient(const U16* vectors, size_t index) {
  return reinterpret_cast<const std::byte*>(vectors) + index * sizeof(int16_t);
}

// For a size of N coefficients, entry (i, j) of the matrix is coefficient N + i - j of `diagonals`.
// The vector's neighbours are swapped, so that two of its coefficients face two diagonals.
template <size_t size>
void multiply_leaf(Sums* out, const U16* diagonals, const U16* vector) {
  for (const bool is_odd : {false, true}) {
    U32 sums[size]{};
#pragma GCC unroll 1
    for (size_t j = 0; j < lanes; j += 2) {
#pragma GCC unroll 4
      for (size_t column = 0; column < size; ++column) {
        const I16 pair = as<I16>(U32{} + load<uint32_t>(coefficient(vector + column, j)));
#pragma GCC unroll 4
        for (size_t row = 0; row < size; ++row) {
          const size_t first = (size + row - column) * lanes + is_odd - j - 1;
          sums[row] +=
              as<U32>(simd::multiply_pairs(load<I16>(coefficient(diagonals, first)), pair));
        }
      }
    }
#pragma GCC unroll 4
    for (size_t row = 0; row < size; ++row) {
      (is_odd ? out[row].odd : out[row].even) = sums[row];
    }
  }
}

class Halving {
 public:
  Halving(uint32_t q, size_t size)
      : q_(U16{} + static_cast<uint16_t>(q)), operands_(4 * size), shared_(size) {}

  // Each size has its own part of the scratch memory: from half of that size on.
  void multiply(Sums* out, const U16* diagonals, const U16* vector, size_t size) {
    if (size <= max_leaf) {
      constexpr std::array leaves = {multiply_leaf<1>, multiply_leaf<2>, multiply_leaf<3>,
                                     multiply_leaf<4>};
      return leaves[size - 1](out, diagonals, vector);
    }
    const size_t half = size / 2;
    U16* const sum = &operands_[4 * half];
    U16* const differences = sum + half;
    Sums* const shared = &shared_[half];
    for (size_t i = 0; i < half; ++i) {
      const U16 whole = vector[i] + vector[half + i];
      sum[i] = whole - q_ < whole ? whole - q_ : whole;
    }
    for (size_t i = 0; i < 3 * half; ++i) {
      differences[i] = diagonals[i] - diagonals[half + i];
    }
    multiply(shared, diagonals + half, sum, half);
    multiply(out, differences, vector + half, half);
    multiply(out + half, differences + half, vector, half);
    for (size_t i = 0; i < half; ++i) {
      const auto [even, odd] = shared[i];
      out[i].even += even;
      out[i].odd += odd;
      out[half + i].even = even - out[half + i].even;
      out[half + i].odd = odd - out[half + i].odd;
    }
  }

 private:
  const U16 q_;
  Scratch<U16> operands_;
  Scratch<Sums> shared_;
};

// Into zeros. `middle` is the main diagonal's place.
void write_diagonals(int16_t* middle, const Ring& ring, std::span<const int16_t> small) {
  std::ranges::copy(small, middle);
  int16_t* const wrapped = middle - ring.n;
  const int sign = ring.shape == Ring::Shape::negacyclic ? -1 : 1;
  for (size_t i = 0; i < small.size(); ++i) {
    wrapped[i] = static_cast<int16_t>(sign * small[i]);
  }
  if (ring.shape == Ring::Shape::ntru_prime) {
    for (size_t i = 1; i < small.size(); ++i) {
      wrapped[i] = static_cast<int16_t>(small[i] + small[i - 1]);
    }
    *middle = static_cast<int16_t>(small.front() + small.back());
  }
}

// Modulo x^n - x - 1, the term of x^(n - 1) does not wrap round to x^0, though the diagonals say
// so.
uint32_t excess_in_first_row(Residues large, std::span<const int16_t> small) {
  uint32_t sum = 0;
  for (size_t i = 0; i < large.size(); ++i) {
    sum += static_cast<uint32_t>(large[i] * small[small.size() - 1 - i]);
  }
  return sum;
}

// To 0..q-1. Quotients are below 2^20, so a float's estimate of one is off by less than 1/2.
I32 reduce(U32 sums, uint32_t q, float reciprocal) {
  if (std::has_single_bit(q)) {
    return as<I32>(sums & (q - 1));
  }
  using Floats [[gnu::vector_size(simd::width)]] = float;
  constexpr int32_t lift = 1 << 20;  // makes the estimate positive, so that conversion rounds down
  const Floats estimate = __builtin_convertvector(as<I32>(sums), Floats) * reciprocal;
  const I32 quotient = __builtin_convertvector(estimate + (lift + 0.5f), I32) - lift;
  const I32 remainder = as<I32>(sums - as<U32>(quotient) * q);
  return remainder + (remainder >> 31 & static_cast<int32_t>(q));
}

}  // namespace

bool toeplitz_takes(const Ring& ring, uint32_t bound) {
  if (simd::width == 16) {
    return false;  // There, `multiply_pairs` takes several instructions.
  }
  // `quotient` bounds a sum's magnitude, divided by q. Each halving triples it: an output adds one
  // product by entries as large as before to one by their differences.
  const Plan plan(ring.n);
  const uint64_t entry = uint64_t{bound} * (ring.shape == Ring::Shape::ntru_prime ? 2 : 1);
  uint64_t quotient = plan.leaf * lanes * entry;
  for (unsigned i = 0; i < plan.halvings; ++i) {
    quotient *= 3;
  }
  const bool is_exact = ring.q <= 1 << 15 && entry << plan.halvings <= INT16_MAX &&
                        quotient < 1 << 20 && quotient * ring.q <= INT32_MAX;
  return is_exact || std::has_single_bit(ring.q);
}

void toeplitz_multiply(const Ring& ring, Residues large, std::span<const int16_t> small,
                       MutableResidues out) {
  const size_t size = Plan(ring.n).vectors();
  Scratch<U16> diagonals(2 * size + 1), vector(size);
  write_diagonals(reinterpret_cast<int16_t*>(&diagonals[size]), ring, small);
  std::memcpy(vector.data(), large.data(), large.size_bytes());
  for (U16& pairs : vector) {
    pairs = as<U16>(simd::swap_neighbours(as<I16>(pairs)));
  }

  Scratch<Sums> sums(size);
  Halving(ring.q, size).multiply(sums.data(), diagonals.data(), vector.data(), size);
  if (ring.shape == Ring::Shape::ntru_prime) {
    sums[0].even[0] -= excess_in_first_row(large, small);
  }
  const float reciprocal = 1.0f / static_cast<float>(ring.q);
  for (size_t i = 0; i < size; ++i) {
    vector[i] = as<U16>(simd::low_halves(reduce(sums[i].even, ring.q, reciprocal),
                                         reduce(sums[i].odd, ring.q, reciprocal)));
  }
  std::memcpy(out.data(), vector.data(), out.size_bytes());
}

}  // namespace ringmill::kernels
