#include "sim/child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <sstream>
#include <utility>

#include "sim/channel.hpp"

#ifndef SOCK_CLOEXEC
#define SOCK_CLOEXEC 0  // macOS
#endif

namespace ringmill::sim {
namespace {

// Cancellation is looked at this often. Silence is counted in these, and not read from a clock, so
// that a machine that was suspended has not hung.
constexpr timeval tick = {.tv_sec = 0, .tv_usec = 10'000};

Error cannot_start(int error) {
  return engine_fault(std::string("cannot start the core's simulation: ") + std::strerror(error));
}

class SocketPair {
 public:
  SocketPair() {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends_) != 0) {
      throw cannot_start(errno);
    }
    setsockopt(ours(), SOL_SOCKET, SO_RCVTIMEO, &tick, sizeof tick);
    setsockopt(ours(), SOL_SOCKET, SO_SNDTIMEO, &tick, sizeof tick);
  }

  SocketPair(const SocketPair&) = delete;

  ~SocketPair() {
    close(ours());
    close_theirs();
  }

  int ours() const { return ends_[0]; }
  int theirs() const { return ends_[1]; }
  void close_theirs() { close(std::exchange(ends_[1], -1)); }

 private:
  int ends_[2];
};

class Process {
 public:
  Process(const std::string& library, const Isolation& isolation, int socket) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, Channel::child_socket);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDWR, 0);
    if (!isolation.shows_output) {
      posix_spawn_file_actions_adddup2(&files, STDIN_FILENO, STDERR_FILENO);
    }
    posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);

    // These reach a whole group of processes, and a server that outlives one needs its children.
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGHUP);
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGTERM);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    // The rest of the environment may hold tokens and master keys.
    const char* const search_path = std::getenv("LD_LIBRARY_PATH");
    const std::string variable = std::string("LD_LIBRARY_PATH=") + (search_path ? search_path : "");
    const char* const environment[] = {variable.c_str(), nullptr};
    std::vector<const char*> arguments;
    for (const std::string& word : isolation.command) {
      arguments.push_back(word.c_str());
    }
    arguments.insert(arguments.end(), {library.c_str(), isolation.folder.c_str(), nullptr});
    const int error =
        posix_spawn(&id_, arguments[0], &files, &attributes, const_cast<char**>(arguments.data()),
                    const_cast<char**>(environment));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error != 0) {
      throw cannot_start(error);
    }
  }

  Process(const Process&) = delete;
  ~Process() { end(); }

  // Kills it, unless it has already ended. Returns its wait status.
  int end() {
    if (const pid_t id = std::exchange(id_, 0)) {
      kill(id, SIGKILL);
      while (waitpid(id, &status_, 0) < 0 && errno == EINTR) {
      }
    }
    return status_;
  }

 private:
  pid_t id_ = 0;
  int status_ = 0;
};

class ChildModel final : public Model {
 public:
  ChildModel(const std::string& library, const Start& start, const Isolation& isolation,
             const Cancellation& cancellation)
      : isolation_(isolation),
        cancellation_(cancellation),
        process_(library, isolation, sockets_.theirs()) {
    sockets_.close_theirs();
    require(channel_.send(std::span(&start, 1)));
    units_ = await_report().units;
  }

  size_t units() const override { return units_; }

  void reset() override { ask({.kind = Request::Kind::reset}); }

  void record(const std::string& path, const Window& window) override {
    ask({.kind = Request::Kind::record, .window = window}, std::as_bytes(std::span(path)));
  }

  void run(Exchange& exchange, uint64_t max_cycles, Counters& counters) override {
    const auto unsent = exchange.command.subspan(exchange.sent);
    const auto room = exchange.reply.subspan(std::min(exchange.received, exchange.reply.size()));
    const Report report =
        ask({.kind = Request::Kind::run, .reply_room = room.size(), .max_cycles = max_cycles},
            std::as_bytes(unsent));
    exchange.ended_step = report.ended_step.data();
    require(report.sent <= unsent.size() &&
            (report.counters.cycles > 0 || report.finished || !exchange.ended_step.empty()));
    require(channel_.receive(room.first(std::min<size_t>(report.received, room.size()))));
    exchange.sent += report.sent;
    exchange.received += report.received;
    exchange.finished = report.finished;
    counters += report.counters;
  }

 private:
  Report ask(Request request, std::span<const std::byte> payload = {}) {
    silent_seconds_ = 0;
    request.payload_size = payload.size();
    require(channel_.send(std::span(&request, 1)) && channel_.send(payload));
    return await_report();
  }

  Report await_report() {
    Report report;
    require(channel_.receive(std::span(&report, 1)));
    report.ended_step.back() = report.fault.back() = '\0';
    if (const char* fault = report.fault.data(); *fault != '\0') {
      throw report.refused ? unsupported("engine", fault) : engine_fault(fault);
    }
    return report;
  }

  void require(bool child_is_sound) {
    if (!child_is_sound) {
      const int status = process_.end();
      throw engine_fault("the core's simulation crashed: " +
                         (WIFSIGNALED(status)
                              ? std::string(strsignal(WTERMSIG(status)))
                              : "it exited with status " + std::to_string(WEXITSTATUS(status))));
    }
  }

  void count_silence() {
    cancellation_.throw_if_cancelled();
    silent_seconds_ += tick.tv_usec / 1e6;
    if (silent_seconds_ > isolation_.watchdog_seconds) {
      std::ostringstream message;
      message << "the core's simulation hung: its clock stood still for "
              << isolation_.watchdog_seconds
              << " s (watchdog_seconds); look for a loop that never ends";
      throw engine_fault(message.str());
    }
  }

  const Isolation& isolation_;
  const Cancellation& cancellation_;
  SocketPair sockets_;
  Process process_;
  Channel channel_{sockets_.ours(), [this] { count_silence(); }};
  double silent_seconds_ = 0;
  size_t units_ = 0;
};

}  // namespace

std::unique_ptr<Model> start_in_child(const std::string& library, const Start& start,
                                      const Isolation& isolation,
                                      const Cancellation& cancellation) {
  return std::make_unique<ChildModel>(library, start, isolation, cancellation);
}

}  // namespace ringmill::sim
