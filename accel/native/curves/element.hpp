// Field elements that live in a Montgomery unit's slots, so that formulas read as formulas. Each
// operator is one command. An element gives its slot back when it goes.
#pragma once

#include <bit>
#include <limits>
#include <utility>

#include "seams/montgomery.hpp"
#include "support/error.hpp"

namespace ringmill::curves {

class SlotPool {
 public:
  using Slot = FieldUnit::Slot;

  // The slots below `first` stay the caller's.
  SlotPool(FieldUnit& unit, Slot first) : unit(unit), free_(~Slots{0} << first) {}

  Slot acquire() {
    if (free_ == 0) {
      throw engine_fault("a formula needs more slots than a core has");
    }
    return std::countr_zero(std::exchange(free_, free_ & (free_ - 1)));
  }

  void release(Slot slot) { free_ |= Slots{1} << slot; }

  FieldUnit& unit;

 private:
  using Slots = uint32_t;  // a bit for each
  static_assert(std::numeric_limits<Slots>::digits == FieldUnit::slots);

  Slots free_;
};

class Element {
 public:
  using Slot = FieldUnit::Slot;

  // Its value is undefined until a command writes its slot.
  explicit Element(SlotPool& pool) : pool_(&pool), slot_(pool.acquire()) {}
  Element(Element&& other) noexcept
      : pool_(std::exchange(other.pool_, nullptr)), slot_(other.slot_) {}

  Element& operator=(Element&& other) noexcept {
    std::swap(pool_, other.pool_);
    std::swap(slot_, other.slot_);
    return *this;
  }

  ~Element() {
    if (pool_) {
      pool_->release(slot_);
    }
  }

  Slot slot() const { return slot_; }

  Element operator*(const Element& other) const { return apply(&FieldUnit::multiply, other); }
  Element operator+(const Element& other) const { return apply(&FieldUnit::add, other); }
  Element operator-(const Element& other) const { return apply(&FieldUnit::subtract, other); }
  Element squared() const { return *this * *this; }
  Element doubled() const { return *this + *this; }

 private:
  Element apply(void (FieldUnit::*command)(Slot, Slot, Slot), const Element& other) const {
    Element result(*pool_);
    (pool_->unit.*command)(result.slot_, slot_, other.slot_);
    return result;
  }

  SlotPool* pool_;
  Slot slot_;
};

}  // namespace ringmill::curves
