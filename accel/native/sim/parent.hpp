// The parent, as the child process that holds a model sees it.
#pragma once

#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#include "sim/channel.hpp"

namespace ringmill::sim {

// Making one turns this process into a child, which works in `folder` and ends with its parent.
class Parent {
 public:
  // A long command is reported on this often, which shows the parent that the clock still runs.
  static constexpr std::chrono::milliseconds report_interval{5};
  static constexpr uint64_t slice_cycles = 256;  // between two looks at the time

  explicit Parent(const char* folder) {
    const rlimit no_core_dump = {0, 0};  // It would hold operands.
    if (setrlimit(RLIMIT_CORE, &no_core_dump) != 0) {
      std::_Exit(EXIT_FAILURE);
    }
    // A design whose folder has since gone can still run, unless it reads files.
    [[maybe_unused]] const int ignored = chdir(folder);
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    std::thread(exit_with_parent).detach();
    receive(std::span(&start_, 1));
    start_.prints = true;  // The parent has chosen where that goes.
  }

  const Start& start() const { return start_; }

  // Meanwhile it has `model` reset itself or start a waveform, as the parent asks.
  Request await_run(auto& model) const {
    while (true) {
      Request request;
      receive(std::span(&request, 1));
      if (request.kind == Request::Kind::run) {
        return request;
      }
      if (request.kind == Request::Kind::reset) {
        model.reset();
      } else {
        const auto path = receive_payload<char>(request);
        model.record({path.begin(), path.end()}, request.window);
      }
      send({});
    }
  }

  template <class T>
  std::vector<T> receive_payload(const Request& request) const {
    std::vector<T> payload(request.payload_size / sizeof(T));
    receive(std::span(payload));
    return payload;
  }

  void send(const Report& report, std::span<const Word> reply = {}) const {
    channel_.send(std::span(&report, 1));
    channel_.send(reply);
  }

  void send_fault(const char* fault, bool refused = false) const {
    Report report{.counters = {}, .refused = refused};
    std::snprintf(report.fault.data(), report.fault.size(), "%s", fault);
    send(report);
  }

 private:
  // It has a thread to itself, since the model may be stuck in an evaluation.
  [[noreturn]] static void exit_with_parent() {
    pollfd socket = {.fd = Channel::child_socket, .events = POLLHUP, .revents = 0};
    while (poll(&socket, 1, -1) <= 0) {
    }
    std::_Exit(EXIT_SUCCESS);
  }

  template <class T>
  void receive(std::span<T> items) const {
    if (!channel_.receive(items)) {
      std::_Exit(EXIT_SUCCESS);
    }
  }

  Channel channel_{Channel::child_socket};
  Start start_;
};

}  // namespace ringmill::sim
