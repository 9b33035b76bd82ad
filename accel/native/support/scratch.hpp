// Working memory for kernels, which cannot afford to ask the allocator for aligned blocks.
#pragma once

#include <span>
#include <vector>

#include "support/secret.hpp"

namespace ringmill {

// Zeros on loan from this thread's pool, and wiped on their return. Loans nest, as scopes do.
template <class T>
class Scratch : public std::span<T> {
 public:
  explicit Scratch(size_t size) : std::span<T>(borrow(size)) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  ~Scratch() {
    wipe(this->data(), this->size_bytes());
    --pool().lent;
  }

 private:
  struct Pool {
    std::vector<std::vector<T>> blocks;
    size_t lent = 0;
  };

  static Pool& pool() {
    thread_local Pool own;
    return own;
  }

  static std::span<T> borrow(size_t size) {
    auto& [blocks, lent] = pool();
    blocks.resize(std::max(blocks.size(), lent + 1));
    blocks[lent].resize(std::max(blocks[lent].size(), size));
    return std::span(blocks[lent++]).first(size);
  }
};

}  // namespace ringmill
