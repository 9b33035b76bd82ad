#include "drivers/ntt_core.hpp"

#include <bit>

#include "drivers/fields.hpp"
#include "support/error.hpp"
#include "support/reducer.hpp"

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

bool is_built_in(uint32_t q) {
  return std::ranges::find(built_in_moduli, q) != built_in_moduli.end();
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
  const auto has = [&] {
    return ", and the ring has n = " + to_string(ring.n) + " and q = " + to_string(ring.q);
  };
  if (ring.shape != Ring::Shape::negacyclic) {
    throw unsupported("ring", "this core has only the negacyclic ring, modulo x^n + 1");
  }
  if (only_ring && ring != only_ring) {
    throw unsupported(ring.n == only_ring->n ? "q" : "a",
                      "this core needs n = " + to_string(only_ring->n) +
                          " and q = " + to_string(only_ring->q) + has());
  }
  if (!std::has_single_bit(ring.n) || ring.n < 256 || ring.n > 1024) {
    throw unsupported("a", "this core needs n to be 256, 512 or 1024" + has());
  }
  if (2 * ring.n > capacity) {
    throw unsupported("a", "this core has room for n up to " + to_string(capacity / 2) + has());
  }
  if (ring.q >= 1 << 15 || ring.q % ring.n != 1 || !(is_built_in(ring.q) || is_prime(ring.q))) {
    throw unsupported(
        "q", "this core needs q to be a prime below 2^15 that is 1 mod n, such as 12289" + has());
  }
  return std::countr_zero(ring.n) - (ring.q % (2 * ring.n) == 1 ? 0 : 1);
}

void NttCore::configure(const Ring& ring) {
  if (ring != ring_) {
    derive_constants(ring);
  }
  const Word log_n = std::countr_zero(ring.n);
  core_.execute("configure", sim::command(op_configure, ring.q | Word{q_inverse_} << 16 |
                                                            log_n << 32 | Word{layers_} << 36));
  if (!is_built_in(ring.q)) {
    load_table();
  }
}

void NttCore::derive_constants(const Ring& ring) {
  layers_ = description_.layers_for(ring);
  ring_ = ring;
  q_inverse_ = static_cast<uint16_t>(power(ring.q, radix / 2 - 1, radix));
  for (size_t exponent = 0; exponent < powers_of_r_.size(); ++exponent) {
    powers_of_r_[exponent] = static_cast<uint16_t>(power(radix, exponent, ring.q));
  }
  unscaling_ = static_cast<uint16_t>((radix * radix >> layers_) % ring.q);
}

// Entry i is R root^j, where j is i with its bits reversed. So each bit of i adds one factor.
void NttCore::load_table() {
  std::vector<uint16_t> table(size_t{1} << layers_);
  const uint64_t root = root_of_order(2 * table.size(), ring_.q);
  const Reducer reducer(ring_.q);
  table[0] = power_of_r(1);
  for (size_t bit = 1; bit < table.size(); bit *= 2) {
    const auto factor = static_cast<int32_t>(power(root, table.size() / 2 / bit, ring_.q));
    for (size_t i = 0; i < bit; ++i) {
      table[bit + i] = reducer.canonical(table[i] * factor);
    }
  }
  core_.execute("load", sim::command(op_load_table),
                pack_fields<uint16_t>(table, description_.per_word, field_width));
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
