// Runs the small vector functions on every input, and sorting on every length, against plain C++.
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

#include "kernels/mlkem/field.hpp"
#include "kernels/packing.hpp"
#include "kernels/sorting.hpp"

namespace {

using namespace ringmill;
using mlkem::q;

void require(bool condition, const char* what, int input) {
  if (!condition) {
    std::printf("%s is wrong at %d\n", what, input);
    std::exit(1);
  }
}

// Checks holds(x, function(x)) for first <= x < last, with the inputs spread over the lanes.
void for_all(const char* what, int first, int last, auto function, auto holds) {
  for (int start = first; start < last; start += simd::lanes) {
    const auto in = simd::generate<simd::I16>([=](int i) { return std::min(start + i, last - 1); });
    const simd::I16 out = function(in);
    for (size_t lane = 0; lane < simd::lanes; ++lane) {
      require(holds(in[lane], out[lane]), what, in[lane]);
    }
  }
}

int residue(int x, int modulus) { return (x % modulus + modulus) % modulus; }

template <int modulus>
void check_field() {
  using Field = simd::Modular<modulus>;
  for_all("canonical", INT16_MIN, INT16_MAX + 1, Field::canonical,
          [](int x, int y) { return y == residue(x, modulus); });
  for_all("centre", INT16_MIN, INT16_MAX + 1, Field::centre, [](int x, int y) {
    return (x - y) % modulus == 0 && std::abs(y) <= modulus / 2 + (std::abs(x) > 1 << 14);
  });
  const auto times_inverse = [](simd::I16 x) {
    return Field::multiply(x, Field::secret_inverse(x));
  };
  for_all("secret_inverse", 1, modulus, times_inverse,
          [](int, int y) { return residue(y, modulus) == 1; });
  for (const int value : {1, 17, modulus / 2, modulus - 1}) {
    const auto multiply = [=](simd::I16 x) { return Field::multiply(x, Field::factor(value)); };
    for_all("multiply", INT16_MIN, INT16_MAX + 1, multiply, [=](int x, int y) {
      return (x * value - y) % modulus == 0 && std::abs(y) <= 3 * modulus / 4;
    });
  }
}

template <unsigned bits>
void check_compression() {
  for_all("compress", INT16_MIN, INT16_MAX + 1, mlkem::compress<bits>,
          [](int x, int y) { return y == ((residue(x, q) << bits) + q / 2) / q; });
  for_all("decompress", 0, 1 << bits, mlkem::decompress<bits>,
          [](int x, int y) { return y == (q * x + (1 << bits) / 2) >> bits; });
}

template <unsigned bits>
void check_packing() {
  using Packing = kernels::Packing<bits>;
  std::mt19937 random(bits);
  for (size_t count = simd::lanes; count <= 512; count += simd::lanes) {
    std::vector<int16_t> values(count), unpacked(count);
    std::vector<uint8_t> packed(Packing::bytes_for(count));
    std::ranges::generate(values, std::ref(random));
    Packing::pack(packed, values);
    Packing::unpack(unpacked, packed);
    for (size_t i = 0; i < count * bits; ++i) {
      require((packed[i / 8] >> i % 8 & 1) == (values[i / bits] >> i % bits & 1), "pack", bits);
      require(unpacked[i / bits] == (values[i / bits] & ((1 << bits) - 1)), "unpack", bits);
    }
  }
}

void check_mod_3() {
  for_all("third", 0, INT16_MAX + 1, simd::third, [](int x, int y) { return y == x / 3; });
  for_all("canonical_mod_3", -8192, 8193, simd::canonical_mod_3,
          [](int x, int y) { return y == residue(x, 3); });
  for_all("centre_mod_3", -8192, 8193, simd::centre_mod_3,
          [](int x, int y) { return y == residue(x + 1, 3) - 1; });
}

// Every length up to the longest that a scheme sorts, with the extremes and with repeats.
void check_sorting() {
  std::mt19937 random(1);
  for (size_t count = 1; count <= 1277; ++count) {
    std::vector<int32_t> values(count);
    std::ranges::generate(values, [&] {
      const std::array<int32_t, 4> choices = {INT32_MIN, INT32_MAX, 7,
                                              static_cast<int32_t>(random())};
      return choices[std::min<size_t>(random() % 16, 3)];
    });
    std::vector<int32_t> expected = values;
    std::ranges::sort(expected);
    kernels::sort(values);
    require(values == expected, "sort", static_cast<int>(count));
  }
}

template <int... moduli>
void check_fields() {
  (check_field<moduli>(), ...);
}

template <unsigned... bits>
void check_widths() {
  (check_packing<bits>(), ...);
  (check_compression<std::min(bits, 11u)>(), ...);
}

}  // namespace

int main() {
  check_fields<q, 4591, 4621, 5167, 6343, 7177, 7879, 10753, 11777, 12289, 13313>();
  check_mod_3();
  check_sorting();
  check_widths<1, 2, 3, 4, 5, 6, 8, 10, 11, 12, 13>();
  std::printf("%zu lanes\n", simd::lanes);
}
