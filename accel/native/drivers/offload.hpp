#pragma once

#include <variant>

#include "drivers/cyclic_driver.hpp"
#include "drivers/kem_driver.hpp"
#include "drivers/ntru_driver.hpp"
#include "drivers/ntt_driver.hpp"
#include "drivers/python/kem.hpp"
#include "drivers/python/polynomials.hpp"
#include "drivers/ring_driver.hpp"
#include "seams/kem.hpp"
#include "sim/port.hpp"
#include "support/error.hpp"

namespace ringmill::drivers {

// The driver that a core's command set calls for, seen through the lattice seams. With no core,
// every seam stays in software.
class Driver {
 public:
  Driver(sim::Port* core, const Schemes& software) {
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
    } else if (python::Methods::are_behind(core)) {
      offload_ =
          driver_
              .emplace<python::PolynomialMethods>(python::Methods(*core), software.mlkem_passes())
              .offload();
    } else {
      throw unsupported("engine", "this core does not do that");
    }
  }

  Driver(const Driver&) = delete;

  Offload offload() const { return offload_; }

 private:
  std::variant<std::monostate, RingDriver, CyclicDriver, NtruDriver, NttDriver,
               python::PolynomialMethods>
      driver_;
  Offload offload_;
};

// The core's own operations of the KEM with this name. Null unless it has them.
inline std::unique_ptr<WholeKem> open_whole_kem(sim::Port* core, std::string_view name,
                                                const Schemes& software) {
  if (python::Methods::are_behind(core) && python::Methods(*core).has(name)) {
    return std::make_unique<python::KemMethods>(python::Methods(*core), name,
                                                *software.find_kem(name));
  }
  if (core && core->command_set() == "kem") {
    if (const auto number = find_name(core->description().subspan(1), name)) {
      return std::make_unique<KemDriver>(*core, *number, *software.find_kem(name));
    }
  }
  return nullptr;
}

}  // namespace ringmill::drivers
