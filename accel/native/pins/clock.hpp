// The clock of a design that has a Python driver. It counts each edge, and reports to the parent.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "pins/signal.hpp"
#include "sim/parent.hpp"

namespace ringmill::pins {

struct Wiring {
  std::vector<Signal> clocks;
  std::optional<Signal> reset;
  bool reset_is_high;
  uint64_t reset_cycles;
  std::vector<Condition> activity;
  uint64_t watchdog_cycles;
};

// The driver runs a command from start to end. So where the parent wants to look at the counters,
// the clock stops in the middle of whatever the driver is doing, and waits to be told to go on.
class Clock {
 public:
  // Tells the parent that the model is ready.
  Clock(const sim::Parent& parent, sim::ModelWithPins& model, Wiring wiring);

  // Waits for the next command's packet.
  std::vector<Word> begin_command();
  // Ends the step that was running. The cycles from now on are charged to this one.
  void begin_step(const std::string& name);
  void finish_command(std::span<const Word> reply);
  void refuse_command(const std::string& reason);

  // Inputs that are set any other way may not reach the outputs until the next edge.
  void set(const Signal& input, Word value) {
    input.set(value);
    unsettle();
  }

  void unsettle() { is_settled_ = false; }

  // Leaves the outputs as the next rising edge will find them.
  void settle() {
    if (!is_settled_) {
      set_level(0);
      is_settled_ = true;
    }
  }

  // Drives one rising edge.
  void tick() {
    if (report_.counters.cycles == next_stop_) [[unlikely]] {
      stop();
    }
    settle();
    sim::Counters& counters = report_.counters;
    for (size_t unit = 0; unit < wiring_.activity.size(); ++unit) {
      counters.busy[unit] += wiring_.activity[unit].holds();
    }
    record_edge();
    set_level(1);
    counters.recorded += record_edge();
    ++counters.cycles;
    unsettle();
  }

  // Ticks until the next edge would find that `holds()`. Returns how many it took.
  uint64_t wait(auto holds) {
    uint64_t cycles = 0;
    for (settle(); !holds(); settle()) {
      tick();
      ++cycles;
    }
    return cycles;
  }

  // Holds the reset for the manifest's cycles, and counts them.
  void reset_within_command() {
    hold_reset([this] { tick(); });
  }

  // These two are for the parent, between commands.
  void reset();
  void record(const std::string& path, const sim::Window& window);

 private:
  void set_level(bool level) {
    for (const Signal& clock : wiring_.clocks) {
      clock.bytes().front() = level;
    }
    model_.evaluate();
  }

  bool record_edge() { return is_recording_ && model_.record_edge(); }

  void hold_reset(const std::function<void()>& drive_cycle);
  void stop();
  void send_report(std::span<const Word> reply = {});
  sim::Request await_run();
  void plan_next_stop();
  uint64_t command_cycles() const { return reported_cycles_ + report_.counters.cycles; }

  const sim::Parent& parent_;
  sim::ModelWithPins& model_;
  Wiring wiring_;
  bool is_settled_ = false;
  bool is_recording_ = false;

  sim::Request request_{};
  sim::Report report_;  // what the parent has yet to be told
  std::chrono::steady_clock::time_point report_due_;
  uint64_t next_stop_ = 0;        // in the report's cycles
  uint64_t reported_cycles_ = 0;  // of this command

  std::string step_;
  uint64_t step_start_ = 0;  // in the command's cycles
};

}  // namespace ringmill::pins
