#include "drivers/ntru_driver.hpp"

#include <utility>

#include "drivers/fields.hpp"
#include "support/phases.hpp"

namespace ringmill::drivers {
namespace {

using sim::Word;

enum Opcode : uint8_t { op_load = 0x10, op_store, op_key_pair, op_encrypt, op_decrypt };

// Where the operations find their operands and leave their results, and in fields of how many bits.
struct Place {
  Word page;
  unsigned width;
};

constexpr Word page_words = 32;
constexpr Place first_sample{8, 16};
constexpr Place second_sample{16, 16};
constexpr Place sorting_keys{16, 32};
constexpr Place h_inverse{32, 16};
constexpr Place h_or_c{40, 16};
constexpr Place f{48, 2};
constexpr Place f_inverse{49, 2};
constexpr Place r{51, 2};
constexpr Place m{52, 2};

template <class Value>
void load(sim::Port& core, Place place, std::span<const Value> values) {
  const SecretVector<Word> words = pack_fields(values, 64 / place.width, place.width);
  core.execute("load", sim::command(op_load, place.page * page_words | words.size() << 16), words);
}

void store(sim::Port& core, Place place, std::span<int16_t> values) {
  SecretVector<Word> words(ceil_div(values.size(), 64 / place.width));
  core.execute("store", sim::command(op_store, place.page * page_words | words.size() << 16), {},
               words);
  unpack_fields(values, words, 64 / place.width, place.width);
}

// The core writes -1 as 2.
void load_ternary(sim::Port& core, Place place, std::span<const int16_t> polynomial) {
  SecretVector<int16_t> trits(polynomial.size());
  std::ranges::transform(polynomial, trits.begin(), [](int16_t c) { return c + (c >> 15 & 3); });
  load<int16_t>(core, place, trits);
}

void store_ternary(sim::Port& core, Place place, std::span<int16_t> polynomial) {
  store(core, place, polynomial);
  std::ranges::transform(polynomial, polynomial.begin(),
                         [](int16_t c) { return (c & 1) - (c >> 1); });
}

void load_bytes(sim::Port& core, Place place, ByteView bytes) {
  SecretVector<int16_t> widened(bytes.size());
  std::ranges::copy(bytes, widened.begin());
  load<int16_t>(core, place, widened);
}

void load_samples(sim::Port& core, const ntru::Parameters& set, ByteView random) {
  load_bytes(core, first_sample, take(random, set.n - 1));
  if (set.hrss) {
    return load_bytes(core, second_sample, random);
  }
  SecretVector<int32_t> keys(set.n - 1);
  ntru::unpack_sorting_keys(keys, set, random);
  load<int32_t>(core, sorting_keys, keys);
}

Word header(Opcode opcode, const ntru::Parameters& set) {
  return sim::command(opcode, set.n | set.q_bits << 16 | (set.hrss ? 0 : set.weight()) << 32);
}

}  // namespace

void NtruDriver::key_pair(const ntru::Parameters& set, ByteView random, Out h,
                          PrivateKey<Out> key) {
  const PhaseMark mark(Phase::driver);
  load_samples(core_, set, random);
  core_.execute("key_pair", header(op_key_pair, set));
  store(core_, h_or_c, h);
  store_ternary(core_, f, key.f);
  store_ternary(core_, f_inverse, key.f_inverse);
  store(core_, h_inverse, key.h_inverse);
}

void NtruDriver::encrypt(const ntru::Parameters& set, In h, ByteView random, Out c,
                         Plaintext plaintext) {
  const PhaseMark mark(Phase::driver);
  load(core_, h_or_c, h);
  load_samples(core_, set, random);
  core_.execute("encrypt", header(op_encrypt, set));
  store(core_, h_or_c, c);
  store_ternary(core_, r, plaintext.r);
  store_ternary(core_, m, plaintext.m);
}

Mask NtruDriver::decrypt(const ntru::Parameters& set, PrivateKey<In> key, In c,
                         Plaintext plaintext) {
  const PhaseMark mark(Phase::driver);
  load(core_, h_or_c, c);
  load_ternary(core_, f, key.f);
  load_ternary(core_, f_inverse, key.f_inverse);
  load(core_, h_inverse, key.h_inverse);
  core_.execute("decrypt", header(op_decrypt, set));
  store_ternary(core_, r, plaintext.r);
  store_ternary(core_, m, plaintext.m);
  // The verdict stands in for r's last coefficient.
  return is_zero(std::exchange(plaintext.r.back(), 0));
}

}  // namespace ringmill::drivers
