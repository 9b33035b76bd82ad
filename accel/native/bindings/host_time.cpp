// What the lab measures the host with: recordings, and a timer for the marks of support/phases.hpp.
#include <nanobind/stl/map.h>

#include <chrono>
#include <utility>

#include "bindings/batch.hpp"
#include "seams/kem.hpp"
#include "support/phases.hpp"
#include "support/shared_library.hpp"

namespace ringmill::bindings {
namespace {

using namespace nb::literals;
using Clock = std::chrono::steady_clock;
using Nanoseconds = std::chrono::duration<double, std::nano>;

// In the order of `Phase`.
constexpr std::array phase_names = {"hashing", "sampling", "packing", "arithmetic", "driver"};

// One thread's time, by phase.
class Ledger {
 public:
  Phase enter(Phase next) {
    if (next != phase_) {
      close_interval();
    }
    return std::exchange(phase_, next);
  }

  void close_interval() {
    const Clock::time_point now = Clock::now();
    Account& account = accounts_[static_cast<size_t>(phase_)];
    account.time += now - std::exchange(since_, now);
    ++account.intervals;
  }

  // Each interval also holds one switch, which is taken off here. A nanosecond always stays, so
  // that a phase has no time only if it never ran.
  Nanoseconds time_in(size_t phase, Nanoseconds switch_time) const {
    const auto [time, intervals] = accounts_[phase];
    return std::max(time - intervals * switch_time, intervals * Nanoseconds(1));
  }

 private:
  struct Account {
    Clock::duration time{};
    int64_t intervals = 0;
  };

  std::array<Account, phase_names.size()> accounts_;
  Phase phase_ = Phase::driver;
  Clock::time_point since_ = Clock::now();
};

thread_local Ledger* open_ledger = nullptr;

Phase enter_phase(Phase next) { return open_ledger ? open_ledger->enter(next) : next; }

// While it lasts, this thread's marks go to a ledger, in this library and in one of schemes. The
// caller sees to it that no two overlap.
class Timing {
 public:
  Timing(const Schemes& schemes, Ledger& ledger) : schemes_(schemes) { set(enter_phase, &ledger); }
  Timing(const Timing&) = delete;
  ~Timing() { set(nullptr, nullptr); }

 private:
  void set(PhaseSwitch function, Ledger* ledger) const {
    open_ledger = ledger;
    phase_switch = function;
    schemes_.set_phase_switch(function);
  }

  const Schemes& schemes_;
};

class PhaseTimer {
 public:
  explicit PhaseTimer(const std::string& library)
      : schemes_(*load_function<const Schemes*()>(library, "ringmill_schemes")()) {}

  // Calls `work`, and gives the nanoseconds that it spent in each phase.
  std::map<std::string, double> time(const nb::typed<nb::callable, nb::object()>& work) {
    Ledger ledger;
    const Timing timing(schemes_, ledger);
    switch_time_ = std::min(switch_time_, time_a_switch());
    ledger = {};
    work();
    ledger.close_interval();

    std::map<std::string, double> times;
    for (size_t phase = 0; phase < phase_names.size(); ++phase) {
      times[phase_names[phase]] = ledger.time_in(phase, switch_time_).count();
    }
    return times;
  }

 private:
  static Nanoseconds time_a_switch() {
    constexpr int marks = 32;
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < marks; ++i) {
      const PhaseMark mark(Phase::hashing);
    }
    return Nanoseconds(Clock::now() - start) / (2 * marks + 1);
  }

  const Schemes& schemes_;
  Nanoseconds switch_time_ = Nanoseconds::max();  // the least so far
};

}  // namespace

void bind_host_time(nb::module_& module) {
  nb::class_<sim::Recording>(module, "Recording")
      .def(nb::init<size_t>(), "max_bytes"_a)
      .def_prop_ro("size_bytes", &sim::Recording::size_bytes)
      .def("packets", &sim::Recording::packets)
      .def("erase", &sim::Recording::erase);

  nb::class_<PhaseTimer>(module, "PhaseTimer")
      .def(nb::init<const std::string&>(), "library"_a)
      .def("time", &PhaseTimer::time, "work"_a);
}

}  // namespace ringmill::bindings
