// `ringmill-model-host LIBRARY FOLDER`: the child process that holds one model for child.cpp.
#include <algorithm>
#include <cstdlib>

#include "sim/parent.hpp"
#include "support/shared_library.hpp"

namespace ringmill::sim {
namespace {

void run(Model& model, const Request& request, const Parent& parent) {
  const auto command = parent.receive_payload<Word>(request);
  std::vector<Word> reply(request.reply_room);
  Exchange exchange{.command = command, .reply = reply};
  Counters counters;
  const auto deadline = std::chrono::steady_clock::now() + Parent::report_interval;
  do {
    model.run(exchange, std::min(Parent::slice_cycles, request.max_cycles - counters.cycles),
              counters);
  } while (!exchange.finished && counters.cycles < request.max_cycles &&
           std::chrono::steady_clock::now() < deadline);

  parent.send({.counters = counters,
               .sent = exchange.sent,
               .received = exchange.received,
               .finished = exchange.finished},
              exchange.reply.first(std::min(exchange.received, reply.size())));
}

[[noreturn]] void serve(const char* library, const Parent& parent) {
  // The model goes with the process.
  Model& model = *load_function<CreateModel>(library, "ringmill_create_model")(parent.start());
  parent.send({.counters = {}, .units = model.units()});
  while (true) {
    run(model, parent.await_run(model), parent);
  }
}

}  // namespace
}  // namespace ringmill::sim

int main(int count, char** arguments) {
  if (count != 3) {
    return EXIT_FAILURE;
  }
  const ringmill::sim::Parent parent(arguments[2]);
  try {
    ringmill::sim::serve(arguments[1], parent);
  } catch (const std::exception& fault) {
    parent.send_fault(fault.what());
  }
  std::_Exit(EXIT_SUCCESS);
}
