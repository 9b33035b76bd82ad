// Marks that say what kind of work the host is doing, for the lab's account of its time.
#pragma once

#include <atomic>

namespace ringmill {

// docs/hardware/host-time.md says what belongs to each. Work outside every mark is the driver's.
enum class Phase { hashing, sampling, packing, arithmetic, driver };

// Puts the calling thread into a phase, and returns the one that it was in.
using PhaseSwitch = Phase (*)(Phase);

// Null unless phases are being timed. Each shared library has its own.
inline std::atomic<PhaseSwitch> phase_switch = nullptr;

// Its scope belongs to a phase, except for marks inside it. Untimed, it costs a load and two tests.
class PhaseMark {
 public:
  explicit PhaseMark(Phase phase) : switch_(phase_switch.load(std::memory_order_relaxed)) {
    if (switch_) [[unlikely]] {
      outer_ = switch_(phase);
    }
  }

  PhaseMark(const PhaseMark&) = delete;

  ~PhaseMark() {
    if (switch_) [[unlikely]] {
      switch_(outer_);
    }
  }

 private:
  PhaseSwitch switch_;
  Phase outer_{};
};

}  // namespace ringmill
