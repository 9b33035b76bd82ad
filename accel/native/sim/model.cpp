// The clock loop. It is compiled into each core's library, next to the model that it drives.
#include "sim/model.hpp"

#include <verilated.h>

#include <algorithm>
#include <bit>
#include <cstdarg>
#include <cstdio>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

#include "Vcore.h"
#include "support/error.hpp"
#if RINGMILL_TRACED
#include "sim/waveform.hpp"
#endif

namespace ringmill::sim {
namespace {

#if !RINGMILL_TRACED
// Leaves nothing of tracing in the clock loop.
struct Waveform {
  Waveform(Vcore&, const std::string&, const Window&) {
    throw engine_fault("the core was not built for tracing");
  }

  bool add_edge() { return false; }
};
#endif

// One model's simulator. Verilator's run-time finds it through the thread.
struct Context : VerilatedContext {
  explicit Context(const Start& start)
      : prints(start.prints), unsettled(start.power_up != Start::zeros) {
    threads(1);
    traceEverOn(RINGMILL_TRACED);
    assertOn(false);
    randReset(static_cast<int>(std::min<uint32_t>(start.power_up, random_bits)));
    if (randReset() == random_bits) {
      // Verilator takes a positive seed, and starts badly from one with few bits set.
      randSeed(static_cast<int>(start.power_up * 0x9e3779b9 >> 2) + 1);
    }
  }

  static Context& current() { return *static_cast<Context*>(Verilated::threadContextp()); }

  // Verilator reports "... Assertion failed in TOP.NAME: MESSAGE", and only the name is no secret.
  void note_assertion(std::string_view report) {
    constexpr std::string_view lead = "Assertion failed in TOP.";
    if (const size_t start = report.find(lead); assertOn() && start != report.npos) {
      report.remove_prefix(start + lead.size());
      failed_assertion = report.substr(0, report.find_first_of(": \n"));
    }
  }

  static constexpr int random_bits = 2;

  bool prints;
  bool unsettled;  // The state is arbitrary, so what the RTL complains of is no fault.
  std::string failed_assertion;
};

// Activity changes rarely, so busy cycles are added up by the run and not by the cycle.
class ActivityMeter {
 public:
  explicit ActivityMeter(Counters& counters) : counters_(counters) {}
  ~ActivityMeter() { end_run(); }

  void count_cycle(uint32_t activity) {
    if (activity != activity_) {
      end_run();
      activity_ = activity;
    }
    ++run_length_;
  }

 private:
  void end_run() {
    for (uint32_t bits = activity_; bits != 0; bits &= bits - 1) {
      counters_.busy[std::countr_zero(bits)] += run_length_;
    }
    counters_.cycles += run_length_;
    run_length_ = 0;
  }

  Counters& counters_;
  uint32_t activity_ = 0;
  uint64_t run_length_ = 0;
};

class VerilatedCore final : public Model {
 public:
  explicit VerilatedCore(const Start& start) : context_(start), asserts_(start.asserts) {}

  ~VerilatedCore() override {
    enter();
    context_.assertOn(false);
    core_.final();
  }

  size_t units() const override { return RINGMILL_UNITS; }

  void record(const std::string& path, const Window& window) override {
    waveform_.emplace(core_, path, window);
  }

  // A later reset comes before the wipe that follows a fault, which no assertion may stop.
  void reset() override {
    enter();
    context_.assertOn(false);
    core_.in_tvalid_i = 0;
    core_.out_tready_i = 1;
    core_.rst_ni = 0;
    set_clock(0);
    set_clock(1);
    core_.rst_ni = 1;
    context_.unsettled = false;
    context_.assertOn(std::exchange(asserts_, false));
  }

  void run(Exchange& exchange, uint64_t max_cycles, Counters& counters) override {
    enter();
    ActivityMeter meter(counters);
    for (uint64_t cycle = 0; cycle < max_cycles && !exchange.finished; ++cycle) {
      offer_command(exchange);
      set_clock(0);
      record_edge();
      exchange.sent += core_.in_tvalid_i && core_.in_tready_o;
      accept_reply(exchange);
      meter.count_cycle(core_.activity_o);
      set_clock(1);
      if (record_edge()) {
        ++counters.recorded;
      }
    }
  }

 private:
  void enter() { Verilated::threadContextp(&context_); }

  void set_clock(bool level) {
    core_.clk_i = level;
    core_.eval();
  }

  bool record_edge() { return waveform_ && waveform_->add_edge(); }

  void offer_command(const Exchange& exchange) {
    const size_t left = exchange.command.size() - exchange.sent;
    core_.in_tvalid_i = left > 0;
    core_.in_tlast_i = left == 1;
    core_.in_tdata_i = left > 0 ? exchange.command[exchange.sent] : 0;
  }

  void accept_reply(Exchange& exchange) const {
    if (!core_.out_tvalid_o) {
      return;
    }
    if (exchange.received < exchange.reply.size()) {
      exchange.reply[exchange.received] = core_.out_tdata_o;
    }
    ++exchange.received;
    exchange.finished = core_.out_tlast_o;
  }

  Context context_;
  bool asserts_;
  Vcore core_{&context_};
  std::optional<Waveform> waveform_;
};

// Says where, but not what the RTL printed, which may be secret.
[[noreturn]] void end_simulation(const std::string& what, const char* file, int line) {
  const std::string_view path = file ? file : "";
  const std::string name(path.substr(path.rfind('/') + 1));
  const bool placed = !name.empty() && line != 0;
  throw engine_fault("the core " + what +
                     (placed ? " at " + name + ":" + std::to_string(line) : ""));
}

}  // namespace
}  // namespace ringmill::sim

// These replace Verilator's own, which end the process.
void vl_finish(const char* file, int line, const char*) {
  ringmill::sim::end_simulation("called $finish", file, line);
}

void vl_stop(const char* file, int line, const char*) {
  const auto& context = ringmill::sim::Context::current();
  if (!context.unsettled) {
    const std::string& name = context.failed_assertion;
    ringmill::sim::end_simulation(
        name.empty() ? "called $stop, $error or $fatal" : "failed the assertion " + name, file,
        line);
  }
}

void vl_fatal(const char* file, int line, const char*, const char* message) {
  const std::string reason = message;
  ringmill::sim::end_simulation(reason.find("converge") != std::string::npos
                                    ? "has a combinational loop that never settles, in the module"
                                    : "stopped its simulator (" + reason + ")",
                                file, line);
}

void ringmill_print(const char* format, ...) {
  auto& context = ringmill::sim::Context::current();
  std::va_list arguments;
  va_start(arguments, format);
  // All that the RTL prints comes as one string, which is not copied.
  if (format == std::string_view("%s")) {
    std::va_list copy;
    va_copy(copy, arguments);
    context.note_assertion(va_arg(copy, const char*));
    va_end(copy);
  }
  if (context.prints) {
    std::vprintf(format, arguments);
  }
  va_end(arguments);
}

ringmill::sim::Model* ringmill_create_model(const ringmill::sim::Start& start) {
  // A new seed restarts the generator of every thread, so seeded models are made in turn.
  static std::mutex seeding;
  std::unique_lock turn(seeding, std::defer_lock);
  if (start.power_up > ringmill::sim::Start::ones) {
    turn.lock();
  }
  return new ringmill::sim::VerilatedCore(start);
}
