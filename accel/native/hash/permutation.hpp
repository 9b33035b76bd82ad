// Keccak-f[1600] (FIPS 202), on one state or on several side by side in vector lanes.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace ringmill::keccak {

// Word x + 5y. `Word` is uint64_t, or a vector of them with one state in each lane.
template <class Word>
using State = std::array<Word, 25>;

// Algorithms 5 and 6: an 8-bit shift register gives seven bits of each constant.
inline constexpr auto round_constants = [] {
  std::array<uint64_t, 24> constants{};
  unsigned shift_register = 1;
  for (uint64_t& constant : constants) {
    for (int j = 0; j < 7; ++j) {
      constant |= uint64_t{shift_register & 1} << ((1 << j) - 1);
      shift_register = (shift_register << 1) ^ (shift_register >> 7) * 0x171;
    }
  }
  return constants;
}();

// Algorithm 2: triangular numbers, along the orbit of (1, 0).
inline constexpr auto rotations = [] {
  State<int> offsets{};
  for (int t = 0, x = 1, y = 0; t < 24; ++t) {
    offsets[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
    const int next_y = (2 * x + 3 * y) % 5;
    x = y;
    y = next_y;
  }
  return offsets;
}();

template <class Word>
[[gnu::always_inline]] inline Word rotate_left(Word word, int bits) {
  return bits == 0 ? word : word << bits | word >> (64 - bits);
}

// One round, a row of the output at a time, so that few words are live at once.
template <class Word>
[[gnu::always_inline]] inline void round(State<Word>& out, const State<Word>& in,
                                         uint64_t constant) {
  Word parity[5], theta[5];
#pragma GCC unroll 5
  for (int x = 0; x < 5; ++x) {
    parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
  }
#pragma GCC unroll 5
  for (int x = 0; x < 5; ++x) {
    theta[x] = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
  }
#pragma GCC unroll 5
  for (int y = 0; y < 5; ++y) {
    Word row[5];
#pragma GCC unroll 5
    for (int x = 0; x < 5; ++x) {
      const int source = (x + 3 * y) % 5 + 5 * x;  // pi
      row[x] = rotate_left(in[source] ^ theta[source % 5], rotations[source]);
    }
#pragma GCC unroll 5
    for (int x = 0; x < 5; ++x) {
      out[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);  // chi
    }
  }
  out[0] ^= constant;
}

template <class Word>
[[gnu::noinline]] void permute(State<Word>& state) {
  State<Word> even = state;
  State<Word> odd;
  for (size_t i = 0; i < round_constants.size(); i += 2) {
    round(odd, even, round_constants[i]);
    round(even, odd, round_constants[i + 1]);
  }
  state = even;
}

}  // namespace ringmill::keccak
