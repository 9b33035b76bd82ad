#pragma once

#include <variant>

#include "drivers/cyclic_driver.hpp"
#include "drivers/ntru_driver.hpp"
#include "drivers/ntt_driver.hpp"
#include "drivers/ring_driver.hpp"
#include "seams/kem.hpp"
#include "sim/port.hpp"
#include "support/error.hpp"

namespace ringmill::drivers {

// The driver that a core's command set calls for, seen through the lattice seams. With no core,
// every seam stays in software.
class Driver {
 public:
  explicit Driver(sim::Port* core) {
    if (!core) {
      return;
    }
    const std::string& command_set = core->command_set();
    if (command_set == "ring") {
      offload_.multiplier = &driver_.emplace<RingDriver>(*core);
    } else if (command_set == "montgomery") {
      offload_.multiplier = &driver_.emplace<CyclicDriver>(*core);
    } else if (command_set == "ntru") {
      offload_.ntru = &driver_.emplace<NtruDriver>(*core);
    } else if (command_set == "ntt") {
      NttDriver& driver = driver_.emplace<NttDriver>(*core);
      offload_ = {.multiplier = &driver, .mlkem = &driver};
    } else {
      throw engine_fault("there is no driver for the command set " + command_set);
    }
  }

  Driver(const Driver&) = delete;

  Offload offload() const { return offload_; }

 private:
  std::variant<std::monostate, RingDriver, CyclicDriver, NtruDriver, NttDriver> driver_;
  Offload offload_;
};

}  // namespace ringmill::drivers
