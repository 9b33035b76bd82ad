// `ringmill-model-host LIBRARY FOLDER`: the child process that holds one model for child.cpp.
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#include "sim/channel.hpp"
#include "support/shared_library.hpp"

namespace ringmill::sim {
namespace {

using namespace std::chrono_literals;

// A long command is reported on this often, which shows the parent that the clock still runs.
constexpr auto report_interval = 5ms;
constexpr uint64_t slice_cycles = 256;

// It has a thread to itself, since the model may be stuck in an evaluation.
[[noreturn]] void exit_with_parent() {
  pollfd socket = {.fd = Channel::child_socket, .events = POLLHUP, .revents = 0};
  while (poll(&socket, 1, -1) <= 0) {
  }
  std::_Exit(EXIT_SUCCESS);
}

class Host {
 public:
  void serve(const char* library) {
    Start start;
    channel_.receive(std::span(&start, 1));
    start.prints = true;  // The parent has chosen where that goes.
    model_ = load_function<CreateModel>(library, "ringmill_create_model")(start);
    send({.counters = {}, .units = model_->units()});
    for (Request request; channel_.receive(std::span(&request, 1));) {
      switch (request.kind) {
        case Request::Kind::reset:
          model_->reset();
          send({});
          break;
        case Request::Kind::record: {
          const auto path = receive_payload<char>(request);
          model_->record({path.begin(), path.end()}, request.window);
          send({});
          break;
        }
        case Request::Kind::run:
          run(request);
          break;
      }
    }
  }

  void report_fault(const char* fault) const {
    Report report;
    std::snprintf(report.fault.data(), report.fault.size(), "%s", fault);
    send(report);
  }

 private:
  template <class T>
  std::vector<T> receive_payload(const Request& request) const {
    std::vector<T> payload(request.payload_size / sizeof(T));
    channel_.receive(std::span(payload));
    return payload;
  }

  void send(const Report& report) const { channel_.send(std::span(&report, 1)); }

  void run(const Request& request) {
    const auto command = receive_payload<Word>(request);
    std::vector<Word> reply(request.reply_room);
    Exchange exchange{.command = command, .reply = reply};
    Counters counters;
    const auto deadline = std::chrono::steady_clock::now() + report_interval;
    do {
      model_->run(exchange, std::min(slice_cycles, request.max_cycles - counters.cycles), counters);
    } while (!exchange.finished && counters.cycles < request.max_cycles &&
             std::chrono::steady_clock::now() < deadline);

    send({.counters = counters,
          .sent = exchange.sent,
          .received = exchange.received,
          .finished = exchange.finished});
    channel_.send(exchange.reply.first(std::min(exchange.received, reply.size())));
  }

  Channel channel_{Channel::child_socket};
  Model* model_ = nullptr;  // It goes with the process.
};

}  // namespace
}  // namespace ringmill::sim

int main(int count, char** arguments) {
  const rlimit no_core_dump = {0, 0};  // It would hold operands.
  if (count != 3 || setrlimit(RLIMIT_CORE, &no_core_dump) != 0) {
    return EXIT_FAILURE;
  }
  // A design whose folder has since gone can still run, unless it reads files.
  [[maybe_unused]] const int ignored = chdir(arguments[2]);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::thread(ringmill::sim::exit_with_parent).detach();

  ringmill::sim::Host host;
  try {
    host.serve(arguments[1]);
  } catch (const std::exception& fault) {
    host.report_fault(fault.what());
  }
  std::_Exit(EXIT_SUCCESS);
}
