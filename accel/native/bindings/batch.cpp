#include "bindings/batch.hpp"

#include <chrono>

namespace ringmill::bindings {
namespace {

// One item's results. They are written straight into Python's objects, so that no copy of a
// secret stays behind.
class Outputs {
 public:
  explicit Outputs(const std::vector<size_t>& sizes) {
    for (const size_t size : sizes) {
      const nb::bytes string(nullptr, size);
      views_.emplace_back(reinterpret_cast<uint8_t*>(PyBytes_AsString(string.ptr())), size);
      strings_.append(string);
    }
  }

  std::span<const MutableBytes> views() const { return views_; }

  void discard() const {
    for (const MutableBytes view : views_) {
      wipe(view.data(), view.size());
    }
  }

  void refuse(const Error& error) {
    discard();
    refusal_ = error;
  }

  nb::object result() const { return refusal_ ? to_python(*refusal_) : nb::tuple(strings_); }

 private:
  nb::list strings_;
  std::vector<MutableBytes> views_;
  std::optional<Error> refusal_;
};

// Runs a batch's loop, which takes the port of its core. `simulated` is null in software, and in a
// replay.
template <class Loop>
void run_loop(const Run& run, sim::Core* simulated, Loop loop) {
  const StackWiper on_every_exit{simulated != nullptr};
  if (!run.recording) {
    return loop(simulated);
  }
  run.recording->begin(simulated);
  loop(run.design ? run.recording : nullptr);
  run.recording->end();
}

struct Filler {
  std::span<Outputs> outputs;
  GroupOutputs views;
  const GroupWork& work;
  const Run& run;

  void fill(size_t first, size_t count, sim::Port* core) const {
    run.before_item();
    try {
      work(first, views.subspan(first, count), core);
    } catch (const Error& error) {
      if (!error.concerns_one_item()) {
        throw;
      }
      if (count == 1) {
        outputs[first].refuse(error);
      } else {
        for (size_t index = first; index < first + count; ++index) {
          fill(index, 1, core);
        }
      }
    }
    if (core) {
      core->wipe();
    }
  }
};

template <class Loop>
void simulate(Run& run, Loop loop) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  Clock::duration filling;
  {
    sim::Core core(*run.design, *run.cancellation);
    core.start_up(run.probe);
    const auto ready = Clock::now();
    run_loop(run, &core, loop);
    filling = Clock::now() - ready;
    run.cost = core.cost();
  }
  run.setup_ns = std::chrono::nanoseconds(Clock::now() - start - filling).count();
}

const char* class_name(Error::Kind kind) {
  switch (kind) {
    case Error::Kind::invalid_argument:
      return "InvalidArgumentError";
    case Error::Kind::unsupported:
      return "UnsupportedError";
    case Error::Kind::cancelled:
      return "CancelledError";
    case Error::Kind::engine_fault:
      break;
  }
  return "EngineFaultError";
}

std::vector<Outputs> allocate(size_t items, const OutputSizes& sizes) {
  std::vector<Outputs> outputs;
  outputs.reserve(items);
  for (size_t index = 0; index < items; ++index) {
    outputs.emplace_back(sizes(index));
  }
  return outputs;
}

Rows collect(std::span<const Outputs> outputs) {
  Rows results;
  for (const Outputs& item : outputs) {
    results.append(item.result());
  }
  return results;
}

}  // namespace

Rows run_batch(Run& run, size_t items, const OutputSizes& sizes, const Work& work) {
  return run_in_groups(run, items, 1, sizes, [&](size_t index, GroupOutputs out, sim::Port* core) {
    work(index, out.front(), core);
  });
}

Rows run_in_groups(Run& run, size_t items, size_t group_size, const OutputSizes& sizes,
                   const GroupWork& work) {
  std::vector<Outputs> outputs = allocate(items, sizes);
  std::vector<std::span<const MutableBytes>> views(items);
  std::ranges::transform(outputs, views.begin(), &Outputs::views);
  const Filler filler{outputs, views, work, run};
  const auto loop = [&](sim::Port* core) {
    for (size_t first = 0; first < items; first += group_size) {
      filler.fill(first, std::min(group_size, items - first), core);
    }
  };
  const bool replays = run.recording && run.recording->is_complete();
  try {
    const nb::gil_scoped_release unlocked;
    run.design && !replays ? simulate(run, loop) : run_loop(run, nullptr, loop);
  } catch (...) {
    std::ranges::for_each(outputs, &Outputs::discard);
    throw;
  }
  return collect(outputs);
}

nb::object to_python(const Error& error) {
  const nb::module_ errors = nb::module_::import_("ringmill_accel.errors");
  return errors.attr(class_name(error.kind))(error.what(), error.field);
}

}  // namespace ringmill::bindings
