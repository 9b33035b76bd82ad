// The headers of docs/engines/montgomery-commands.md.
#pragma once

#include "sim/port.hpp"

namespace ringmill::drivers::montgomery {

enum class Opcode : uint8_t {
  set_modulus = 0x10,
  load = 0x11,
  store = 0x12,
  multiply = 0x13,
  add = 0x14,
  subtract = 0x15,
  select = 0x16,
};

enum Mode { mode_prime, mode_binary, mode_cyclic, mode_ternary };

// Bits of the description's fourth word, beside those of the modes.
constexpr sim::Word can_overlap = sim::Word{1} << 32;
constexpr sim::Word takes_inverse = sim::Word{1} << 33;

// Bits of a header, for a core that can overlap.
constexpr sim::Word second_modulus = sim::Word{1} << 50;
constexpr sim::Word may_overlap = sim::Word{1} << 51;

struct Arguments {
  sim::Word to = 0;
  sim::Word a = 0;
  sim::Word b = 0;
  sim::Word size = 0;
  sim::Word mode = mode_prime;
};

constexpr sim::Word header(Opcode opcode, const Arguments& arguments) {
  const auto [to, a, b, size, mode] = arguments;
  return sim::command(static_cast<uint8_t>(opcode),
                      to | a << 8 | b << 16 | size << 24 | mode << 40);
}

}  // namespace ringmill::drivers::montgomery
