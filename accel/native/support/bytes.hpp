// Views of byte strings, and the cutting and joining that key formats need.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace ringmill {

static_assert(std::endian::native == std::endian::little, "words are loaded by plain copies");

using ByteView = std::span<const uint8_t>;
using MutableBytes = std::span<uint8_t>;

template <size_t Size>
using Bytes = std::array<uint8_t, Size>;

// The memory of any contiguous values.
ByteView bytes_of(const auto& values) {
  const std::span view(values);
  return {reinterpret_cast<const uint8_t*>(view.data()), view.size_bytes()};
}

MutableBytes writable_bytes_of(auto&& values) {
  const std::span view(values);
  return {reinterpret_cast<uint8_t*>(view.data()), view.size_bytes()};
}

// Cuts the first `count` elements off `rest` and returns them.
template <class T>
constexpr std::span<T> take(std::span<T>& rest, size_t count) {
  const std::span<T> head = rest.first(count);
  rest = rest.subspan(count);
  return head;
}

// Writes the parts one after another at the start of `out`.
template <class... Parts>
void join(MutableBytes out, const Parts&... parts) {
  (std::ranges::copy(parts, take(out, std::size(parts)).begin()), ...);
}

template <class T>
T load(const void* source) {
  T value;
  std::memcpy(&value, source, sizeof value);
  return value;
}

template <class T>
void store(void* destination, const T& value) {
  std::memcpy(destination, &value, sizeof value);
}

constexpr size_t ceil_div(size_t value, size_t divisor) { return (value + divisor - 1) / divisor; }

}  // namespace ringmill
