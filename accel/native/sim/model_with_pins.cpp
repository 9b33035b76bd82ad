// It is compiled into the library of a design that has a Python driver, in place of model.cpp.
#include "sim/model_with_pins.hpp"

#include <cstring>
#include <optional>
#include <vector>

#include "sim/model_runtime.hpp"

namespace ringmill::sim {
namespace {

template <class Storage>
Pin pin(const char* name, Storage& storage, uint32_t bits, bool is_input) {
  void* const data = static_cast<void*>(std::addressof(storage));
  if (is_input) {
    std::memset(data, 0, sizeof storage);
  }
  return {name, data, sizeof storage, bits, is_input};
}

class VerilatedPins final : public ModelWithPins {
 public:
  explicit VerilatedPins(const Start& start) : context_(start), asserts_(start.asserts) {}

  std::span<const Pin> pins() const override { return pins_; }
  void evaluate() override { core_.eval(); }

  void set_resetting(bool resetting) override {
    context_.unsettled &= resetting;
    context_.assertOn(asserts_ && !resetting);
  }

  void record(const std::string& path, const Window& window) override {
    waveform_.emplace(core_, path, window);
  }

  bool record_edge() override { return waveform_->add_edge(); }

 private:
  Context context_;
  bool asserts_;
  Vcore core_{&context_};
  std::optional<Waveform> waveform_;
  std::vector<Pin> pins_ = {
#include "pins.inc"
  };
};

}  // namespace
}  // namespace ringmill::sim

ringmill::sim::ModelWithPins* ringmill_create_model_with_pins(const ringmill::sim::Start& start) {
  return new ringmill::sim::VerilatedPins(start);
}
