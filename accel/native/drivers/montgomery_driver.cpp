#include "drivers/montgomery_driver.hpp"

#include "drivers/montgomery_commands.hpp"
#include "support/error.hpp"

namespace ringmill::drivers {
namespace {

using montgomery::header;
using montgomery::Opcode;
using sim::Word;

// The words of a core's answer to `describe`.
enum Description { max_bits, slot_count, radix_step, modes, description_words };

}  // namespace

MontgomeryDriver::MontgomeryDriver(sim::Port& core) : core_(core) {
  const std::span<const Word> description = core.description();
  if (core.command_set() != "montgomery" || description.size() < description_words ||
      description[slot_count] < slots || description[radix_step] == 0) {
    throw engine_fault("the core does not describe itself as a Montgomery core with " +
                       std::to_string(slots) + " slots or more");
  }
  max_bits_ = description[max_bits];
  radix_step_ = description[radix_step];
  modes_ = description[modes];
}

size_t MontgomeryDriver::set_modulus(const bignum::Modulus& modulus) {
  // Python has already explained such a refusal; this check keeps a wrong answer from leaving.
  const auto mode = static_cast<Word>(modulus.kind());
  if (!modulus.is_odd() || modulus.bits() > max_bits_ || !(modes_ >> mode & 1)) {
    throw unsupported("modulus", "modulus must be odd, and fit the core");
  }
  limbs_ = modulus.value().size();
  core_.execute("load", header(Opcode::set_modulus, {.size = modulus.bits(), .mode = mode}),
                modulus.value());
  return ceil_div(modulus.bits(), radix_step_) * radix_step_;
}

void MontgomeryDriver::load(Slot to, bignum::NaturalView residue) {
  core_.execute("load", header(Opcode::load, {.to = to}), residue);
}

bignum::Natural MontgomeryDriver::store(Slot from) {
  bignum::Natural residue(limbs_);
  core_.execute("store", header(Opcode::store, {.a = from}), {}, residue);
  return residue;
}

void MontgomeryDriver::multiply(Slot to, Slot a, Slot b) {
  core_.execute("mont_mul", header(Opcode::multiply, {.to = to, .a = a, .b = b}));
}

void MontgomeryDriver::add(Slot to, Slot a, Slot b) {
  core_.execute("add", header(Opcode::add, {.to = to, .a = a, .b = b}));
}

void MontgomeryDriver::subtract(Slot to, Slot a, Slot b) {
  core_.execute("subtract", header(Opcode::subtract, {.to = to, .a = a, .b = b}));
}

void MontgomeryDriver::select(Slot to, Slot first, size_t count, size_t index) {
  core_.execute("select",
                header(Opcode::select, {.to = to, .a = first, .b = index, .size = count}));
}

}  // namespace ringmill::drivers
