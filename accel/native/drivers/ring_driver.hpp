// Matrix-vector products on any core that speaks the ring command set.
#pragma once

#include <optional>

#include "drivers/ring_core.hpp"

namespace ringmill::drivers {

// A ring that the core cannot hold throws `unsupported` before any command runs.
class RingDriver final : public RingMultiplier {
 public:
  explicit RingDriver(sim::Core& core) : core_(core) {}

  void multiply(const Ring& ring, Residues matrix, SmallPolynomials vector,
                MutableResidues out) override;

 private:
  void restart_sum(MutableResidues scratch);

  RingCore core_;
  std::optional<Ring> configured_;
};

}  // namespace ringmill::drivers
