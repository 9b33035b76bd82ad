#include "kernels/x25519.hpp"

#include "kernels/field_25519.hpp"

namespace ringmill::kernels {
namespace {

using namespace field_25519;
using Multiples = std::span<const Multiple<X25519>>;
using Scalars = std::array<U64, 4>;

constexpr size_t lanes = simd::lanes_of<U64>;
// With fewer lanes in use, libcrypto's code for one point is quicker.
constexpr size_t fewest_multiples = 3;
constexpr uint32_t a24 = 121665;  // (A - 2) / 4, for the curve y^2 = x^3 + A x^2 + x

// Its x-coordinate is x / z.
struct Point {
  Element x;
  Element z;
};

void swap_where(U64 mask, Element& a, Element& b) {
  for (size_t i = 0; i < limbs; ++i) {
    const U64 difference = (a[i] ^ b[i]) & mask;
    a[i] ^= difference;
    b[i] ^= difference;
  }
}

// Doubles p, and makes q their sum. `gap` is the x-coordinate of their difference.
void step(Point& p, Point& q, const Element& gap) {
  const Element plus = add(p.x, p.z);
  const Element minus = subtract(p.x, p.z);
  const Element left = multiply(subtract(q.x, q.z), plus);
  const Element right = multiply(add(q.x, q.z), minus);
  q.x = square(add(left, right));
  q.z = multiply(square(subtract(left, right)), gap);

  const Element plus_squared = square(plus);
  const Element minus_squared = square(minus);
  const Element four_xz = subtract(plus_squared, minus_squared);
  p.x = multiply(plus_squared, minus_squared);
  p.z = multiply(four_xz, add(plus_squared, scale(four_xz, a24)));
}

Element ladder(const Scalars& scalars, const Element& x) {
  const Element one{U64{} + 1};
  Point low{one, {}};
  Point high{x, one};
  U64 swapped{};
  // A clamped scalar is even, so the last step leaves the points unswapped.
  for (size_t bit = 255; bit-- > 0;) {
    const U64 is_set = -(scalars[bit / 64] >> bit % 64 & 1);
    swap_where(swapped ^ is_set, low.x, high.x);
    swap_where(swapped ^ is_set, low.z, high.z);
    swapped = is_set;
    step(low, high, x);
  }
  return canonical(multiply(low.x, invert(low.z)));
}

void multiply_in_lanes(Multiples multiples) {
  Secret<Scalars> scalars;
  scalars.fill(U64{});
  Element points{};
  for (size_t lane = 0; lane < multiples.size(); ++lane) {
    for (size_t i = 0; i < scalars.size(); ++i) {
      scalars[i][lane] = load<uint64_t>(&multiples[lane].scalar->clamped()[8 * i]);
    }
    read_lane(points, lane, multiples[lane].point);
  }
  const Element products = ladder(scalars, points);
  for (size_t lane = 0; lane < multiples.size(); ++lane) {
    write_lane(multiples[lane].out, products, lane);
  }
}

}  // namespace

X25519::X25519(ByteView seed) : libcrypto::X25519(seed) {
  join(clamped_, seed);
  clamped_.front() &= 0xf8;
  clamped_.back() = (clamped_.back() & 0x7f) | 0x40;
}

template <>
void multiply_each(Multiples multiples) {
  while (std::min(multiples.size(), lanes) >= fewest_multiples) {
    multiply_in_lanes(take(multiples, std::min(multiples.size(), lanes)));
  }
  multiply_in_turn(multiples);
}

}  // namespace ringmill::kernels
