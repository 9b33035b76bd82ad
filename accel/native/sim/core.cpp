#include "sim/core.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "support/scratch.hpp"
#include "support/shared_library.hpp"

namespace ringmill::sim {
namespace {

constexpr uint8_t op_describe = 0x01;
constexpr uint8_t op_wipe = 0x02;
constexpr uint8_t op_choose_size = 0x10;  // `configure`, or `set_modulus`
constexpr uint8_t bad_argument = 2;
constexpr size_t max_description_words = 16;

// Cancellation and the watchdog are looked at this often: every few milliseconds at worst.
constexpr uint64_t slice_cycles = 1024;

// Names only the opcode: a header's arguments can be secret.
std::string name_command(Word header) {
  char opcode[sizeof "0xff"];
  std::snprintf(opcode, sizeof opcode, "0x%02x", static_cast<uint8_t>(header));
  return std::string("the core's command ") + opcode;
}

Error command_fault(Word header, const std::string& what) {
  return engine_fault(name_command(header) + " " + what);
}

// Adds the length of its scope to a total.
class Stopwatch {
 public:
  explicit Stopwatch(std::chrono::nanoseconds& total) : total_(total) {}
  ~Stopwatch() { total_ += std::chrono::steady_clock::now() - start_; }

 private:
  std::chrono::nanoseconds& total_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

Design::Design(std::string library, std::string command_set, uint64_t watchdog_cycles,
               std::optional<Isolation> isolation)
    : library(library),
      command_set(std::move(command_set)),
      watchdog_cycles(watchdog_cycles),
      isolation(isolation),
      create_model(isolation ? nullptr
                             : load_function<CreateModel>(library, "ringmill_create_model")) {}

Core::Core(const Design& design, const Cancellation& cancellation)
    : design_(design),
      model_(design.isolation
                 ? start_in_child(design.library, design.start, *design.isolation, cancellation)
                 : std::unique_ptr<Model>(design.create_model(design.start))),
      cancellation_(cancellation) {
  model_->reset();
  if (design.description) {
    description_ = *design.description;
    return;
  }
  const Word header = command(op_describe);
  const SecretVector<Word> reply = exchange("describe", {&header, 1}, max_description_words + 1);
  require_success(header, reply);
  description_.assign(reply.begin(), reply.end() - 1);
  holds_operands_ = false;
}

// A real driver does all this once, so no request is charged for it. After a reset a core cannot
// know which of its memory is clean, so its first wipe is a long one.
void Core::start_up(Probe* probe) {
  execute("wipe", command(op_wipe), {}, {});
  holds_operands_ = false;
  cost_ = {};
  charged_cycles_ = 0;

  probe_ = probe;
  if (probe) {
    probe->timeline.observe(cost_.counters);
    if (!probe->waveform_path.empty()) {
      model_->record(probe->waveform_path, probe->window);
    }
  }
}

// A cancelled or faulty request leaves operands behind, perhaps in the middle of a command.
// A child's go with its process.
Core::~Core() {
  if (holds_operands_ && !design_.isolation) {
    const Word header = command(op_wipe);
    Exchange wiping{.command = {&header, 1}, .reply = {}};
    model_->reset();
    model_->run(wiping, design_.watchdog_cycles, cost_.counters);
  }
}

void Core::execute(std::string_view step, Word header, std::span<const Word> operands,
                   std::span<Word> results) {
  const Scratch<Word> packet(1 + operands.size());
  packet.front() = header;
  std::ranges::copy(operands, packet.begin() + 1);

  const Scratch<Word> room(results.size() + 1);
  std::span<const Word> reply;
  {
    const Stopwatch simulating(cost_.simulator_time);
    reply = transfer(step, packet, room);
  }
  require_success(header, reply);
  if (reply.size() != results.size() + 1) {
    throw command_fault(header, "returned too few words");
  }
  std::copy(reply.begin(), reply.end() - 1, results.begin());
}

// Reading the clock for each command would take longer than the driver does to build it.
void Core::execute_all(std::span<const Order> orders) {
  const Stopwatch simulating(cost_.simulator_time);
  for (const Order& order : orders) {
    Word status;
    require_success(order.header, transfer(order.step, {&order.header, 1}, {&status, 1}));
  }
}

SecretVector<Word> Core::exchange(std::string_view step, std::span<const Word> packet,
                                  size_t max_reply_words) {
  SecretVector<Word> reply(max_reply_words);
  const Stopwatch simulating(cost_.simulator_time);
  reply.resize(transfer(step, packet, reply).size());
  return reply;
}

std::span<Word> Core::transfer(std::string_view step, std::span<const Word> packet,
                               std::span<Word> room) {
  Exchange exchange{.command = packet, .reply = room};
  holds_operands_ = true;
  run(exchange);
  charge(step);

  if (exchange.sent != packet.size()) {
    throw command_fault(packet.front(), "replied before it had read its packet");
  }
  if (exchange.received > room.size()) {
    throw command_fault(packet.front(), "returned too many words");
  }
  return room.first(exchange.received);
}

void Core::require_success(Word header, std::span<const Word> reply) const {
  const Word success = (header & 0xff) << 8;
  if (reply.back() == success) {
    return;
  }
  // A core may take fewer rings or moduli than its description can say. It names each KEM.
  if (reply.back() == (op_choose_size << 8 | bad_argument) && command_set() != "kem") {
    throw unsupported("engine", "this request is beyond the core's limits: " +
                                    name_command(header) + " refused its arguments");
  }
  throw command_fault(header, "failed with status " + std::to_string(reply.back() & 0xff));
}

void Core::wipe() {
  if (holds_operands_) {
    execute("wipe", command(op_wipe), {}, {});
    holds_operands_ = false;
  }
}

void Core::run(Exchange& exchange) {
  const uint64_t limit = design_.watchdog_cycles;
  // A child keeps its own time, and looks at the cancellation while it waits.
  const uint64_t slice = design_.isolation ? limit : slice_cycles;
  Counters& counters = cost_.counters;
  const uint64_t first_cycle = counters.cycles;
  while (!exchange.finished) {
    cancellation_.throw_if_cancelled();
    const uint64_t left = limit - (counters.cycles - first_cycle);
    if (left == 0) {
      throw command_fault(exchange.command.front(), "tripped the watchdog: no reply after " +
                                                        std::to_string(limit) + " cycles");
    }
    const uint64_t to_sample = probe_ ? probe_->timeline.cycles_to_next_sample(counters) : left;
    model_->run(exchange, std::min({slice, left, to_sample}), counters);
    if (probe_) {
      probe_->timeline.observe(counters);
    }
    if (!exchange.ended_step.empty()) {
      charge(exchange.ended_step);
    }
  }
}

void Core::charge(std::string_view name) {
  const uint64_t cycles =
      cost_.counters.cycles - std::exchange(charged_cycles_, cost_.counters.cycles);
  if (cycles == 0) {
    return;
  }
  auto step = std::ranges::find(cost_.steps, name, &Step::name);
  if (step == cost_.steps.end()) {
    step = cost_.steps.insert(step, Step{.name = std::string(name)});
  }
  ++step->count;
  step->cycles += cycles;
  if (probe_) {
    probe_->timeline.add_command(step - cost_.steps.begin(), cycles);
  }
}

}  // namespace ringmill::sim
