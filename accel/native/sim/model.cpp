// The clock loop. It is compiled into each core's library, next to the model that it drives.
#include "sim/model.hpp"

#include <verilated.h>

#include <bit>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "Vcore.h"
#if RINGMILL_TRACED
#include "sim/waveform.hpp"
#endif

namespace ringmill::sim {
namespace {

#if !RINGMILL_TRACED
// Leaves nothing of tracing in the clock loop.
struct Waveform {
  Waveform(Vcore&, const std::string&, const Window&) {
    throw std::runtime_error("was not built for tracing");
  }

  bool add_edge() { return false; }
};
#endif

struct SingleThreadedContext : VerilatedContext {
  SingleThreadedContext() {
    threads(1);
    traceEverOn(RINGMILL_TRACED);
  }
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
  ~VerilatedCore() override { core_.final(); }

  size_t units() const override { return RINGMILL_UNITS; }

  void record(const std::string& path, const Window& window) override {
    waveform_.emplace(core_, path, window);
  }

  void reset() override {
    core_.in_tvalid_i = 0;
    core_.out_tready_i = 1;
    core_.rst_ni = 0;
    set_clock(0);
    set_clock(1);
    core_.rst_ni = 1;
  }

  void run(Exchange& exchange, uint64_t max_cycles, Counters& counters) override {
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

  SingleThreadedContext context_;
  Vcore core_{&context_};
  std::optional<Waveform> waveform_;
};

// Says where, but not what the RTL printed, which may be secret.
[[noreturn]] void end_simulation(const std::string& what, const char* file, int line) {
  const std::string_view path = file ? file : "";
  const std::string name(path.substr(path.rfind('/') + 1));
  throw std::runtime_error(
      name.empty() || line == 0 ? what : what + " at " + name + ":" + std::to_string(line));
}

}  // namespace
}  // namespace ringmill::sim

// These replace Verilator's own, which end the process.
void vl_finish(const char* file, int line, const char*) {
  ringmill::sim::end_simulation("called $finish", file, line);
}

void vl_stop(const char* file, int line, const char*) {
  ringmill::sim::end_simulation("called $stop, $error or $fatal", file, line);
}

void vl_fatal(const char* file, int line, const char*, const char* message) {
  const std::string reason = message;
  ringmill::sim::end_simulation(reason.find("converge") != std::string::npos
                                    ? "has a combinational loop that never settles, in the module"
                                    : "stopped its simulator (" + reason + ")",
                                file, line);
}

ringmill::sim::Model* ringmill_create_model() { return new ringmill::sim::VerilatedCore; }
