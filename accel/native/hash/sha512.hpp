// SHA-512 (FIPS 180-4) of several messages at once, one in each vector lane.
#pragma once

#include "support/bytes.hpp"

namespace ringmill::sha512 {

// Fills `output` with the start of the hash of `prefix`, `head` and `tail`, joined.
struct Job {
  MutableBytes output;
  uint8_t prefix;
  ByteView head;
  ByteView tail = {};
};

// The jobs' messages must all have the same length.
void run(std::span<const Job> jobs);

}  // namespace ringmill::sha512
