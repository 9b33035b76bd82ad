// The harness: runs commands on a simulated core, and keeps the account of what they cost.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/child.hpp"
#include "sim/model.hpp"
#include "sim/port.hpp"
#include "sim/timeline.hpp"
#include "support/cancellation.hpp"
#include "support/secret.hpp"

namespace ringmill::sim {

// A compiled core. Any number of threads may each make their own Core from it.
struct Design {
  Design(std::string library, std::string command_set, uint64_t watchdog_cycles,
         std::optional<Isolation> isolation);

  std::string library;
  std::string command_set;   // chooses the driver
  uint64_t watchdog_cycles;  // a single command that takes longer has hung
  // With isolation the library is never loaded here, and `create_model` is null.
  std::optional<Isolation> isolation;
  CreateModel* create_model;
  Start start;
  // If this is given, the core is not asked. The host words a Python driver's, once it is checked.
  std::optional<std::vector<Word>> description;
};

// Watches one core's work, after its start-up.
struct Probe {
  std::string waveform_path;  // empty for no waveform
  Window window;
  Timeline timeline{window};
};

struct Step {
  std::string name;
  uint64_t count = 0;  // commands
  uint64_t cycles = 0;
};

struct Cost {
  Counters counters;
  std::vector<Step> steps;  // in order of first use; their cycles add up to counters.cycles
  std::chrono::nanoseconds simulator_time{};
};

// One instance of a design, fresh from reset. It is made, used and destroyed on one thread.
class Core final : public Port {
 public:
  Core(const Design& design, const Cancellation& cancellation);
  Core(const Core&) = delete;
  ~Core();

  // Wipes the core, and only then begins to count its cost. `probe` may be null.
  void start_up(Probe* probe);

  const std::string& command_set() const override { return design_.command_set; }
  std::span<const Word> description() const override { return description_; }
  void execute(std::string_view step, Word header, std::span<const Word> operands,
               std::span<Word> results) override;
  void execute_all(std::span<const Order> orders) override;
  void wipe() override;

  size_t units() const { return model_->units(); }

  // Sends any packet, and returns the whole reply unjudged.
  SecretVector<Word> exchange(std::string_view step, std::span<const Word> packet,
                              size_t max_reply_words);

  const Cost& cost() const { return cost_; }

 private:
  // Returns the part of `room` that the reply filled.
  std::span<Word> transfer(std::string_view step, std::span<const Word> packet,
                           std::span<Word> room);
  void require_success(Word header, std::span<const Word> reply) const;
  void run(Exchange& exchange);
  // With the cycles since the last charge.
  void charge(std::string_view step);

  const Design& design_;
  std::unique_ptr<Model> model_;
  const Cancellation& cancellation_;
  Probe* probe_ = nullptr;
  std::vector<Word> description_;
  bool holds_operands_ = false;
  Cost cost_;
  uint64_t charged_cycles_ = 0;
};

}  // namespace ringmill::sim
