#include "drivers/ring_core.hpp"

#include <algorithm>
#include <bit>

#include "drivers/fields.hpp"
#include "support/error.hpp"

namespace ringmill::drivers {
namespace {

using sim::Word;

constexpr uint8_t op_configure = 0x10;
constexpr uint8_t op_load = 0x11;
constexpr uint8_t op_multiply = 0x12;
constexpr uint8_t op_store = 0x13;

constexpr size_t description_words = 8;
constexpr unsigned small_field = 4;
constexpr unsigned large_field = 16;
constexpr size_t large_per_word = 64 / large_field;

}  // namespace

// A user's core may answer anything, and the driver divides and shifts by these figures.
RingCore::Description RingCore::parse_description(std::span<const Word> words) {
  const auto field = [&](size_t index, Word low, Word high) {
    if (words.size() < description_words || words[index] < low || words[index] > high) {
      throw engine_fault("word " + std::to_string(index) +
                         " of the core's description is missing or out of range");
    }
    return words[index];
  };
  const Word lanes = field(0, 1, 1 << 15);
  return {
      .lanes = lanes,
      .small_per_word = field(1, 1, 64 / small_field),
      .results_per_word = field(2, 1, large_per_word),
      .small_bound = field(3, 1, (1 << (small_field - 1)) - 1),
      .max_modulus = field(4, 2, 1 << 15),
      .moduli = static_cast<Moduli>(field(5, 0, 2)),
      .shapes = field(6, 1, 0b111),
      .max_terms = field(7, 0, ~Word{0}) == 0 ? 0 : field(7, 2 * lanes, ~Word{0}),
  };
}

RingCore::RingCore(sim::Port& core)
    : core_(core), description_(parse_description(core.description())) {}

void RingCore::configure(const Ring& ring) {
  const Word arguments = static_cast<Word>(ring.shape) << 32 | Word{ring.q} << 16 | ring.n;
  const Word length = std::bit_width(ring.q - 1);
  const Word reciprocal = length << 32 | (Word{1} << (31 + length)) / ring.q;
  core_.execute("configure", sim::command(op_configure, arguments), {&reciprocal, 1});
}

void RingCore::load(std::span<const int16_t> small) {
  SecretVector<Word> words = pack_fields(small, description_.small_per_word, small_field);
  std::ranges::reverse(words);
  core_.execute("load", sim::command(op_load), words);
}

void RingCore::multiply(Residues large, unsigned shift) {
  core_.execute("multiply", sim::command(op_multiply, shift),
                pack_fields(large, large_per_word, large_field));
}

void RingCore::store(MutableResidues out) {
  const size_t per_word = description_.results_per_word;
  SecretVector<Word> words(ceil_div(out.size(), per_word));
  core_.execute("store", sim::command(op_store), {}, words);
  unpack_fields(out, words, per_word, large_field);
}

}  // namespace ringmill::drivers
