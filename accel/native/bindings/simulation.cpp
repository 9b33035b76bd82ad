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

}  // namespace

void bind_simulation(nb::module_& module) {
  nb::class_<sim::Design>(module, "Design")
      .def(nb::init<const std::string&, std::string, uint64_t>(), "library"_a, "command_set"_a,
           "watchdog_cycles"_a)
      .def("exchange", &exchange, "packets"_a, nb::call_guard<nb::gil_scoped_release>());

  nb::class_<sim::Step>(module, "Step")
      .def_ro("name", &sim::Step::name)
      .def_ro("count", &sim::Step::count)
      .def_ro("cycles", &sim::Step::cycles);

  nb::class_<sim::Cost>(module, "Cost")
      .def_ro("steps", &sim::Cost::steps)
      .def_prop_ro("cycles", [](const sim::Cost& cost) { return cost.counters.cycles; })
      .def_prop_ro("busy",
                   [](const sim::Cost& cost) {
                     return std::vector(cost.counters.busy.begin(), cost.counters.busy.end());
                   })
      .def_prop_ro("simulator_ns",
                   [](const sim::Cost& cost) { return cost.simulator_time.count(); });
}

}  // namespace ringmill::bindings
