// Batcher's bitonic network, in the form whose comparators all point upwards. Values are numbered
// down the lanes: each lane is a column of consecutive values. Most comparators join near
// neighbours, and so then act on whole vectors with no shuffle.
#include "kernels/sorting.hpp"

#include "simd/vector.hpp"
#include "support/scratch.hpp"

namespace ringmill::kernels {
namespace {

using simd::I32;
using Rows = std::span<I32>;

constexpr size_t columns = simd::lanes_of<I32>;

void order(I32& low, I32& high) {
  const I32 smaller = low < high ? low : high;
  high = low < high ? high : low;
  low = smaller;
}

// Each lane takes the value of the lane whose number differs in these bits.
template <size_t bits>
I32 partners(I32 row) {
  return simd::shuffle<[](size_t i) { return i ^ bits; }>(row, row);
}

// `low` in the lanes whose number lacks this bit, and `high` in the others.
template <size_t bit>
I32 blend(I32 low, I32 high) {
  return simd::shuffle<[](size_t i) { return i & bit ? columns + i : i; }>(low, high);
}

// The layers that join rows `gap` apart and less, two for each pass over memory.
void merge_rows(Rows rows, size_t gap) {
  for (; gap >= 2; gap /= 4) {
    const size_t half = gap / 2;
    for (size_t first = 0; first < rows.size(); first += 2 * gap) {
      for (size_t i = first; i < first + half; ++i) {
        I32 a = rows[i], b = rows[i + half], c = rows[i + gap], d = rows[i + gap + half];
        order(a, c);
        order(b, d);
        order(a, b);
        order(c, d);
        rows[i] = a;
        rows[i + half] = b;
        rows[i + gap] = c;
        rows[i + gap + half] = d;
      }
    }
  }
  for (size_t i = 0; gap == 1 && i < rows.size(); i += 2) {
    order(rows[i], rows[i + 1]);
  }
}

void sort_columns(Rows rows) {
  for (size_t run = 2; run <= rows.size(); run *= 2) {
    for (size_t first = 0; first < rows.size(); first += run) {
      for (size_t i = 0; i < run / 2; ++i) {
        order(rows[first + i], rows[first + run - 1 - i]);
      }
    }
    merge_rows(rows, run / 4);
  }
}

// The layers that join columns `gap` apart and less.
template <size_t gap>
I32 merge_lanes(I32 row) {
  if constexpr (gap == 0) {
    return row;
  } else {
    I32 other = partners<gap>(row);
    order(row, other);
    return merge_lanes<gap / 2>(blend<gap>(row, other));
  }
}

// From sorted runs of run / 2 columns to runs of `run`, and onwards.
template <size_t run>
void merge_columns(Rows rows) {
  for (size_t i = 0; i < rows.size() / 2; ++i) {
    I32& mirror = rows[rows.size() - 1 - i];
    I32 low = rows[i];
    I32 high = partners<run - 1>(mirror);
    order(low, high);
    rows[i] = merge_lanes<run / 4>(blend<run / 2>(low, high));
    mirror = merge_lanes<run / 4>(partners<run - 1>(blend<run / 2>(high, low)));
  }
  merge_rows(rows, rows.size() / 2);
  if constexpr (run < columns) {
    merge_columns<2 * run>(rows);
  }
}

}  // namespace

void sort(std::span<int32_t> values) {
  const size_t height = std::max<size_t>(2, std::bit_ceil(ceil_div(values.size(), columns)));
  Scratch<I32> rows(height);
  std::ranges::fill(rows, I32{} + INT32_MAX);
  std::memcpy(rows.data(), values.data(), values.size_bytes());

  sort_columns(rows);
  merge_columns<2>(rows);

  for (size_t column = 0; !values.empty(); ++column) {
    const std::span<int32_t> part = take(values, std::min(height, values.size()));
    for (size_t row = 0; row < part.size(); ++row) {
      part[row] = rows[row][column];
    }
  }
}

}  // namespace ringmill::kernels
