// ringmill_accel._native: private to the engines.
#include <nanobind/stl/function.h>

#include "bindings/batch.hpp"

namespace ringmill::bindings {
namespace {

using namespace nb::literals;

// The builds of the schemes that this processor can run, slowest first. CMakeLists.txt has the
// matching compiler flags.
std::vector<std::string> instruction_sets() {
  std::vector<std::string> sets = {"portable"};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt")) {
    sets.emplace_back("avx2");
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
      sets.emplace_back("avx512");
    }
  }
#endif
  return sets;
}

void translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object exception = to_python(error);
    PyErr_SetObject(exception.type().ptr(), exception.ptr());
  }
}

void bind(nb::module_& module) {
  // A server's threads may still hold designs when the interpreter exits.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.def("instruction_sets", instruction_sets);

  nb::class_<Cancellation>(module, "Cancellation", "A flag that stops a call on another thread.")
      .def(nb::init<>())
      .def("cancel", &Cancellation::cancel)
      .def_prop_ro("cancelled", &Cancellation::cancelled);

  nb::class_<PauseFlag>(module, "PauseFlag", "Asks a call to pause before its next item.")
      .def(nb::init<>())
      .def("set", &PauseFlag::set)
      .def("take", &PauseFlag::take);

  bind_simulation(module);
  bind_host_time(module);

  nb::class_<Run>(module, "Run")
      .def(nb::init<const Cancellation*, const sim::Design*, sim::Probe*>(), "cancellation"_a,
           "design"_a.none(), "probe"_a = nb::none(), nb::keep_alive<1, 2>(),
           nb::keep_alive<1, 3>(), nb::keep_alive<1, 4>())
      .def(
          "allow_pauses",
          [](Run& run, PauseFlag& wanted, std::function<void()> wait) {
            run.pause = {&wanted, std::move(wait)};
          },
          "wanted"_a, "wait"_a, nb::keep_alive<1, 2>())
      .def(
          "use_recording", [](Run& run, sim::Recording& recording) { run.recording = &recording; },
          "recording"_a, nb::keep_alive<1, 2>())
      .def_ro("cost", &Run::cost)
      .def_ro("setup_ns", &Run::setup_ns);

  bind_kems(module);
  bind_arithmetic(module);
  bind_curves(module);
  bind_keys(module);
  bind_rings(module);
}

}  // namespace
}  // namespace ringmill::bindings

NB_MODULE(_native, module) { ringmill::bindings::bind(module); }
