// The least that a test bench can do with a Verilated core: clock it through a list of packets.
//
// To learn an operation's packets, an engine first loads this library in place of the harness's.
#include <verilated.h>

#include <cstdlib>
#include <memory>
#include <ranges>
#include <vector>

#include "Vcore.h"
#include "sim/model.hpp"
#include "support/shared_library.hpp"

namespace {

using namespace ringmill::sim;

CreateModel* create_real_model;
std::vector<std::vector<Word>> packets;  // that the newest model was sent
Word sum_of_replies;
uint64_t cycles_driven;

class Recorder final : public Model {
 public:
  explicit Recorder(const Start& start) : model_(create_real_model(start)) {
    packets.clear();
    sum_of_replies = 0;
    cycles_driven = 0;
  }

  size_t units() const override { return model_->units(); }
  void reset() override { model_->reset(); }
  void record(const std::string&, const Window&) override {}

  void run(Exchange& exchange, uint64_t max_cycles, Counters& counters) override {
    const uint64_t first_cycle = counters.cycles;
    model_->run(exchange, max_cycles, counters);
    cycles_driven += counters.cycles - first_cycle;
    if (exchange.finished) {
      packets.emplace_back(exchange.command.begin(), exchange.command.end());
      for (const Word word : exchange.reply | std::views::take(exchange.received)) {
        sum_of_replies += word;
      }
    }
  }

 private:
  std::unique_ptr<Model> model_;
};

void set_clock(Vcore& core, bool level) {
  core.clk_i = level;
  core.eval();
}

}  // namespace

Model* ringmill_create_model(const Start& start) { return new Recorder(start); }

extern "C" [[gnu::visibility("default")]] void record_from(const char* library) {
  create_real_model = ringmill::load_function<CreateModel>(library, "ringmill_create_model");
}

// Says whether the cycles and the replies were those of the recording.
extern "C" [[gnu::visibility("default")]] bool replay() {
  VerilatedContext context;
  context.threads(1);
  context.assertOn(false);
  Vcore core(&context);
  core.in_tvalid_i = 0;
  core.out_tready_i = 1;
  core.rst_ni = 0;
  set_clock(core, false);
  set_clock(core, true);
  core.rst_ni = 1;
  context.assertOn(true);

  Word sum = 0;
  uint64_t cycles = 0;
  for (const std::vector<Word>& packet : packets) {
    size_t sent = 0;
    for (bool finished = false; !finished; ++cycles) {
      core.in_tvalid_i = sent < packet.size();
      core.in_tlast_i = sent + 1 == packet.size();
      core.in_tdata_i = core.in_tvalid_i ? packet[sent] : 0;
      set_clock(core, false);
      sent += core.in_tvalid_i && core.in_tready_o;
      if (core.out_tvalid_o) {
        sum += core.out_tdata_o;
        finished = core.out_tlast_o;
      }
      set_clock(core, true);
    }
  }
  return sum == sum_of_replies && cycles == cycles_driven;
}

// The model's run-time is compiled without these.
void ringmill_print(const char*, ...) {}
void vl_finish(const char*, int, const char*) { std::abort(); }
void vl_stop(const char*, int, const char*) { std::abort(); }
void vl_warn(const char*, int, const char*, const char*) {}
void vl_fatal(const char*, int, const char*, const char*) { std::abort(); }
