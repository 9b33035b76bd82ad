#pragma once

#include <memory>

#include "drivers/cyclic_driver.hpp"
#include "drivers/ntru_driver.hpp"
#include "drivers/ring_driver.hpp"
#include "seams/kem.hpp"
#include "sim/core.hpp"

namespace ringmill::drivers {

// The driver that a core's command set calls for, seen through the lattice seams. With no core,
// every seam stays in software.
class Driver {
 public:
  explicit Driver(sim::Core* core) {
    if (core && core->command_set() == "ring") {
      multiplier_ = std::make_unique<RingDriver>(*core);
    } else if (core && core->command_set() == "montgomery") {
      multiplier_ = std::make_unique<CyclicDriver>(*core);
    } else if (core && core->command_set() == "ntru") {
      ntru_ = std::make_unique<NtruDriver>(*core);
    } else if (core) {
      throw engine_fault("there is no driver for the command set " + core->command_set());
    }
  }

  Offload offload() const { return {.multiplier = multiplier_.get(), .ntru = ntru_.get()}; }

 private:
  std::unique_ptr<RingMultiplier> multiplier_;
  std::unique_ptr<ntru::Coprocessor> ntru_;
};

}  // namespace ringmill::drivers
