// What passes between a ChildModel and the process that holds its model: the Start, a Report to say
// that the model is ready, and then one for each Request. Both ends come from one build.
#pragma once

#include <sys/socket.h>

#include <cerrno>
#include <functional>

#include "sim/model.hpp"

namespace ringmill::sim {

struct Request {
  enum class Kind : uint64_t { reset, run, record };

  Kind kind;
  uint64_t payload_size = 0;  // what follows: the words not yet sent, or the waveform's path
  uint64_t reply_room = 0;
  uint64_t max_cycles = 0;
  Window window = {};
};

// The reply's words follow, as many as there was room for.
struct Report {
  Counters counters;
  uint64_t units = 0;
  uint64_t sent = 0;
  uint64_t received = 0;
  uint64_t finished = 0;
  std::array<char, 32> ended_step{};
  std::array<char, 512> fault{};  // why the simulation has ended, if it has
  uint64_t refused = 0;           // It goes on, and `fault` says why it refused the command.
};

class Channel {
 public:
  static constexpr int child_socket = 3;

  // `on_timeout` is called each time that the socket's timeout passes, and may throw.
  explicit Channel(
      int socket, std::function<void()> on_timeout = [] {})
      : socket_(socket), on_timeout_(std::move(on_timeout)) {}

  // Each returns false if the other end has gone.
  template <class T>
  bool send(std::span<T> items) const {
    return move_all(std::as_bytes(items), ::send, MSG_NOSIGNAL);
  }

  template <class T>
  bool receive(std::span<T> items) const {
    return move_all(std::as_writable_bytes(items), ::recv, 0);
  }

 private:
  bool move_all(auto bytes, auto system_call, int flags) const {
    while (!bytes.empty()) {
      const ssize_t moved = system_call(socket_, bytes.data(), bytes.size(), flags);
      if (moved > 0) {
        bytes = bytes.subspan(moved);
      } else if (moved < 0 && errno == EAGAIN) {
        on_timeout_();
      } else if (moved == 0 || errno != EINTR) {
        return false;
      }
    }
    return true;
  }

  int socket_;
  std::function<void()> on_timeout_;
};

}  // namespace ringmill::sim
