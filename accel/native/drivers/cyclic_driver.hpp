// Products modulo x^n - 1 on a Montgomery core that has the cyclic modes.
#pragma once

#include "seams/ring.hpp"
#include "sim/port.hpp"

namespace ringmill::drivers {

// Takes single products only: the core cannot add polynomials. Cycles depend on n alone.
class CyclicDriver final : public RingMultiplier {
 public:
  explicit CyclicDriver(sim::Port& core) : core_(core) {}

  // Throws `unsupported` for a ring that a core with this description cannot hold.
  static void require_fit(std::span<const sim::Word> description, const Ring& ring);

  void multiply(const Ring& ring, Residues matrix, SmallPolynomials vector,
                MutableResidues out) override;

 private:
  sim::Port& core_;
};

}  // namespace ringmill::drivers
