// Values as fields of the port's words: `per_word` in each, `width` bits apart, the first lowest.
#pragma once

#include "sim/core.hpp"
#include "support/bytes.hpp"

namespace ringmill::drivers {

template <class Value>
SecretVector<sim::Word> pack_fields(std::span<const Value> values, size_t per_word,
                                    unsigned width) {
  SecretVector<sim::Word> words(ceil_div(values.size(), per_word));
  const sim::Word mask = (sim::Word{1} << width) - 1;
  for (size_t i = 0; i < values.size(); ++i) {
    words[i / per_word] |= (static_cast<sim::Word>(values[i]) & mask) << i % per_word * width;
  }
  return words;
}

template <class Value>
void unpack_fields(std::span<Value> values, std::span<const sim::Word> words, size_t per_word,
                   unsigned width) {
  const sim::Word mask = (sim::Word{1} << width) - 1;
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = static_cast<Value>(words[i / per_word] >> i % per_word * width & mask);
  }
}

}  // namespace ringmill::drivers
