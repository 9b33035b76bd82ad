// What a batch took from outside the host's own code: its random draws and a core's replies. With
// those the same batch can run again, with no simulator.
#pragma once

#include "sim/port.hpp"
#include "support/bytes.hpp"
#include "support/secret.hpp"

namespace ringmill::sim {

// It holds the batch's secrets. The first batch to finish fills it, and each later one replays it.
// A replay that departs from it is an engine fault.
class Recording final : public Port {
 public:
  explicit Recording(size_t max_bytes) : max_bytes_(max_bytes) {}

  bool is_complete() const { return is_complete_; }
  size_t size_bytes() const { return commands_.size() * sizeof(Word) + draws_.size(); }

  // These stand around a batch. Only one that is recorded on a core gives that core.
  void begin(Port* core);
  void end();

  // Each command's packet, in order.
  std::vector<std::vector<Word>> packets() const;

  // Keeps a random draw; in a replay, puts the kept one in its place.
  void fix(MutableBytes drawn);

  // Wipes it, and leaves it as new.
  void erase() { *this = Recording(max_bytes_); }

  const std::string& command_set() const override { return command_set_; }
  std::span<const Word> description() const override { return description_; }
  void execute(std::string_view step, Word header, std::span<const Word> operands,
               std::span<Word> results) override;
  void wipe() override;

 private:
  void record(Word header, std::span<const Word> operands, std::span<const Word> results);
  void replay(Word header, std::span<const Word> operands, std::span<Word> results);
  void require_room(size_t bytes) const;

  size_t max_bytes_;
  bool is_complete_ = false;
  Port* core_ = nullptr;

  std::string command_set_;
  std::vector<Word> description_;
  SecretVector<Word> commands_;  // for each: its header, its two lengths, operands and results
  SecretVector<uint8_t> draws_;

  std::span<const Word> commands_left_;
  ByteView draws_left_;
};

}  // namespace ringmill::sim
