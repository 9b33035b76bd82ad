#pragma once

#include <atomic>

#include "support/error.hpp"

namespace ringmill {

// A flag that one thread raises to stop the work of another.
class Cancellation {
 public:
  void cancel() { cancelled_.store(true, std::memory_order_relaxed); }
  bool cancelled() const { return cancelled_.load(std::memory_order_relaxed); }

  void throw_if_cancelled() const {
    if (cancelled()) {
      throw Error(Error::Kind::cancelled, "the request was cancelled");
    }
  }

 private:
  std::atomic<bool> cancelled_ = false;
};

}  // namespace ringmill
