#include "kernels/mlkem/coding.hpp"

#include <vector>

#include "support/phases.hpp"

namespace ringmill::mlkem {
namespace {

// Fills f and returns true if the stream has enough numbers below q.
bool try_sample(NttPolynomial& f, ByteView stream, std::span<int16_t> scratch) {
  kernels::Packing<12, Phase::sampling>::unpack(scratch, stream);
  if (kernels::keep_below(scratch.first(stream.size() * 8 / 12), q) < n) {
    return false;
  }
  std::copy_n(scratch.begin(), n, f.begin());
  return true;
}

constexpr size_t scratch_size(size_t stream_size) { return stream_size * 8 / 12 + simd::lanes; }

}  // namespace

void sample_uniform(NttPolynomial& f, const UniformBytes& stream, ByteView rho, ByteView position) {
  const PhaseMark mark(Phase::sampling);
  alignas(simd::width) std::array<int16_t, scratch_size(sizeof stream)> scratch;
  bool done = try_sample(f, stream, scratch);
  for (size_t size = stream.size(); !done;) {
    size += keccak::shake128.rate;
    std::vector<uint8_t> longer_stream(size);
    std::vector<int16_t> longer_scratch(scratch_size(size));
    keccak::hash(keccak::shake128, longer_stream, rho, position);
    done = try_sample(f, longer_stream, longer_scratch);
  }
}

}  // namespace ringmill::mlkem
