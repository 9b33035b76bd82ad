// Lists of `bits`-bit numbers as byte strings, lowest bit first.
#pragma once

#include <functional>

#include "simd/vector.hpp"
#include "support/phases.hpp"
#include "support/secret.hpp"

namespace ringmill::kernels {

// A sampler that reads its random bytes through this names its own phase.
template <unsigned bits, Phase phase = Phase::packing>
class Packing {
  static_assert(bits >= 1 && bits <= 15);

 public:
  static constexpr size_t bytes_for(size_t count) { return ceil_div(count * bits, 8); }

  // Writes the low bits of prepare(vector) for each vector of `values`. `out` has
  // bytes_for(values.size()) bytes, and the values fill whole vectors.
  template <class Prepare = std::identity>
  static void pack(MutableBytes out, std::span<const int16_t> values, Prepare prepare = {}) {
    const PhaseMark mark(phase);
    const auto pack_next = [&](uint8_t* to) {
      store(to, squeeze(prepare(load<simd::I16>(take(values, simd::lanes).data()))));
    };
    while (out.size() >= simd::width) {
      pack_next(take(out, stride).data());
    }
    // A vector's store reaches past its stride, so the last ones go through a buffer.
    Secret<Bytes<2 * simd::width>> tail;
    for (size_t offset = 0; offset < out.size(); offset += stride) {
      pack_next(&tail[offset]);
    }
    std::copy_n(tail.begin(), out.size(), out.begin());
  }

  // The reverse: each vector of `values` is finish(the next numbers in `in`).
  template <class Finish = std::identity>
  static void unpack(std::span<int16_t> values, ByteView in, Finish finish = {}) {
    const PhaseMark mark(phase);
    const auto unpack_next = [&](const uint8_t* from) {
      store(take(values, simd::lanes).data(), finish(spread(load<simd::U8>(from))));
    };
    while (in.size() >= simd::width) {
      unpack_next(take(in, stride).data());
    }
    Secret<Bytes<2 * simd::width>> tail;
    tail.fill(0);
    std::ranges::copy(in, tail.begin());
    for (size_t offset = 0; offset < in.size(); offset += stride) {
      unpack_next(&tail[offset]);
    }
  }

 private:
  static constexpr size_t stride = simd::lanes * bits / 8;  // packed bytes for one vector
  static constexpr uint32_t mask = (1 << bits) - 1;
  static constexpr uint64_t pair_mask = (uint64_t{1} << 2 * bits) - 1;

  // Four numbers, a quad, share a 64-bit lane. With odd `bits`, odd quads start in mid-byte.
  static constexpr size_t first_byte(size_t quad) { return quad * bits / 2; }
  static constexpr simd::U64 first_bit =
      simd::generate<simd::U64>([](size_t quad) { return quad * bits % 2 * 4; });

  // Where packed byte i lies among the quads, going by its low half (0) or its high half (1).
  template <size_t half>
  static constexpr auto byte_in_quads = [](size_t i) {
    const size_t quad = (2 * i + half) / bits;
    return i < stride ? 8 * quad + i - first_byte(quad) : i;
  };

  static simd::U8 squeeze(simd::I16 values) {
    using namespace simd;
    const U32 singles = as<U32>(values);
    const U64 pairs = as<U64>((singles & mask) | (singles >> 16 & mask) << bits);
    const U8 quads = as<U8>(((pairs & pair_mask) | pairs >> 32 << 2 * bits) << first_bit);
    const U8 packed = shuffle<byte_in_quads<0>>(quads, quads);
    return bits % 2 == 0 ? packed : packed | shuffle<byte_in_quads<1>>(quads, quads);
  }

  static simd::I16 spread(simd::U8 packed) {
    using namespace simd;
    const U8 gathered = shuffle<[](size_t i) { return first_byte(i / 8) + i % 8; }>(packed, packed);
    const U64 quads = as<U64>(gathered) >> first_bit;
    const U32 pairs = as<U32>((quads & pair_mask) | (quads >> 2 * bits & pair_mask) << 32);
    return as<I16>((pairs & mask) | pairs >> bits << 16);
  }
};

}  // namespace ringmill::kernels
