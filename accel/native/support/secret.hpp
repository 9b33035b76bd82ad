// Storage that is wiped when it goes out of scope, on every path.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <type_traits>
#include <vector>

namespace ringmill {

inline void wipe(void* data, size_t size) {
  // Told the size, the compiler would inline a string instruction, which is slower than libc.
  asm("" : "+r"(size));
  std::memset(data, 0, size);
  // The compiler must assume that the zeros are read, and so cannot drop the store.
  asm volatile("" : : "r"(data) : "memory");
}

// No scheme goes deeper in software, as tests/native checks. A simulation adds its model.
inline constexpr size_t software_stack_size = 64 * 1024;
inline constexpr size_t core_stack_size = 2 * software_stack_size;

// Clears what the caller's callees left on the stack: kernels' temporaries, and spilled registers.
template <size_t size>
[[gnu::noinline]] void wipe_stack() {
  unsigned char deepest_frames[size];
  wipe(deepest_frames, sizeof deepest_frames);
}

struct StackWiper {
  bool simulates;

  ~StackWiper() { simulates ? wipe_stack<core_stack_size>() : wipe_stack<software_stack_size>(); }
};

// A T, such as an array or a plain struct, that holds a secret. It starts uninitialised.
template <class T>
  requires std::is_trivially_copyable_v<T>
struct Secret : T {
  Secret() {}
  Secret(const Secret&) = delete;
  Secret& operator=(const Secret&) = delete;
  ~Secret() { wipe(static_cast<T*>(this), sizeof(T)); }
};

template <class T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <class U>
  WipingAllocator(const WipingAllocator<U>&) {}

  T* allocate(size_t count) { return std::allocator<T>().allocate(count); }

  void deallocate(T* data, size_t count) {
    wipe(data, count * sizeof(T));
    std::allocator<T>().deallocate(data, count);
  }

  friend bool operator==(WipingAllocator, WipingAllocator) = default;
};

template <class T>
using SecretVector = std::vector<T, WipingAllocator<T>>;

}  // namespace ringmill
