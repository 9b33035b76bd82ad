// Values as fields of the port's words: `per_word` in each, `width` bits apart, the first lowest.
#pragma once

#include "sim/port.hpp"
#include "support/bytes.hpp"
#include "support/secret.hpp"

namespace ringmill::drivers {

constexpr sim::Word low_ones(unsigned count) { return (sim::Word{1} << count) - 1; }

// Whether the words are the values' own bytes.
template <class Value>
constexpr bool is_plain_copy(size_t per_word, unsigned width) {
  return width == 8 * sizeof(Value) && per_word * width == 64;
}

// The low `width` bits of each of a word's four 16-bit values, moved together.
constexpr sim::Word squeeze_four(sim::Word values, unsigned width) {
  const sim::Word evens = low_ones(width) * 0x1'0000'0001;
  const sim::Word pairs = (values & evens) | (values >> 16 & evens) << width;
  return (pairs & low_ones(32)) | pairs >> 32 << 2 * width;
}

// The reverse. It ignores the bits above the four fields.
constexpr sim::Word spread_four(sim::Word fields, unsigned width) {
  const sim::Word evens = low_ones(width) * 0x1'0000'0001;
  const sim::Word pairs = (fields & low_ones(32)) | fields >> 2 * width << 32;
  return (pairs & evens) | (pairs >> width & evens) << 16;
}

template <class Value>
SecretVector<sim::Word> pack_fields(std::span<const Value> values, size_t per_word,
                                    unsigned width) {
  SecretVector<sim::Word> words(ceil_div(values.size(), per_word));
  if (is_plain_copy<Value>(per_word, width)) {
    std::memcpy(words.data(), values.data(), values.size_bytes());
    return words;
  }
  for (sim::Word& word : words) {
    const auto fields = take(values, std::min(per_word, values.size()));
    size_t i = 0;
    for (; sizeof(Value) == 2 && i + 4 <= fields.size(); i += 4) {
      word |= squeeze_four(load<sim::Word>(&fields[i]), width) << i * width;
    }
    for (; i < fields.size(); ++i) {
      word |= (static_cast<sim::Word>(fields[i]) & low_ones(width)) << i * width;
    }
  }
  return words;
}

template <class Value>
  requires(sizeof(Value) == 2)
void unpack_fields(std::span<Value> values, std::span<const sim::Word> words, size_t per_word,
                   unsigned width) {
  if (is_plain_copy<Value>(per_word, width)) {
    std::memcpy(values.data(), words.data(), values.size_bytes());
    return;
  }
  for (const sim::Word word : words) {
    const auto fields = take(values, std::min(per_word, values.size()));
    size_t i = 0;
    for (; i + 4 <= fields.size(); i += 4) {
      store(&fields[i], spread_four(word >> i * width, width));
    }
    for (; i < fields.size(); ++i) {
      fields[i] = static_cast<Value>(word >> i * width & low_ones(width));
    }
  }
}

}  // namespace ringmill::drivers
