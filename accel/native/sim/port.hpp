// All that a driver sees of a core. Behind it is a simulation, or the recording of one.
#pragma once

#include <string>
#include <string_view>

#include "sim/model.hpp"

namespace ringmill::sim {

// The first word of a command packet.
constexpr Word command(uint8_t opcode, Word arguments = 0) { return arguments << 8 | opcode; }

// A command with no operands and no results.
struct Order {
  std::string_view step;
  Word header;
};

class Port {
 public:
  virtual const std::string& command_set() const = 0;

  // The core's answer to `describe`: its parameters, as its command set lays them out.
  virtual std::span<const Word> description() const = 0;

  // Runs one command and charges its cycles to `step`. Anything but success, with exactly
  // results.size() words, is an engine fault.
  virtual void execute(std::string_view step, Word header, std::span<const Word> operands = {},
                       std::span<Word> results = {}) = 0;

  // The same for each in turn.
  virtual void execute_all(std::span<const Order> orders) {
    for (const Order& order : orders) {
      execute(order.step, order.header);
    }
  }

  // Clears the core, if a command has run since the last time.
  virtual void wipe() = 0;

 protected:
  ~Port() = default;
};

}  // namespace ringmill::sim
