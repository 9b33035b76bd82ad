#include "kernels/sampling.hpp"

namespace ringmill::kernels {

#ifdef __AVX2__

namespace {

// For each subset of eight lanes, the byte shuffle that moves it to the front.
constexpr auto compactions = [] {
  std::array<std::array<uint16_t, 8>, 256> table{};
  for (unsigned subset = 0; subset < table.size(); ++subset) {
    for (unsigned lane = 0, kept = 0; lane < 8; ++lane) {
      if (subset >> lane & 1) {
        table[subset][kept++] = (2 * lane) | (2 * lane + 1) << 8;
      }
    }
  }
  return table;
}();

}  // namespace

size_t keep_below(std::span<int16_t> values, int16_t limit) {
  size_t kept = 0;
  for (size_t i = 0; i < values.size(); i += 8) {
    const auto eight = load<__m128i>(&values[i]);
    const __m128i below = _mm_cmplt_epi16(eight, _mm_set1_epi16(limit));
    const unsigned subset = _mm_movemask_epi8(_mm_packs_epi16(below, _mm_setzero_si128()));
    store(&values[kept], _mm_shuffle_epi8(eight, load<__m128i>(&compactions[subset])));
    kept += std::popcount(subset);
  }
  return kept;
}

#else

size_t keep_below(std::span<int16_t> values, int16_t limit) {
  size_t kept = 0;
  for (const int16_t value : values) {
    values[kept] = value;
    kept += value < limit;
  }
  return kept;
}

#endif

}  // namespace ringmill::kernels
