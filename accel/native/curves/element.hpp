// Field elements that live in a Montgomery unit's slots, so that formulas read as formulas. Each
// operator is one command. An element gives its slot back when it goes.
#pragma once

#include <bitset>

#include <utility>

#include "seams/montgomery.hpp"
#include "support/error.hpp"

namespace ringmill::curves {

class SlotPool {
 public:
  using Slot = FieldUnit::Slot;

  // The slots below `first` stay the caller's.
  SlotPool(FieldUnit& unit, Slot first) : unit(unit), first_(first) {}

  Slot acquire() {
    for (Slot slot = first_; slot < used_.size(); ++slot) {
      if (!used_[slot]) {
        used_.set(slot);
        return slot;
      }
    }
    throw engine_fault("a formula needs more slots than a core has");
  }

  void release(Slot slot) { used_.reset(slot); }

  FieldUnit& unit;

 private:
  Slot first_;
  std::bitset<FieldUnit::slots> used_;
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
