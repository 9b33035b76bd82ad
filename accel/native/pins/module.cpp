// ringmill_driver._pins: what runs natively in the process of a Python driver.
#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include "pins/bus.hpp"
#include "support/shared_library.hpp"

namespace ringmill::pins {
namespace {

namespace nb = nanobind;
using namespace nb::literals;

using Integers = nb::typed<nb::list, nb::int_>;
// An input, and its value in each cycle of a stream.
using Column = std::pair<Signal, Integers>;

nb::int_ read(const Signal& signal) {
  if (signal.bits() <= 64) {
    return nb::int_(signal.get());
  }
  const nb::bytes bytes(signal.bytes().data(), signal.bytes().size());
  return nb::int_(nb::handle(&PyLong_Type).attr("from_bytes")(bytes, "little"));
}

// Python has already seen to it that the value fits.
void write(Clock& clock, const Signal& signal, nb::handle value) {
  if (signal.bits() <= 64) {
    return clock.set(signal, nb::cast<Word>(value));
  }
  const nb::bytes bytes(value.attr("to_bytes")(signal.bytes().size(), "little"));
  std::memcpy(signal.bytes().data(), bytes.data(), signal.bytes().size());
  clock.unsettle();
}

// Moves `count` rows, each at an edge that finds the condition. Gives the output at those edges.
Integers stream(Clock& clock, const std::vector<Column>& inputs, size_t count,
                const std::optional<Signal>& output, const std::optional<Condition>& when) {
  Integers samples;
  for (size_t row = 0; row < count; ++row) {
    for (const auto& [signal, values] : inputs) {
      write(clock, signal, values[row]);
    }
    clock.wait([&] { return !when || when->holds(); });
    if (output) {
      samples.append(read(*output));
    }
    clock.tick();
  }
  return samples;
}

void bind_signals(nb::module_& module) {
  nb::class_<Signal>(module, "Signal")
      .def_prop_ro("name", &Signal::name)
      .def_prop_ro("bits", &Signal::bits)
      .def_prop_ro("is_input", &Signal::is_input);

  nb::class_<Condition>(module, "Condition")
      .def(nb::init<Signal, Word, Word, bool>(), "signal"_a, "mask"_a, "value"_a, "negated"_a);

  nb::class_<Wiring>(module, "Wiring")
      .def(nb::init<std::vector<Signal>, std::optional<Signal>, bool, uint64_t,
                    std::vector<Condition>, uint64_t>(),
           "clocks"_a, "reset"_a.none(), "reset_is_high"_a, "reset_cycles"_a, "activity"_a,
           "watchdog_cycles"_a);
}

// It goes with the process.
struct Model {
  Model(const std::string& library, const sim::Parent& parent)
      : model(*load_function<sim::CreateModelWithPins>(
            library, "ringmill_create_model_with_pins")(parent.start())) {}

  std::vector<Signal> signals() const { return {model.pins().begin(), model.pins().end()}; }

  sim::ModelWithPins& model;
};

void bind_process(nb::module_& module) {
  nb::class_<sim::Parent>(module, "Parent")
      .def(nb::init<const char*>(), "folder"_a)
      .def("send_fault", &sim::Parent::send_fault, "fault"_a, "refused"_a = false);

  nb::class_<Model>(module, "Model")
      .def(nb::init<const std::string&, const sim::Parent&>(), "library"_a, "parent"_a)
      .def_prop_ro("signals", &Model::signals);
}

void bind_clock(nb::module_& module) {
  nb::class_<Clock>(module, "Clock")
      .def(
          "__init__",
          [](Clock* clock, const sim::Parent& parent, Model& model, const Wiring& wiring) {
            new (clock) Clock(parent, model.model, wiring);
          },
          "parent"_a, "model"_a, "wiring"_a, nb::keep_alive<1, 2>())
      .def("begin_command",
           [](Clock& clock) {
             const std::vector<Word> packet = clock.begin_command();
             return nb::bytes(packet.data(), packet.size() * sizeof(Word));
           })
      .def("begin_step", &Clock::begin_step, "name"_a)
      .def(
          "finish_command",
          [](Clock& clock, const nb::bytes& reply) {
            std::vector<Word> words(reply.size() / sizeof(Word));
            std::memcpy(words.data(), reply.data(), words.size() * sizeof(Word));
            clock.finish_command(words);
          },
          "reply"_a)
      .def("refuse_command", &Clock::refuse_command, "reason"_a)
      .def("reset", &Clock::reset_within_command)
      .def(
          "read",
          [](Clock& clock, const Signal& signal) {
            clock.settle();
            return read(signal);
          },
          "signal"_a)
      .def("write", write, "signal"_a, "value"_a)
      .def(
          "tick",
          [](Clock& clock, uint64_t cycles) {
            while (cycles-- > 0) {
              clock.tick();
            }
          },
          "cycles"_a)
      .def(
          "wait",
          [](Clock& clock, const Condition& condition) {
            return clock.wait([&] { return condition.holds(); });
          },
          "condition"_a)
      .def("stream", stream, "inputs"_a, "count"_a, "output"_a.none(), "when"_a.none());
}

void bind_bus(nb::module_& module) {
  nb::class_<BusWiring>(module, "BusWiring")
      .def(nb::init<std::map<std::string, Signal>, Word, uint64_t>(), "signals"_a, "address_step"_a,
           "read_latency"_a);

  nb::class_<Bus>(module, "Bus")
      .def_static("open", &Bus::open, "kind"_a, "clock"_a, "wiring"_a, nb::keep_alive<0, 2>())
      .def_prop_ro("bits", &Bus::bits)
      .def_prop_ro("address_step", &Bus::address_step)
      .def(
          "write",
          [](Bus& bus, Word address, Word step, std::vector<Word> words) {
            bus.transfer({address, step, true, words});
          },
          "address"_a, "step"_a, "words"_a)
      .def(
          "read",
          [](Bus& bus, Word address, Word step, size_t count) {
            std::vector<Word> words(count);
            bus.transfer({address, step, false, words});
            return words;
          },
          "address"_a, "step"_a, "count"_a)
      .def("poll", &Bus::poll, "address"_a, "mask"_a, "value"_a);
}

void bind(nb::module_& module) {
  nb::set_leak_warnings(false);
  nb::exception<Error>(module, "CoreError");
  bind_signals(module);
  bind_process(module);
  bind_clock(module);
  bind_bus(module);
}

}  // namespace
}  // namespace ringmill::pins

NB_MODULE(_pins, module) { ringmill::pins::bind(module); }
