// The NTT command set (docs/engines/ntt.md): one method for each command, and the port's word
// formats.
#pragma once

#include <array>
#include <optional>

#include "seams/ring.hpp"
#include "sim/port.hpp"

namespace ringmill::drivers {

class NttCore {
 public:
  // The words of `describe`, in order.
  struct Description {
    explicit Description(std::span<const sim::Word> words);

    // The layers of the ring's transform on this core. Throws `unsupported` if it has none.
    unsigned layers_for(const Ring& ring) const;

    size_t per_word;
    size_t capacity;  // coefficients in each memory
    // The paper's designs have one ring, and scale by powers of phi in passes of their own.
    std::optional<Ring> only_ring;
  };

  enum Memory : sim::Word { memory_a = 1, memory_b = 2, both_memories = 3 };
  using Slot = sim::Word;

  // For each half of a result, the low one first, the half of an operand that goes into it.
  enum Halves : sim::Word { both_low = 0b00, swapped = 0b01, straight = 0b10, both_high = 0b11 };
  enum class Factor : sim::Word { polynomial, constant, gamma, weight, inverse_weight };

  // to = a * factor / R, coefficient by coefficient. A polynomial factor is slot b of memory B.
  struct Multiplication {
    Memory memory = memory_a;
    Slot to;
    Slot a;
    Factor factor = Factor::polynomial;
    Slot b = 0;
    uint16_t constant = 0;
    Halves a_halves = straight;
    Halves b_halves = straight;
    bool accumulate = false;
  };

  explicit NttCore(sim::Port& core) : core_(core), description_(core.description()) {}

  const Description& description() const { return description_; }

  // Also loads the ring's twiddle factors, where the core has none for its q.
  void configure(const Ring& ring);
  // Whether the transform stops a layer short, at pairs of coefficients.
  bool leaves_pairs() const { return size_t{1} << layers_ < ring_.n; }
  // R^exponent mod q, up to R^2; and R^2 over the factor that a transform and its inverse leave.
  uint16_t power_of_r(unsigned exponent) const { return powers_of_r_.at(exponent); }
  uint16_t unscaling() const { return unscaling_; }

  void load(Memory memory, Slot slot, Residues coefficients);
  void store(Memory memory, Slot slot, MutableResidues coefficients);
  // Both use the two slots in turn, and return the one that has the result.
  Slot forward(Memory memories, Slot from, Slot other);
  Slot inverse(Memory memories, Slot from, Slot other);
  void multiply(const Multiplication& multiplication);

 private:
  void derive_constants(const Ring& ring);
  void load_table();
  Slot transform(const char* step, uint8_t opcode, Memory memories, Slot from, Slot other);

  sim::Port& core_;
  Description description_;
  Ring ring_{};
  unsigned layers_ = 0;
  uint16_t q_inverse_ = 0;  // mod R
  std::array<uint16_t, 3> powers_of_r_{};
  uint16_t unscaling_ = 0;
};

}  // namespace ringmill::drivers
