// When a core's units worked and its commands ran. The clock loop knows nothing of this: the
// harness stops it now and then, and reads its counters.
#pragma once

#include <algorithm>
#include <vector>

#include "sim/model.hpp"

namespace ringmill::sim {

class Timeline {
 public:
  struct Command {
    size_t step;  // its place among the cost's steps
    uint64_t cycles;
  };

  // Only the window's cycles are sampled.
  explicit Timeline(const Window& window) : first_(window.first_cycle), length_(window.cycles) {}

  uint64_t cycles_to_next_sample(const Counters& now) const {
    if (now.cycles < first_) {
      return first_ - now.cycles;
    }
    const uint64_t elapsed = now.cycles - first_;
    return elapsed < length_ ? std::min(interval_ - elapsed % interval_, length_ - elapsed)
                             : UINT64_MAX;
  }

  // The length of the run is not known beforehand, so the samples are thinned as it goes on.
  void observe(const Counters& now) {
    if (!is_due(now) || (!samples_.empty() && samples_.back().cycles == now.cycles)) {
      return;
    }
    samples_.push_back(now);
    if (samples_.size() == max_samples) {
      interval_ *= 2;
      std::erase_if(samples_, [&](const Counters& sample) { return !is_due(sample); });
    }
  }

  void add_command(size_t step, uint64_t cycles) { commands_.push_back({step, cycles}); }

  // The counters at the window's start, at equal intervals, and at its end if that was reached.
  const std::vector<Counters>& samples() const { return samples_; }
  const std::vector<Command>& commands() const { return commands_; }

 private:
  static constexpr size_t max_samples = 2048;

  bool is_due(const Counters& now) const {
    const uint64_t elapsed = now.cycles - first_;
    return now.cycles >= first_ &&
           (elapsed == length_ || (elapsed < length_ && elapsed % interval_ == 0));
  }

  uint64_t first_;
  uint64_t length_;
  uint64_t interval_ = 1;
  std::vector<Counters> samples_;
  std::vector<Command> commands_;
};

}  // namespace ringmill::sim
