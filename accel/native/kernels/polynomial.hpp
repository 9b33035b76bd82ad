// Polynomials of a fixed length, and maps over their coefficients.
#pragma once

#include "simd/vector.hpp"
#include "support/constant_time.hpp"
#include "support/secret.hpp"

namespace ringmill::kernels {

// n coefficients, constant term first, and zeros up to a whole number of vectors. It starts as
// zero, and is wiped when it goes.
template <size_t n>
class Polynomial {
 public:
  static constexpr size_t vectors = ceil_div(n, simd::lanes);

  Polynomial() { wipe(&storage_, sizeof storage_); }
  Polynomial(const Polynomial&) = default;
  Polynomial& operator=(const Polynomial&) = default;
  ~Polynomial() { wipe(&storage_, sizeof storage_); }

  int16_t& operator[](size_t i) { return storage_[i]; }
  int16_t operator[](size_t i) const { return storage_[i]; }

  std::span<int16_t> coefficients() { return padded().first(n); }
  std::span<const int16_t> coefficients() const { return padded().first(n); }

  // For kernels that work on whole vectors. Whoever writes here calls clear_padding().
  std::span<int16_t> padded() { return storage_; }
  std::span<const int16_t> padded() const { return storage_; }

  void clear_padding() {
    constexpr size_t last = vectors - 1;
    constexpr auto used = simd::generate<simd::I16>(
        [](size_t lane) { return last * simd::lanes + lane < n ? -1 : 0; });
    set_vector(last, vector(last) & used);
  }

  simd::I16 vector(size_t i) const { return load<simd::I16>(&storage_[i * simd::lanes]); }
  void set_vector(size_t i, simd::I16 value) { store(&storage_[i * simd::lanes], value); }

 private:
  alignas(simd::width) std::array<int16_t, vectors * simd::lanes> storage_;
};

// The polynomial whose coefficients are function(f's, the others'), a vector at a time.
// The others may be longer than f.
template <class Function, size_t n, class... Others>
Polynomial<n> each(Function function, const Polynomial<n>& f, const Others&... others) {
  Polynomial<n> result;
  for (size_t i = 0; i < result.vectors; ++i) {
    result.set_vector(i, function(f.vector(i), others.vector(i)...));
  }
  result.clear_padding();
  return result;
}

// The sum of the coefficients, mod 2^16.
template <size_t n>
int16_t sum(const Polynomial<n>& f) {
  uint16_t total = 0;
  for (const int16_t coefficient : f.padded()) {
    total += static_cast<uint16_t>(coefficient);
  }
  return static_cast<int16_t>(total);
}

// The number of coefficients that are not zero.
template <size_t n>
int16_t weight(const Polynomial<n>& f) {
  return sum(each([](simd::I16 a) { return -(a != 0); }, f));
}

template <size_t n>
Polynomial<n> choose(Mask condition, const Polynomial<n>& if_true, const Polynomial<n>& if_false) {
  const simd::I16 mask = simd::broadcast(static_cast<int16_t>(condition));
  return each([&](simd::I16 a, simd::I16 b) { return simd::choose(mask, a, b); }, if_true,
              if_false);
}

}  // namespace ringmill::kernels
