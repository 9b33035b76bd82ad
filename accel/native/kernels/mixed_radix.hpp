// NTRU Prime's packing of numbers whose bound is no power of two. Each pass merges neighbours,
// and sheds low bytes until the merged number's bound is below 2^14.
#pragma once

#include "support/bytes.hpp"
#include "support/secret.hpp"

namespace ringmill::kernels {

// Sheds the low bytes of a number below `bound`, for as long as its bound is `limit` or more.
template <uint32_t bound, uint32_t limit>
struct Shedding {
  static constexpr size_t bytes = [] {
    size_t count = 0;
    for (uint32_t rest = bound; rest >= limit; rest = ceil_div(rest, 256)) {
      ++count;
    }
    return count;
  }();
  static constexpr uint32_t kept_bound = ceil_div(bound, size_t{1} << 8 * bytes);

  static int16_t shed(uint8_t* out, uint32_t value) {
    for (size_t i = 0; i != bytes; ++i, value >>= 8) {
      out[i] = static_cast<uint8_t>(value);
    }
    return static_cast<int16_t>(value);
  }

  static uint32_t restore(const uint8_t* in, uint32_t kept) {
    for (size_t i = bytes; i-- > 0;) {
      kept = kept << 8 | in[i];
    }
    return kept;
  }
};

// `count` numbers below `bound`, except that the last is below `last_bound`. Encoding takes
// secrets. Decoding divides, so it is for public bytes only; it takes any.
template <size_t count, uint32_t bound, uint32_t last_bound = bound>
class MixedRadix {
  static constexpr bool last_is_merged = count % 2 == 0;
  static constexpr size_t pairs = (count - 1) / 2;  // without the last number
  using Pair = Shedding<bound * bound, 1 << 14>;
  using Last = Shedding<last_is_merged ? bound * last_bound : last_bound, 1 << 14>;
  using Next = MixedRadix<pairs + 1, Pair::kept_bound, Last::kept_bound>;
  static constexpr size_t last_offset = pairs * Pair::bytes;
  static constexpr size_t next_offset = last_offset + Last::bytes;

 public:
  static constexpr size_t size = next_offset + Next::size;

  static void encode(uint8_t* __restrict out, const int16_t* __restrict values) {
    Secret<std::array<int16_t, pairs + 1>> merged;
    for (size_t i = 0; i != pairs; ++i) {
      merged[i] = Pair::shed(out + i * Pair::bytes, values[2 * i] + bound * values[2 * i + 1]);
    }
    const uint32_t upper = last_is_merged ? values[count - 1] : 0;
    merged[pairs] = Last::shed(out + last_offset, values[2 * pairs] + bound * upper);
    Next::encode(out + next_offset, merged.data());
  }

  static void decode(int16_t* __restrict values, const uint8_t* __restrict in) {
    std::array<int16_t, pairs + 1> merged;
    Next::decode(merged.data(), in + next_offset);
    for (size_t i = 0; i != pairs; ++i) {
      const uint32_t pair = Pair::restore(in + i * Pair::bytes, merged[i]);
      values[2 * i] = static_cast<int16_t>(pair % bound);
      values[2 * i + 1] = static_cast<int16_t>(pair / bound % bound);
    }
    uint32_t last = Last::restore(in + last_offset, merged[pairs]);
    if constexpr (last_is_merged) {
      values[count - 2] = static_cast<int16_t>(last % bound);
      last /= bound;
    }
    values[count - 1] = static_cast<int16_t>(last % last_bound);
  }
};

template <uint32_t bound, uint32_t last_bound>
class MixedRadix<1, bound, last_bound> {
  using Whole = Shedding<last_bound, 2>;

 public:
  static constexpr size_t size = Whole::bytes;

  static void encode(uint8_t* out, const int16_t* values) { Whole::shed(out, values[0]); }

  static void decode(int16_t* values, const uint8_t* in) {
    values[0] = static_cast<int16_t>(Whole::restore(in, 0) % last_bound);
  }
};

}  // namespace ringmill::kernels
