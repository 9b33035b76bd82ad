// What every bound operation shares: one native call runs a whole batch, without the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <functional>
#include <optional>

#include "bindings/pause.hpp"
#include "sim/core.hpp"
#include "sim/recording.hpp"
#include "support/bytes.hpp"
#include "support/cancellation.hpp"
#include "support/phases.hpp"
#include "support/random.hpp"

namespace ringmill::bindings {

namespace nb = nanobind;

// Where a batch runs, and afterwards what it cost there.
struct Run {
  const Cancellation* cancellation;
  const sim::Design* design;            // null for software
  sim::Probe* probe;                    // null unless the run is traced
  sim::Recording* recording = nullptr;  // to fill; once it is complete, to replay
  sim::Cost cost = {};
  int64_t setup_ns = 0;  // making and destroying the model, which no host of a real core does
  Pause pause = {};

  void before_item() const {
    pause.if_wanted();
    cancellation->throw_if_cancelled();
  }
};

// What an operation draws from: a source, as the run's recording has it. A replay still runs the
// source, whose time is part of the host's.
class Draws final : public Random {
 public:
  Draws(Random& source, const Run& run) : source_(source), recording_(run.recording) {}

  void draw(MutableBytes out) override {
    const PhaseMark mark(Phase::sampling);
    source_.draw(out);
    if (recording_) {
      recording_->fix(out);
    }
  }

 private:
  Random& source_;
  sim::Recording* recording_;
};

// The lengths of the byte strings that item `index` gives.
using OutputSizes = std::function<std::vector<size_t>(size_t index)>;

// Fills item `index`'s outputs. It runs without the GIL; `core` is null in software.
using Work = std::function<void(size_t index, std::span<const MutableBytes> out, sim::Port* core)>;

// For each item, a tuple of its outputs or the error that refused it.
using Rows = nb::typed<nb::list, nb::any>;

// The core is wiped after each item. A fault or a cancellation ends the whole batch.
Rows run_batch(Run& run, size_t items, const OutputSizes& sizes, const Work& work);

// For each item of a group, its outputs.
using GroupOutputs = std::span<const std::span<const MutableBytes>>;
using GroupWork = std::function<void(size_t first_index, GroupOutputs out, sim::Port* core)>;

// As `run_batch`, for items that gain from sharing work, `group_size` at a time. If a group is
// refused, its items run again singly, to find those at fault.
Rows run_in_groups(Run& run, size_t items, size_t group_size, const OutputSizes& sizes,
                   const GroupWork& work);

// The exception from ringmill_accel.errors that stands for `error`.
nb::object to_python(const Error& error);

void bind_simulation(nb::module_& module);
void bind_host_time(nb::module_& module);
void bind_kems(nb::module_& module);
void bind_arithmetic(nb::module_& module);
void bind_curves(nb::module_& module);
void bind_keys(nb::module_& module);
void bind_rings(nb::module_& module);

}  // namespace ringmill::bindings

// Reads `bytes` in place. They are immutable, and the call's arguments keep them alive.
template <>
struct nanobind::detail::type_caster<ringmill::ByteView> {
  NB_TYPE_CASTER(ringmill::ByteView, const_name("bytes"))

  bool from_python(handle source, uint8_t, cleanup_list*) noexcept {
    if (!PyBytes_Check(source.ptr())) {
      return false;
    }
    const auto string = borrow<bytes>(source);
    value = {static_cast<const uint8_t*>(string.data()), string.size()};
    return true;
  }
};
