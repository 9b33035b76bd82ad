// Designs, costs, and raw access to a core's port.
#include "bindings/batch.hpp"

namespace ringmill::bindings {
namespace {

using namespace nb::literals;
using Packet = std::vector<sim::Word>;

constexpr size_t max_reply_words = 1 << 13;

// Sends packets to a fresh core, and returns each one's reply and cycles.
std::vector<std::tuple<Packet, uint64_t>> exchange(const sim::Design& design,
                                                   const std::vector<Packet>& packets) {
  const Cancellation never;
  sim::Core core(design, never);
  std::vector<std::tuple<Packet, uint64_t>> replies;
  for (const Packet& packet : packets) {
    if (packet.empty()) {
      throw invalid_argument("packets", "a packet needs at least its header word");
    }
    const uint64_t first_cycle = core.cost().counters.cycles;
    const auto reply = core.exchange("raw", packet, max_reply_words);
    replies.emplace_back(Packet(reply.begin(), reply.end()),
                         core.cost().counters.cycles - first_cycle);
  }
  return replies;
}

size_t count_units(const sim::Design& design) {
  const Cancellation never;
  return sim::Core(design, never).units();
}

std::vector<uint64_t> busy(const sim::Counters& counters) {
  return {counters.busy.begin(), counters.busy.end()};
}

void bind_probe(nb::module_& module) {
  nb::class_<sim::Window>(module, "Window")
      .def(nb::init<uint64_t, uint64_t, uint64_t, uint64_t>(), "first_cycle"_a, "cycles"_a,
           "max_bytes"_a, "half_period_ps"_a);

  nb::class_<sim::Counters>(module, "Sample")
      .def_ro("cycles", &sim::Counters::cycles)
      .def_prop_ro("busy", busy);

  nb::class_<sim::Timeline::Command>(module, "Command")
      .def_ro("step", &sim::Timeline::Command::step)
      .def_ro("cycles", &sim::Timeline::Command::cycles);

  nb::class_<sim::Probe>(module, "Probe")
      .def(nb::init<std::string, sim::Window>(), "waveform_path"_a, "window"_a)
      .def_prop_ro("samples", [](const sim::Probe& probe) { return probe.timeline.samples(); })
      .def_prop_ro("commands", [](const sim::Probe& probe) { return probe.timeline.commands(); });
}

}  // namespace

void bind_simulation(nb::module_& module) {
  bind_probe(module);

  nb::class_<sim::Isolation>(module, "Isolation")
      .def(nb::init<std::vector<std::string>, std::string, double, bool>(), "command"_a, "folder"_a,
           "watchdog_seconds"_a, "shows_output"_a);

  nb::class_<sim::Start>(module, "Start")
      .def(nb::init<uint32_t, bool>(), "power_up"_a, "asserts"_a);

  nb::class_<sim::Design>(module, "Design")
      .def(nb::init<std::string, std::string, uint64_t, std::optional<sim::Isolation>>(),
           "library"_a, "command_set"_a, "watchdog_cycles"_a, "isolation"_a = nb::none())
      .def_rw("start", &sim::Design::start)
      .def_rw("description", &sim::Design::description)
      .def("count_units", &count_units, nb::call_guard<nb::gil_scoped_release>())
      .def("exchange", &exchange, "packets"_a, nb::call_guard<nb::gil_scoped_release>());

  nb::class_<sim::Step>(module, "Step")
      .def_ro("name", &sim::Step::name)
      .def_ro("count", &sim::Step::count)
      .def_ro("cycles", &sim::Step::cycles);

  nb::class_<sim::Cost>(module, "Cost")
      .def_ro("steps", &sim::Cost::steps)
      .def_prop_ro("cycles", [](const sim::Cost& cost) { return cost.counters.cycles; })
      .def_prop_ro("busy", [](const sim::Cost& cost) { return busy(cost.counters); })
      .def_prop_ro("recorded", [](const sim::Cost& cost) { return cost.counters.recorded; })
      .def_prop_ro("simulator_ns",
                   [](const sim::Cost& cost) { return cost.simulator_time.count(); });
}

}  // namespace ringmill::bindings
