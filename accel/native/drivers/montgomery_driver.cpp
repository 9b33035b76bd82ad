#include "drivers/montgomery_driver.hpp"

#include "support/error.hpp"

namespace ringmill::drivers {
namespace {

using namespace montgomery;
using bignum::Natural;
using bignum::NaturalView;
using sim::Word;

// The words of a core's answer to `describe`.
enum Description { longest_modulus, slot_count, radix_step, abilities, description_words };

constexpr size_t max_orders = 256;

// -1 / odd, modulo 2^bits. Each limb clears one more of 1 + odd * inverse.
Natural negated_inverse(NaturalView odd, size_t bits) {
  const PhaseMark mark(Phase::arithmetic);
  Word lowest = -odd[0];  // Right in three bits, and each step doubles that.
  for (int step = 0; step < 5; ++step) {
    lowest *= 2 + odd[0] * lowest;
  }

  const size_t limbs = ceil_div(bits, bignum::limb_bits);
  Natural factor(odd.begin(), odd.end()), sum(limbs), inverse(limbs);
  factor.resize(limbs);
  sum[0] = 1;
  for (size_t i = 0; i < limbs; ++i) {
    inverse[i] = sum[i] * lowest;
    bignum::add_multiple(std::span(sum).subspan(i), std::span(factor).first(limbs - i), inverse[i]);
  }
  inverse.back() &= ~Word{0} >> (limbs * bignum::limb_bits - bits);
  return inverse;
}

}  // namespace

MontgomeryDriver::MontgomeryDriver(sim::Port& core) : core_(core) {
  const std::span<const Word> description = core.description();
  if (core.command_set() != "montgomery" || description.size() < description_words ||
      description[slot_count] < slots || description[radix_step] == 0) {
    throw engine_fault("the core does not describe itself as a Montgomery core with " +
                       std::to_string(slots) + " slots or more");
  }
  max_bits_ = description[longest_modulus];
  radix_step_ = description[radix_step];
  abilities_ = description[abilities];
  orders_.reserve(max_orders);
}

size_t MontgomeryDriver::set_modulus(const bignum::Modulus& modulus) {
  // Python has already explained such a refusal; this check keeps a wrong answer from leaving.
  const auto mode = static_cast<Word>(modulus.kind());
  if (!modulus.is_odd() || modulus.bits() > max_bits_ || !(abilities_ >> mode & 1)) {
    throw unsupported("modulus", "modulus must be odd, and fit the core");
  }
  limbs_[modulus_] = modulus.value().size();
  const size_t radix_bits = ceil_div(modulus.bits(), radix_step_) * radix_step_;

  Natural operands(modulus.value().begin(), modulus.value().end());
  if (abilities_ & takes_inverse && modulus.kind() == bignum::Modulus::Kind::integer) {
    const Natural inverse = negated_inverse(operands, radix_bits);
    operands.insert(operands.end(), inverse.begin(), inverse.end());
  }
  transfer("load", header(Opcode::set_modulus, {.size = modulus.bits(), .mode = mode}), operands);
  return radix_bits;
}

void MontgomeryDriver::load(Slot to, NaturalView residue) {
  transfer("load", header(Opcode::load, {.to = to}), residue);
}

Natural MontgomeryDriver::store(Slot from) {
  Natural residue(limbs_[modulus_]);
  transfer("store", header(Opcode::store, {.a = from}), {}, residue);
  return residue;
}

void MontgomeryDriver::multiply(Slot to, Slot a, Slot b) {
  order("mont_mul", Opcode::multiply, {.to = to, .a = a, .b = b});
}

void MontgomeryDriver::add(Slot to, Slot a, Slot b) {
  order("add", Opcode::add, {.to = to, .a = a, .b = b});
}

void MontgomeryDriver::subtract(Slot to, Slot a, Slot b) {
  order("subtract", Opcode::subtract, {.to = to, .a = a, .b = b});
}

void MontgomeryDriver::select(Slot to, Slot first, size_t count, size_t index) {
  order("select", Opcode::select, {.to = to, .a = first, .b = index, .size = count});
}

void MontgomeryDriver::order(std::string_view step, Opcode opcode, Arguments arguments) {
  if (orders_.size() == max_orders) {
    send_orders();
  }
  const Word flags = modulus_ * second_modulus | (has_two_moduli() ? may_overlap : 0);
  orders_.push_back({step, header(opcode, arguments) | flags});
}

// The last order waits for all the others, so that no transfer is charged with their cycles.
void MontgomeryDriver::transfer(std::string_view step, Word header, std::span<const Word> operands,
                                std::span<Word> results) {
  if (!orders_.empty()) {
    orders_.back().header &= ~may_overlap;
    send_orders();
  }
  core_.execute(step, header | modulus_ * second_modulus, operands, results);
}

void MontgomeryDriver::send_orders() {
  core_.execute_all(orders_);
  orders_.clear();
}

}  // namespace ringmill::drivers
