// The ring command set (docs/engines/ring-commands.md): a method for each command, and its word
// formats.
#pragma once

#include "seams/ring.hpp"
#include "sim/port.hpp"

namespace ringmill::drivers {

class RingCore {
 public:
  // With `only_largest` the core has one n and one q.
  enum class Moduli { powers_of_two, any, only_largest };

  // The words of `describe`, in order.
  struct Description {
    size_t lanes;
    size_t small_per_word;
    size_t results_per_word;
    uint64_t small_bound;
    uint64_t max_modulus;
    Moduli moduli;
    uint64_t shapes;     // a bit for each Ring::Shape
    uint64_t max_terms;  // that an accumulator can sum; 0 for no limit
  };

  static Description parse_description(std::span<const sim::Word> words);

  explicit RingCore(sim::Port& core);

  const Description& description() const { return description_; }

  void configure(const Ring& ring);

  // Each of these moves one polynomial of the configured ring.
  void load(std::span<const int16_t> small);
  // Adds the loaded polynomial times `large` times 2^shift to the accumulators, and uses it up.
  void multiply(Residues large, unsigned shift);
  // Leaves the accumulators at zero.
  void store(MutableResidues out);

 private:
  sim::Port& core_;
  Description description_;
};

}  // namespace ringmill::drivers
