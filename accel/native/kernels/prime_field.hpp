// Residues of a fixed prime of a few 64-bit words, in Montgomery's form and in constant time.
#pragma once

#include <string_view>
#include <utility>

#include "support/constant_time.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace ringmill::kernels {

__extension__ using DoubleWord = unsigned __int128;

// GCC keeps a carry in the processor's flag only if it is given the instruction.
constexpr uint64_t add_with_carry(uint64_t a, uint64_t b, uint8_t& carry) {
#ifdef __x86_64__
  if (!std::is_constant_evaluated()) {
    unsigned long long sum = 0;
    carry = _addcarry_u64(carry, a, b, &sum);
    return sum;
  }
#endif
  const DoubleWord sum = DoubleWord{a} + b + carry;
  carry = static_cast<uint8_t>(sum >> 64);
  return static_cast<uint64_t>(sum);
}

// An unsigned integer, with its lowest word first.
template <size_t n>
struct Words : std::array<uint64_t, n> {
  static consteval Words from_hex(std::string_view digits) {
    Words words{};
    for (size_t i = 0; i < digits.size(); ++i) {
      const uint64_t digit = std::string_view("0123456789abcdef").find(digits.rbegin()[i]);
      words[i / 16] |= digit << (i % 16 * 4);
    }
    return words;
  }

  static Words from_big_endian(ByteView bytes) {
    Words words;
    std::ranges::reverse_copy(bytes, reinterpret_cast<uint8_t*>(words.data()));
    return words;
  }

  void to_big_endian(MutableBytes out) const {
    std::ranges::reverse_copy(ByteView(reinterpret_cast<const uint8_t*>(this->data()), 8 * n),
                              out.begin());
  }

  // Returns the carry.
  constexpr uint8_t add(const Words& other, uint8_t carry = 0) {
#pragma GCC unroll 8
    for (size_t i = 0; i < n; ++i) {
      (*this)[i] = add_with_carry((*this)[i], other[i], carry);
    }
    return carry;
  }

  // Returns the borrow.
  constexpr uint8_t subtract(Words other) {
#pragma GCC unroll 8
    for (uint64_t& word : other) {
      word = ~word;
    }
    return 1 - add(other, 1);
  }

  // Adds `factor` times `other`, and returns the word that overflows.
  constexpr uint64_t add_multiple(const Words& other, uint64_t factor) {
    Words lows{};
    Words highs{};
    uint64_t high = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < n; ++i) {
      const DoubleWord product = DoubleWord{other[i]} * factor;
      lows[i] = static_cast<uint64_t>(product);
      highs[i] = std::exchange(high, static_cast<uint64_t>(product >> 64));
    }
    high += add(lows);
    return high + add(highs);
  }

  // `condition` is 0 or 1.
  constexpr void replace_if(uint64_t condition, const Words& other) {
    uint64_t mask = -condition;
    if (!std::is_constant_evaluated()) {
      mask = opaque(mask);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < n; ++i) {
      (*this)[i] ^= mask & ((*this)[i] ^ other[i]);
    }
  }

  // 0 or 1.
  uint64_t is_below(const Words& other) const { return Words(*this).subtract(other); }
};

// The prime must have its highest bit set.
template <Words prime>
class Residue {
  using Integer = std::remove_const_t<decltype(prime)>;
  static constexpr size_t n = prime.size();

 public:
  constexpr Residue() = default;
  // Takes an integer below the prime.
  constexpr explicit Residue(const Integer& value)
      : words_((raw(value) * raw(radix_squared)).words_) {}

  Integer integer() const { return (*this * raw(Integer{{1}})).words_; }

  constexpr Residue operator+(const Residue& other) const {
    Integer sum = words_;
    const uint64_t carry = sum.add(other.words_);
    return raw(reduce_once(sum, carry));
  }

  Residue operator-(const Residue& other) const {
    Integer difference = words_;
    Integer correction{};
    correction.replace_if(difference.subtract(other.words_), prime);
    difference.add(correction);
    return raw(difference);
  }

  [[gnu::noinline]] constexpr Residue operator*(const Residue& other) const {
    Integer sum{};
    DoubleWord top = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < n; ++i) {
      top += sum.add_multiple(words_, other.words_[i]);
      top += sum.add_multiple(prime, sum[0] * minus_inverse);
#pragma GCC unroll 8
      for (size_t k = 0; k < n; ++k) {
        sum[k] = k + 1 < n ? sum[k + 1] : static_cast<uint64_t>(top);
      }
      top >>= 64;
    }
    return raw(reduce_once(sum, static_cast<uint64_t>(top)));
  }

  // By Fermat's little theorem. The exponent is public.
  Residue inverse() const {
    Integer exponent = prime;
    exponent.subtract({{2}});
    Residue power = *this;
    for (size_t bit = 64 * n - 1; bit-- > 0;) {
      power = power * power;
      if (exponent[bit / 64] >> bit % 64 & 1) {
        power = power * *this;
      }
    }
    return power;
  }

  void replace_if(uint64_t condition, const Residue& other) {
    words_.replace_if(condition, other.words_);
  }

  // 0 or 1.
  uint64_t is_zero() const { return words_.is_below({{1}}); }

  // For public values only.
  bool operator==(const Residue&) const = default;

 private:
  static constexpr Residue raw(const Integer& words) {
    Residue residue;
    residue.words_ = words;
    return residue;
  }

  // For a value below twice the prime, whose highest bit is `carry`.
  static constexpr Integer reduce_once(const Integer& value, uint64_t carry) {
    Integer reduced = value;
    reduced.replace_if(reduced.subtract(prime) & ~carry, value);
    return reduced;
  }

  // Each of Newton's steps doubles the number of bits that are right.
  static constexpr uint64_t minus_inverse = [] {
    uint64_t inverse = 1;
    for (int step = 0; step < 6; ++step) {
      inverse *= 2 - prime[0] * inverse;
    }
    return -inverse;
  }();

  static constexpr Integer radix_squared = [] {
    Integer power{{1}};
    for (size_t doubling = 0; doubling < 2 * 64 * n; ++doubling) {
      const uint64_t carry = power.add(Integer(power));
      power = reduce_once(power, carry);
    }
    return power;
  }();

  Integer words_{};
};

}  // namespace ringmill::kernels
