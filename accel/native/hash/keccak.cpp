#include "hash/keccak.hpp"

#include "hash/permutation.hpp"
#include "simd/vector.hpp"
#include "support/phases.hpp"
#include "support/secret.hpp"

namespace ringmill::keccak {
namespace {

// Four lanes fill an AVX2 register. Eight can cost twice as much, so they are used only when there
// is enough work to keep them all busy.
using Lanes [[gnu::vector_size(std::min<size_t>(simd::width, 32))]] = uint64_t;

#ifdef __AVX512VL__
// With rotations, three-way logic and 32 registers, vectors win even for a single state.
using SoloWord = Lanes;
#else
using SoloWord = uint64_t;
#endif

// A job in progress, in one lane of a state.
template <class Word>
class Sponge {
 public:
  bool idle() const { return job_.output.empty(); }

  void start(const Job& job, State<Word>& state, size_t lane) {
    job_ = job;
    absorbing_ = true;
    first_word_ = reinterpret_cast<uint8_t*>(&state) + 8 * lane;
    for (size_t i = 0; i < state.size(); ++i) {
      store(word(i), uint64_t{0});
    }
  }

  void before_permutation() {
    if (!absorbing_) {
      return;
    }
    const size_t rate = job_.function.rate;
    size_t filled = absorb(0, take(job_.head, std::min(rate, job_.head.size())));
    filled = absorb(filled, take(job_.tail, std::min(rate - filled, job_.tail.size())));
    if (filled < rate) {
      mix_byte(filled, job_.function.suffix);
      mix_byte(rate - 1, 0x80);
      absorbing_ = false;
    }
  }

  void after_permutation() {
    if (absorbing_) {
      return;
    }
    const MutableBytes block = take(job_.output, std::min(job_.function.rate, job_.output.size()));
    const uint8_t* source = word(0);
    size_t i = 0;
    for (; i + 8 <= block.size(); i += 8, source += sizeof(Word)) {
      store(&block[i], load<uint64_t>(source));
    }
    std::copy_n(source, block.size() - i, block.begin() + i);
  }

 private:
  uint8_t* word(size_t index) const { return first_word_ + index * sizeof(Word); }

  void mix_word(size_t index, uint64_t value) const {
    store(word(index), load<uint64_t>(word(index)) ^ value);
  }

  void mix_byte(size_t position, uint64_t value) const {
    mix_word(position / 8, value << position % 8 * 8);
  }

  // Returns the position after the input.
  size_t absorb(size_t position, ByteView input) const {
    while (!input.empty()) {
      if (position % 8 == 0 && input.size() >= 8) {
        mix_word(position / 8, load<uint64_t>(take(input, 8).data()));
        position += 8;
      } else {
        mix_byte(position++, take(input, 1).front());
      }
    }
    return position;
  }

  Job job_{};  // what is left of it
  bool absorbing_ = false;
  uint8_t* first_word_ = nullptr;
};

template <class Word, size_t lane_count>
void run_in_lanes(std::span<const Job> waiting) {
  const PhaseMark mark(Phase::hashing);
  Secret<State<Word>> state;
  state.fill(Word{});
  std::array<Sponge<Word>, lane_count> sponges;

  while (!waiting.empty() || !std::ranges::all_of(sponges, &Sponge<Word>::idle)) {
    for (size_t lane = 0; lane < lane_count; ++lane) {
      if (sponges[lane].idle() && !waiting.empty()) {
        sponges[lane].start(take(waiting, 1).front(), state, lane);
      }
      sponges[lane].before_permutation();
    }
    permute<Word>(state);
    for (Sponge<Word>& sponge : sponges) {
      if (!sponge.idle()) {
        sponge.after_permutation();
      }
    }
  }
}

bool can_fill(size_t lane_count, std::span<const Job> jobs) {
  size_t total = 0;
  size_t longest = 0;
  for (const Job& job : jobs) {
    const size_t length = job.head.size() + job.tail.size() + job.output.size();
    total += length;
    longest = std::max(longest, length);
  }
  return total >= lane_count * longest;
}

}  // namespace

void hash(Function function, MutableBytes output, ByteView head, ByteView tail) {
  const Job job{function, output, head, tail};
  run_in_lanes<SoloWord, 1>({&job, 1});
}

void Jobs::run() {
  const auto jobs = std::span(jobs_).first(std::exchange(count_, 0));
  if (can_fill(simd::lanes_of<simd::U64>, jobs)) {
    run_in_lanes<simd::U64, simd::lanes_of<simd::U64>>(jobs);
  } else if (jobs.size() > 1) {
    run_in_lanes<Lanes, simd::lanes_of<Lanes>>(jobs);
  } else {
    run_in_lanes<SoloWord, 1>(jobs);
  }
}

}  // namespace ringmill::keccak
