// SHA-3 and SHAKE (FIPS 202), singly or with independent hashes sharing vector lanes.
#pragma once

#include "support/bytes.hpp"

namespace ringmill::keccak {

struct Function {
  size_t rate;     // bytes absorbed or squeezed for each permutation
  uint8_t suffix;  // the domain's bits, and the first bit of padding
};

inline constexpr Function sha3_256{136, 0x06};
inline constexpr Function sha3_512{72, 0x06};
inline constexpr Function shake128{168, 0x1f};
inline constexpr Function shake256{136, 0x1f};

// Fills `output` with the hash of `head` followed by `tail`.
void hash(Function function, MutableBytes output, ByteView head, ByteView tail = {});

struct Job {
  Function function;
  MutableBytes output;
  ByteView head;
  ByteView tail;
};

// Hashes that do not depend on one another. Each lane takes the next job as soon as it is free,
// whatever that job's function and length, so add the longest first.
class Jobs {
 public:
  // The job is done at some time between now and the end of run(), so its strings must last.
  void add(Function function, MutableBytes output, ByteView head, ByteView tail = {}) {
    if (count_ == jobs_.size()) {
      run();
    }
    jobs_[count_++] = {function, output, head, tail};
  }

  // Does the jobs, and leaves the list empty.
  void run();

 private:
  std::array<Job, 32> jobs_;
  size_t count_ = 0;
};

// The one-byte string with this value, for a counter in a job's input.
inline ByteView byte(size_t value) {
  static constexpr auto all_bytes = [] {
    Bytes<256> bytes;
    for (size_t i = 0; i < bytes.size(); ++i) {
      bytes[i] = static_cast<uint8_t>(i);
    }
    return bytes;
  }();
  return {&all_bytes[value], 1};
}

}  // namespace ringmill::keccak
