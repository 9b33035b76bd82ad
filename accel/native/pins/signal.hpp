// A model's pins, and conditions on them.
#pragma once

#include "sim/model_with_pins.hpp"
#include "support/bytes.hpp"

namespace ringmill::pins {

using sim::Word;

class Signal {
 public:
  explicit Signal(const sim::Pin& pin) : pin_(pin) {}

  const char* name() const { return pin_.name; }
  uint32_t bits() const { return pin_.bits; }
  bool is_input() const { return pin_.is_input; }
  MutableBytes bytes() const { return {static_cast<uint8_t*>(pin_.data), pin_.bytes}; }

  // These three are of the lowest 64 bits.
  Word mask() const { return pin_.bits < 64 ? (Word{1} << pin_.bits) - 1 : ~Word{0}; }

  Word get() const {
    switch (pin_.bytes) {
      case 1:
        return load<uint8_t>(pin_.data);
      case 2:
        return load<uint16_t>(pin_.data);
      case 4:
        return load<uint32_t>(pin_.data);
      default:
        return load<Word>(pin_.data);
    }
  }

  // Drops the bits that do not fit.
  void set(Word value) const {
    value &= mask();
    switch (pin_.bytes) {
      case 1:
        return store<uint8_t>(pin_.data, value);
      case 2:
        return store<uint16_t>(pin_.data, value);
      case 4:
        return store<uint32_t>(pin_.data, value);
      default:
        return store(pin_.data, value);
    }
  }

 private:
  sim::Pin pin_;
};

// Some bits of a signal equal a value or, with `negated`, differ from it.
struct Condition {
  Signal signal;
  Word mask;
  Word value;
  bool negated;

  bool holds() const { return ((signal.get() & mask) == value) != negated; }
};

}  // namespace ringmill::pins
