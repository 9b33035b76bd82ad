// The clock loop. It is compiled into each core's library, next to the model that it drives.
#include "sim/model.hpp"

#include <bit>
#include <mutex>
#include <optional>
#include <utility>

#include "sim/model_runtime.hpp"

namespace ringmill::sim {
namespace {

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

}  // namespace
}  // namespace ringmill::sim

ringmill::sim::Model* ringmill_create_model(const ringmill::sim::Start& start) {
  // A new seed restarts the generator of every thread, so seeded models are made in turn.
  static std::mutex seeding;
  std::unique_lock turn(seeding, std::defer_lock);
  if (start.power_up > ringmill::sim::Start::ones) {
    turn.lock();
  }
  return new ringmill::sim::VerilatedCore(start);
}
