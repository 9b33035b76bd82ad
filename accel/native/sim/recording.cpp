#include "sim/recording.hpp"

#include "support/error.hpp"

namespace ringmill::sim {
namespace {

constexpr size_t heading_words = 2;

Word lengths(std::span<const Word> operands, std::span<const Word> results) {
  return Word{operands.size()} << 32 | results.size();
}

void require_same(bool is_same, const char* what) {
  if (!is_same) [[unlikely]] {
    throw engine_fault(std::string("the replay diverged from its recording: the host ") + what);
  }
}

}  // namespace

void Recording::begin(Port* core) {
  if (is_complete_) {
    commands_left_ = commands_;
    draws_left_ = draws_;
    return;
  }
  erase();
  core_ = core;
  if (core) {
    command_set_ = core->command_set();
    description_.assign(core->description().begin(), core->description().end());
  }
}

void Recording::end() {
  require_same(commands_left_.empty() && draws_left_.empty(), "finished early");
  is_complete_ = true;
  core_ = nullptr;
}

std::vector<std::vector<Word>> Recording::packets() const {
  std::vector<std::vector<Word>> packets;
  for (std::span<const Word> rest = commands_; !rest.empty();) {
    const auto heading = take(rest, heading_words);
    const auto operands = take(rest, heading[1] >> 32);
    take(rest, heading[1] & UINT32_MAX);
    std::vector<Word>& packet = packets.emplace_back(1, heading[0]);
    packet.insert(packet.end(), operands.begin(), operands.end());
  }
  return packets;
}

void Recording::fix(MutableBytes drawn) {
  if (is_complete_) {
    require_same(drawn.size() <= draws_left_.size(), "drew more random bytes");
    join(drawn, take(draws_left_, drawn.size()));
  } else {
    require_room(drawn.size());
    draws_.insert(draws_.end(), drawn.begin(), drawn.end());
  }
}

void Recording::execute(std::string_view step, Word header, std::span<const Word> operands,
                        std::span<Word> results) {
  if (is_complete_) {
    return replay(header, operands, results);
  }
  core_->execute(step, header, operands, results);
  record(header, operands, results);
}

void Recording::wipe() {
  if (core_) {
    core_->wipe();
  }
}

void Recording::record(Word header, std::span<const Word> operands, std::span<const Word> results) {
  require_room(heading_words * sizeof(Word) + operands.size_bytes() + results.size_bytes());
  commands_.insert(commands_.end(), {header, lengths(operands, results)});
  commands_.insert(commands_.end(), operands.begin(), operands.end());
  commands_.insert(commands_.end(), results.begin(), results.end());
}

// Each word is read or written once, as it would be on its way to or from a real core. A sound
// replay finds them all equal, so the comparison's time tells nothing about them.
void Recording::replay(Word header, std::span<const Word> operands, std::span<Word> results) {
  require_same(!commands_left_.empty(), "sent more commands");
  const auto heading = take(commands_left_, heading_words);
  require_same(heading[0] == header && heading[1] == lengths(operands, results),
               "sent another command");
  require_same(std::ranges::equal(take(commands_left_, operands.size()), operands),
               "sent other operands");
  std::ranges::copy(take(commands_left_, results.size()), results.begin());
}

void Recording::require_room(size_t bytes) const {
  if (size_bytes() + bytes > max_bytes_) {
    throw engine_fault("the batch's recording passed its limit of " + std::to_string(max_bytes_) +
                       " bytes; measure a smaller batch");
  }
}

}  // namespace ringmill::sim
