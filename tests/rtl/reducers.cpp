// Usage: Vcore REDUCER Q A_COUNT B_COUNT
// Runs a reducer of reducers.sv on every a and b below their counts, and prints how many of its
// results agree with the processor's own division.
#include <cinttypes>
#include <cstdio>
#include <functional>
#include <map>
#include <string>

#include "Vcore.h"

namespace {

struct Reducer {
  uint64_t stages;
  std::function<bool(uint64_t a, uint64_t b)> is_right;
};

std::map<std::string, Reducer> reducers_of(const Vcore& core) {
  constexpr uint64_t ones = 0x5555555555555555;
  const uint64_t q = core.q_i;
  const auto equal = [](const auto& output, auto expected) -> Reducer {
    return {1, [&output, expected](auto a, auto b) { return output == expected(a, b); }};
  };
  const auto is_montgomery_product = [&core, q](auto a, auto b) {
    const uint64_t product = core.ntt_product_o;
    return product < q && (product << 16) % q == a * b % q;
  };
  // 2 q is -q modulo 3, and keeps the sum from being negative.
  const auto centred = [q](auto a, auto) { return (a < q / 2 ? a : a + 2 * q) % 3; };
  const auto sum = [q](auto a, auto b) { return (a + b) % q; };
  const auto difference = [q](auto a, auto b) { return (a + q - b) % q; };
  const auto residue = [q](auto a, auto) { return a % q; };
  return {
      {"ntt-montgomery", {4, is_montgomery_product}},
      {"ntt-sum", equal(core.ntt_sum_o, sum)},
      {"ntt-difference", equal(core.ntt_difference_o, difference)},
      {"xnet-barrett", {2, [&core, q](auto a, auto) { return core.xnet_residue_o == a % q; }}},
      {"xnet-sum", equal(core.xnet_sum_o, sum)},
      {"ntru-mod-q", equal(core.ntru_mod_q_o, residue)},
      {"ntru-mod-3", equal(core.ntru_mod_3_o, residue)},
      {"ntru-centred-mod-3", equal(core.ntru_centred_mod_3_o, centred)},
      {"ntru-trit-sum", equal(core.ntru_trit_sum_o, sum)},
      {"ntru-trit-product",
       equal(core.ntru_trit_product_o, [](auto a, auto b) { return a * b % 3; })},
      {"ntru-word-sum",
       equal(core.ntru_word_sum_o, [](auto a, auto b) { return (a + b) % 3 * ones; })},
      {"compact-mod-3", equal(core.compact_mod_3_o, residue)},
      {"mlkem-residue", {2, [&core, q](auto a, auto) { return core.mlkem_residue_o == a % q; }}},
      {"mlkem-sum", equal(core.mlkem_sum_o, sum)},
      {"mlkem-difference", equal(core.mlkem_difference_o, difference)},
      {"mlkem-half", equal(core.mlkem_half_o, [q](auto a, auto) { return a * (q + 1) / 2 % q; })},
  };
}

void set_modulus(Vcore& core, uint64_t q) {
  core.q_i = q;
  core.q_bits_i = 64 - __builtin_clzll(q - 1);
  core.q_reciprocal_i = (uint64_t{1} << (31 + core.q_bits_i)) / q;
  core.q_inverse_i = 1;
  while (q % 2 == 1 && static_cast<uint16_t>(core.q_inverse_i * q) != 1) {
    core.q_inverse_i += 2;
  }
}

}  // namespace

int main(int, char** arguments) {
  Vcore core;
  set_modulus(core, std::stoull(arguments[2]));
  const std::string name = arguments[1];
  core.with_ntru_i = name.rfind("ntru", 0) == 0;
  const Reducer reducer = reducers_of(core).at(name);
  const uint64_t b_count = std::stoull(arguments[4]);
  const uint64_t inputs = std::stoull(arguments[3]) * b_count;

  uint64_t right = 0;
  for (uint64_t edges = 0; edges < inputs + reducer.stages; ++edges) {
    if (edges >= reducer.stages) {
      const uint64_t finished = edges - reducer.stages;
      right += reducer.is_right(finished / b_count, finished % b_count);
    }
    core.a_i = edges % inputs / b_count;
    core.b_i = edges % b_count;
    for (const bool level : {false, true}) {
      core.clk_i = level;
      core.eval();
    }
  }
  std::printf("%" PRIu64 "\n", right);
}
