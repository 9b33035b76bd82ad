// Matrix-vector products on any core that speaks the ring command set.
#pragma once

#include <optional>

#include "drivers/ring_core.hpp"

namespace ringmill::drivers {

// A ring that the core cannot hold throws `unsupported` before any command runs.
class RingDriver final : public RingMultiplier {
 public:
  explicit RingDriver(sim::Port& core) : core_(core) {}

  // `bound` is the sum of the bounds on a row's small operands.
  static void require_fit(const RingCore::Description& core, const Ring& ring, uint32_t bound);

  void multiply(const Ring& ring, Residues matrix, SmallPolynomials vector,
                MutableResidues out) override;

 private:
  void multiply_as_integers(const Ring& ring, Residues matrix, SmallPolynomials vector,
                            MutableResidues out);
  void restart_sum(MutableResidues scratch);

  RingCore core_;
  std::optional<Ring> configured_;
};

}  // namespace ringmill::drivers
