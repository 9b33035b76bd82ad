// The masters of the register buses. Every transfer is of one whole word.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "pins/clock.hpp"

namespace ringmill::pins {

struct BusWiring {
  std::map<std::string, Signal> signals;  // by role. The design may lack the optional ones.
  Word address_step;                      // from one word to the next; 0 for the bus's usual step
  uint64_t read_latency;
};

// A slave's error is an engine fault, which names the address and never the data.
class Bus {
 public:
  // Words at addresses that are `step` apart.
  struct Block {
    Word address;
    Word step;
    bool writes;
    std::span<Word> words;

    Word address_of(size_t index) const { return address + index * step; }
  };

  // `kind` is a manifest's.
  static std::unique_ptr<Bus> open(const std::string& kind, Clock& clock, const BusWiring& wiring);

  virtual ~Bus() = default;

  uint32_t bits() const { return read_data_.bits(); }
  Word address_step() const { return address_step_; }

  // The bus is idle before and after.
  void transfer(const Block& block);
  // Reads until the bits of `mask` equal `value`, and returns that word.
  Word poll(Word address, Word mask, Word value);

 protected:
  struct Roles {
    const char* address;
    const char* write_data;
    const char* read_data;
    bool addresses_bytes;  // or else words
  };

  Bus(Clock& clock, const BusWiring& wiring, const Roles& roles);

  // One that the design lacks stays at `usual`.
  Signal find(const char* role, Word usual = 0);
  bool has(const char* role) const { return signals_.contains(role); }

  // Returns the first word that the slave answered with an error, or else the block's length.
  virtual size_t run(const Block& block) = 0;

  virtual const Signal& address_pin(bool /*writes*/) const { return address_; }

  Clock& clock_;

 private:
  std::map<std::string, Signal> signals_;
  std::deque<Word> stand_ins_;

 protected:
  const Signal address_, write_data_, read_data_;

 private:
  Word address_step_;
};

}  // namespace ringmill::pins
