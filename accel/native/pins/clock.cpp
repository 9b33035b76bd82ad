#include "pins/clock.hpp"

#include "support/error.hpp"

namespace ringmill::pins {

using Time = std::chrono::steady_clock;

Clock::Clock(const sim::Parent& parent, sim::ModelWithPins& model, Wiring wiring)
    : parent_(parent), model_(model), wiring_(std::move(wiring)) {
  parent_.send({.counters = {}, .units = wiring_.activity.size()});
}

std::vector<Word> Clock::begin_command() {
  reported_cycles_ = step_start_ = 0;
  std::vector<Word> packet = parent_.receive_payload<Word>(await_run());
  report_.sent = packet.size();
  return packet;
}

void Clock::begin_step(const std::string& name) {
  if (command_cycles() > step_start_) {
    step_start_ = command_cycles();
    step_.copy(report_.ended_step.data(), report_.ended_step.size() - 1);
    send_report();
    await_run();
  }
  step_ = name;
}

void Clock::finish_command(std::span<const Word> reply) {
  step_.copy(report_.ended_step.data(), report_.ended_step.size() - 1);
  report_.received = reply.size();
  report_.finished = true;
  send_report(reply.first(std::min<size_t>(reply.size(), request_.reply_room)));
}

void Clock::refuse_command(const std::string& reason) {
  begin_step(step_);
  report_ = {};
  parent_.send_fault(reason.c_str(), true);
}

void Clock::reset() {
  settle();  // This runs the initial blocks, even of a design with no reset.
  hold_reset([this] {
    set_level(0);
    set_level(1);
  });
}

void Clock::record(const std::string& path, const sim::Window& window) {
  model_.record(path, window);
  is_recording_ = true;
}

void Clock::hold_reset(const std::function<void()>& drive_cycle) {
  model_.set_resetting(true);
  if (wiring_.reset) {
    set(*wiring_.reset, wiring_.reset_is_high);
    for (uint64_t cycle = 0; cycle < wiring_.reset_cycles; ++cycle) {
      drive_cycle();
    }
    set(*wiring_.reset, !wiring_.reset_is_high);
  }
  model_.set_resetting(false);
}

// The last cycle that the watchdog allows is never driven. So it is this process that trips, which
// can say where the driver was waiting.
void Clock::stop() {
  if (command_cycles() + 1 >= wiring_.watchdog_cycles) {
    throw engine_fault("the step " + step_ + " tripped the watchdog: the call had no end after " +
                       std::to_string(wiring_.watchdog_cycles) + " cycles (watchdog_cycles)");
  }
  const uint64_t cycles = report_.counters.cycles;
  if (cycles == request_.max_cycles || (cycles > 0 && Time::now() >= report_due_)) {
    send_report();
    await_run();
  }
  plan_next_stop();
}

void Clock::send_report(std::span<const Word> reply) {
  parent_.send(report_, reply);
  reported_cycles_ += report_.counters.cycles;
  report_ = {};
}

sim::Request Clock::await_run() {
  request_ = parent_.await_run(*this);
  report_due_ = Time::now() + sim::Parent::report_interval;
  plan_next_stop();
  return request_;
}

void Clock::plan_next_stop() {
  next_stop_ = std::min({report_.counters.cycles + sim::Parent::slice_cycles, request_.max_cycles,
                         wiring_.watchdog_cycles - 1 - reported_cycles_});
}

}  // namespace ringmill::pins
