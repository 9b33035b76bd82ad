// What the library of a design with ports of its own offers the process of its Python driver.
#pragma once

#include "sim/model.hpp"

namespace ringmill::sim {

struct Pin {
  const char* name;
  void* data;  // little-endian. The bits past `bits` must stay zero.
  uint32_t bytes;
  uint32_t bits;
  bool is_input;
};

// A process has only one. RTL that ends its simulation makes `evaluate` throw an engine fault.
class ModelWithPins {
 public:
  // The inputs start as zeros.
  virtual std::span<const Pin> pins() const = 0;
  virtual void evaluate() = 0;

  // Assertions are off in a reset, and until the first has ended the RTL's complaints are too.
  virtual void set_resetting(bool resetting) = 0;

  // As Model has it. Afterwards each edge must be recorded, a falling one first.
  virtual void record(const std::string& path, const Window& window) = 0;
  virtual bool record_edge() = 0;

 protected:
  ~ModelWithPins() = default;
};

using CreateModelWithPins = ModelWithPins*(const Start&);

}  // namespace ringmill::sim

// The only symbol that such a library exports.
extern "C" [[gnu::visibility("default")]] ringmill::sim::ModelWithPins*
ringmill_create_model_with_pins(const ringmill::sim::Start& start);
