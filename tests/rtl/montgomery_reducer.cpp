// Runs ntt_montgomery on every pair of residues mod the q in its argument, and prints their number.
#include <cstdio>
#include <cstdlib>

#include "Vcore.h"

int main(int, char** arguments) {
  constexpr uint64_t stages = 4;
  const uint64_t q = std::strtoul(arguments[1], nullptr, 10);
  Vcore core;
  core.enable_i = 1;
  core.q_i = q;
  core.q_inverse_i = 1;
  while (static_cast<uint16_t>(core.q_inverse_i * q) != 1) {
    core.q_inverse_i += 2;
  }

  uint64_t checked = 0;
  for (uint64_t a = 0; a < q; ++a) {
    for (uint64_t cycle = 0; cycle < q + stages; ++cycle) {
      if (cycle >= stages) {
        const uint64_t result = core.product_o;
        checked += result < q && (result << 16) % q == a * (cycle - stages) % q;
      }
      core.a_i = a;
      core.b_i = cycle < q ? cycle : 0;
      for (const bool level : {false, true}) {
        core.clk_i = level;
        core.eval();
      }
    }
  }
  std::printf("%llu\n", static_cast<unsigned long long>(checked));
}
