// What a Verilated core's shared library offers the harness.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace ringmill::sim {

using Word = uint64_t;

// One command packet and its reply, in progress.
struct Exchange {
  std::span<const Word> command;
  std::span<Word> reply;  // words that do not fit are counted, but dropped
  size_t sent = 0;
  size_t received = 0;
  bool finished = false;
  std::string ended_step = {};  // A Python driver divides a command into steps of its own.
};

struct Counters {
  static constexpr size_t max_units = 32;

  uint64_t cycles = 0;                     // rising edges driven
  std::array<uint64_t, max_units> busy{};  // of those, the ones with this activity bit set
  uint64_t recorded = 0;                   // and the ones that are in a waveform

  Counters& operator+=(const Counters& more) {
    cycles += more.cycles;
    for (size_t unit = 0; unit < max_units; ++unit) {
      busy[unit] += more.busy[unit];
    }
    recorded += more.recorded;
    return *this;
  }
};

// The cycles that a waveform is to hold, counted from the moment that it is asked for.
struct Window {
  uint64_t first_cycle;
  uint64_t cycles;
  uint64_t max_bytes;  // no cycle is begun once the file is this long
  uint64_t half_period_ps;
};

// How a model starts.
struct Start {
  // What the registers and RAMs hold before the first reset. Any other value seeds random bits.
  enum PowerUp : uint32_t { zeros, ones };

  uint32_t power_up = zeros;
  bool asserts = false;  // from the end of the first reset until the next one
  bool prints = false;   // on standard output. What RTL prints may be secret.
};

// RTL that ends its simulation makes a method throw an engine fault.
class Model {
 public:
  virtual ~Model() = default;

  // The width of activity_o.
  virtual size_t units() const = 0;

  virtual void reset() = 0;

  // Starts a VCD file. Only a library that was built for tracing can.
  virtual void record(const std::string& path, const Window& window) = 0;

  // Drives the clock, with no back-pressure, until the reply ends or `max_cycles` have passed.
  // It may return sooner, but drives a cycle or ends a step or the reply.
  virtual void run(Exchange& exchange, uint64_t max_cycles, Counters& counters) = 0;
};

using CreateModel = Model*(const Start&);

}  // namespace ringmill::sim

// The only symbol that a model's library exports. The caller owns the model.
extern "C" [[gnu::visibility("default")]] ringmill::sim::Model* ringmill_create_model(
    const ringmill::sim::Start& start);
