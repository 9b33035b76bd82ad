#pragma once

#include <atomic>
#include <functional>

namespace ringmill::bindings {

// One thread sets it to ask another's batch to pause before its next item.
class PauseFlag {
 public:
  void set() { wanted_.store(true, std::memory_order_relaxed); }
  bool take() { return wanted_.exchange(false, std::memory_order_relaxed); }

 private:
  std::atomic<bool> wanted_ = false;
};

// How a batch shares its engine. Without a flag it never pauses.
struct Pause {
  PauseFlag* wanted = nullptr;
  std::function<void()> wait;

  void if_wanted() const {
    if (wanted && wanted->take()) {
      wait();
    }
  }
};

}  // namespace ringmill::bindings
