// Verilator's run-time, as a model's library needs it. Each library includes this in one file.
#pragma once

#include <verilated.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <string_view>

#include "Vcore.h"
#include "sim/model.hpp"
#include "support/error.hpp"
#if RINGMILL_TRACED
#include "sim/waveform.hpp"
#endif

namespace ringmill::sim {
namespace {

#if !RINGMILL_TRACED
// Leaves nothing of tracing in the clock loop.
struct Waveform {
  Waveform(Vcore&, const std::string&, const Window&) {
    throw engine_fault("the core was not built for tracing");
  }

  bool add_edge() { return false; }
};
#endif

// One model's simulator. Verilator's run-time finds it through the thread.
struct Context : VerilatedContext {
  explicit Context(const Start& start)
      : prints(start.prints), unsettled(start.power_up != Start::zeros) {
    threads(1);
    traceEverOn(RINGMILL_TRACED);
    assertOn(false);
    randReset(static_cast<int>(std::min<uint32_t>(start.power_up, random_bits)));
    if (randReset() == random_bits) {
      // Verilator takes a positive seed, and starts badly from one with few bits set.
      randSeed(static_cast<int>(start.power_up * 0x9e3779b9 >> 2) + 1);
    }
  }

  static Context& current() { return *static_cast<Context*>(Verilated::threadContextp()); }

  // Verilator reports "... Assertion failed in TOP.NAME: MESSAGE", and only the name is no secret.
  void note_assertion(std::string_view report) {
    constexpr std::string_view lead = "Assertion failed in TOP.";
    if (const size_t start = report.find(lead); assertOn() && start != report.npos) {
      report.remove_prefix(start + lead.size());
      failed_assertion = report.substr(0, report.find_first_of(": \n"));
    }
  }

  static constexpr int random_bits = 2;

  bool prints;
  bool unsettled;  // The state is arbitrary, so what the RTL complains of is no fault.
  std::string failed_assertion;
};

// Says where, but not what the RTL printed, which may be secret.
[[noreturn]] void end_simulation(const std::string& what, const char* file, int line) {
  const std::string_view path = file ? file : "";
  const std::string name(path.substr(path.rfind('/') + 1));
  const bool placed = !name.empty() && line != 0;
  throw engine_fault("the core " + what +
                     (placed ? " at " + name + ":" + std::to_string(line) : ""));
}

}  // namespace
}  // namespace ringmill::sim

void ringmill_print(const char* format, ...);

// These replace Verilator's own, which end the process.
void vl_finish(const char* file, int line, const char*) {
  ringmill::sim::end_simulation("called $finish", file, line);
}

void vl_stop(const char* file, int line, const char*) {
  const auto& context = ringmill::sim::Context::current();
  if (!context.unsettled) {
    const std::string& name = context.failed_assertion;
    ringmill::sim::end_simulation(
        name.empty() ? "called $stop, $error or $fatal" : "failed the assertion " + name, file,
        line);
  }
}

void vl_fatal(const char* file, int line, const char*, const char* message) {
  const std::string reason = message;
  ringmill::sim::end_simulation(reason.find("converge") != std::string::npos
                                    ? "has a combinational loop that never settles, in the module"
                                    : "stopped its simulator (" + reason + ")",
                                file, line);
}

// Otherwise a memory whose file is missing would stay empty, and the core would hang or be wrong.
void vl_warn(const char* file, int, const char*, const char* message) {
  if (std::string_view(message).find("file not found") != std::string_view::npos) {
    throw ringmill::engine_fault(
        std::string("the core cannot read ") + file +
        " with $readmemh or $readmemb; put it beside the manifest or the source that names it");
  }
  ringmill_print("%%Warning: %s: %s\n", file ? file : "", message);
}

void ringmill_print(const char* format, ...) {
  auto& context = ringmill::sim::Context::current();
  std::va_list arguments;
  va_start(arguments, format);
  // All that the RTL prints comes as one string, which is not copied.
  if (format == std::string_view("%s")) {
    std::va_list copy;
    va_copy(copy, arguments);
    context.note_assertion(va_arg(copy, const char*));
    va_end(copy);
  }
  if (context.prints) {
    std::vprintf(format, arguments);
  }
  va_end(arguments);
}
