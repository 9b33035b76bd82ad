#include "drivers/ntt_core.hpp"

#include <bit>

#include "drivers/fields.hpp"

namespace ringmill::drivers {
namespace {

using sim::Word;

enum Opcode : uint8_t {
  op_configure = 0x10,
  op_load_table,
  op_load,
  op_store,
  op_forward,
  op_inverse,
  op_multiply,
};

constexpr unsigned field_width = 16;
constexpr uint64_t radix = 1 << 16;
constexpr std::array<uint32_t, 3> built_in_moduli = {12289, 7681, 3329};

// The ring is public, so these may divide.
uint64_t power(uint64_t base, uint64_t exponent, uint64_t modulus) {
  uint64_t result = 1;
  for (; exponent != 0; exponent /= 2, base = base * base % modulus) {
    result = exponent % 2 ? result * base % modulus : result;
  }
  return result;
}

bool is_prime(uint32_t q) {
  for (uint32_t divisor = 2; divisor * divisor <= q; ++divisor) {
    if (q % divisor == 0) {
      return false;
    }
  }
  return true;
}

// For an order that is a power of two and divides q - 1. Any non-residue leads to one.
uint64_t root_of_order(uint64_t order, uint32_t q) {
  uint64_t non_residue = 2;
  while (power(non_residue, (q - 1) / 2, q) == 1) {
    ++non_residue;
  }
  return power(non_residue, (q - 1) / order, q);
}

Word slots(NttCore::Memory memories, Word a, Word b = 0, Word to = 0) {
  return a | b << 4 | to << 8 | memories << 12;
}

}  // namespace

NttCore::Description::Description(std::span<const Word> words) {
  if (words.size() < 4 || words[0] == 0 || words[0] > 64 / field_width) {
    throw engine_fault("the core does not describe itself as an NTT core");
  }
  per_word = words[0];
  capacity = words[1];
  if (words[2] != 0) {
    only_ring = {Ring::Shape::negacyclic, words[3], static_cast<uint32_t>(words[2])};
  }
}

unsigned NttCore::Description::layers_for(const Ring& ring) const {
  using std::to_string;
  const std::string has =
      ", and the ring has n = " + to_string(ring.n) + " and q = " + to_string(ring.q);
  if (ring.shape != Ring::Shape::negacyclic) {
    throw unsupported("ring", "this core has only the negacyclic ring, modulo x^n + 1");
  }
  if (only_ring && ring != only_ring) {
    throw unsupported(ring.n == only_ring->n ? "q" : "a",
                      "this core needs n = " + to_string(only_ring->n) +
                          " and q = " + to_string(only_ring->q) + has);
  }
  if (!std::has_single_bit(ring.n) || ring.n < 256 || 2 * ring.n > capacity) {
    throw unsupported("a", "this core needs n to be 256, 512 or 1024" + has);
  }
  if (ring.q >= 1 << 15 || ring.q % ring.n != 1 || !is_prime(ring.q)) {
    throw unsupported(
        "q", "this core needs q to be a prime below 2^15 that is 1 mod n, such as 12289" + has);
  }
  return std::countr_zero(ring.n) - (ring.q % (2 * ring.n) == 1 ? 0 : 1);
}

void NttCore::configure(const Ring& ring) {
  layers_ = description_.layers_for(ring);
  ring_ = ring;
  const Word q_inverse = power(ring.q, radix / 2 - 1, radix);
  const Word log_n = std::countr_zero(ring.n);
  core_.execute("configure", sim::command(op_configure, ring.q | q_inverse << 16 | log_n << 32 |
                                                            Word{layers_} << 36));
  if (std::ranges::find(built_in_moduli, ring.q) == built_in_moduli.end()) {
    load_table();
  }
}

void NttCore::load_table() {
  std::vector<uint16_t> table(size_t{1} << layers_);
  const uint64_t root = root_of_order(2 * table.size(), ring_.q);
  for (size_t i = 0; i < table.size(); ++i) {
    size_t reversed = 0;
    for (unsigned bit = 0; bit < layers_; ++bit) {
      reversed = reversed << 1 | (i >> bit & 1);
    }
    table[i] = static_cast<uint16_t>(power(root, reversed, ring_.q) * radix % ring_.q);
  }
  core_.execute("load", sim::command(op_load_table),
                pack_fields<uint16_t>(table, description_.per_word, field_width));
}

uint16_t NttCore::power_of_r(unsigned exponent) const {
  return static_cast<uint16_t>(power(radix, exponent, ring_.q));
}

uint16_t NttCore::unscaling(unsigned exponent) const {
  const uint64_t half = (ring_.q + 1) / 2;
  return static_cast<uint16_t>(power_of_r(exponent) * power(half, layers_, ring_.q) % ring_.q);
}

void NttCore::load(Memory memory, Slot slot, Residues coefficients) {
  core_.execute("load", sim::command(op_load, slots(memory, slot)),
                pack_fields(coefficients, description_.per_word, field_width));
}

void NttCore::store(Memory memory, Slot slot, MutableResidues coefficients) {
  SecretVector<Word> words(ceil_div(coefficients.size(), description_.per_word));
  core_.execute("store", sim::command(op_store, slots(memory, slot)), {}, words);
  unpack_fields(coefficients, words, description_.per_word, field_width);
}

NttCore::Slot NttCore::forward(Memory memories, Slot from, Slot other) {
  return transform("forward", op_forward, memories, from, other);
}

NttCore::Slot NttCore::inverse(Memory memories, Slot from, Slot other) {
  return transform("inverse", op_inverse, memories, from, other);
}

NttCore::Slot NttCore::transform(const char* step, uint8_t opcode, Memory memories, Slot from,
                                 Slot other) {
  core_.execute(step, sim::command(opcode, slots(memories, from, other)));
  return layers_ % 2 ? other : from;
}

void NttCore::multiply(const Multiplication& m) {
  const Word options =
      m.a_halves | m.b_halves << 2 | static_cast<Word>(m.factor) << 4 | Word{m.accumulate} << 7;
  core_.execute(m.factor == Factor::polynomial ? "pointwise" : "scale",
                sim::command(op_multiply, slots(m.memory, m.a, m.b, m.to) | options << 14 |
                                              Word{m.constant} << 32));
}

}  // namespace ringmill::drivers
