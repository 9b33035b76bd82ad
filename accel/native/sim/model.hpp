// What a Verilated core's shared library offers the harness.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace ringmill::sim {

using Word = uint64_t;

// One command packet and its reply, in progress.
struct Exchange {
  std::span<const Word> command;
  std::span<Word> reply;  // words that do not fit are counted, but dropped
  size_t sent = 0;
  size_t received = 0;
  bool finished = false;
};

struct Counters {
  static constexpr size_t max_units = 32;

  uint64_t cycles = 0;                     // rising edges driven
  std::array<uint64_t, max_units> busy{};  // of those, the ones with this activity bit set
};

class Model {
 public:
  virtual ~Model() = default;

  virtual void reset() = 0;

  // Drives the clock, with no back-pressure, until the reply ends or `max_cycles` have passed.
  virtual void run(Exchange& exchange, uint64_t max_cycles, Counters& counters) = 0;
};

}  // namespace ringmill::sim

// The only symbol that a model's library exports. The caller owns the model.
extern "C" [[gnu::visibility("default")]] ringmill::sim::Model* ringmill_create_model();
