#include "kernels/nist_curves.hpp"

#include "kernels/prime_field.hpp"
#include "support/error.hpp"

namespace ringmill::kernels {
namespace {

// Of y^2 = x^3 - 3x + b, with the generator (x, y). NIST SP 800-186, section 3.2.1.
template <size_t bits>
struct Parameters;

template <>
struct Parameters<256> {
  static constexpr auto prime =
      Words<4>::from_hex("ffffffff00000001000000000000000000000000ffffffffffffffffffffffff");
  static constexpr auto order =
      Words<4>::from_hex("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551");
  static constexpr auto b =
      Words<4>::from_hex("5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b");
  static constexpr auto x =
      Words<4>::from_hex("6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296");
  static constexpr auto y =
      Words<4>::from_hex("4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5");
};

template <>
struct Parameters<384> {
  static constexpr auto prime = Words<6>::from_hex(
      "ffffffffffffffffffffffffffffffffffffffffffffffff"
      "fffffffffffffffeffffffff0000000000000000ffffffff");
  static constexpr auto order = Words<6>::from_hex(
      "ffffffffffffffffffffffffffffffffffffffffffffffff"
      "c7634d81f4372ddf581a0db248b0a77aecec196accc52973");
  static constexpr auto b = Words<6>::from_hex(
      "b3312fa7e23ee7e4988e056be3f82d19181d9c6efe814112"
      "0314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aef");
  static constexpr auto x = Words<6>::from_hex(
      "aa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b98"
      "59f741e082542a385502f25dbf55296c3a545e3872760ab7");
  static constexpr auto y = Words<6>::from_hex(
      "3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147c"
      "e9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5f");
};

// (X : Y : Z), with Renes, Costello and Batina's addition, which holds for every pair of points.
template <size_t bits>
class Point {
  using Curve = Parameters<bits>;
  using Integer = Words<bits / 64>;
  using Field = Residue<Curve::prime>;
  static constexpr size_t coordinate_size = bits / 8;
  static constexpr Field one{Integer{{1}}};
  static constexpr Field b{Curve::b};

 public:
  // The point at infinity.
  Point() : y_(one) {}

  static Point generator() { return {Field(Curve::x), Field(Curve::y), one}; }

  static Point decode(ByteView bytes) {
    return {Field(coordinate(bytes, 0)), Field(coordinate(bytes, 1)), one};
  }

  static bool is_encoding(ByteView bytes) {
    if (bytes[0] != 4 || !coordinate(bytes, 0).is_below(Curve::prime) ||
        !coordinate(bytes, 1).is_below(Curve::prime)) {
      return false;
    }
    const Field x(coordinate(bytes, 0));
    const Field y(coordinate(bytes, 1));
    return y * y == x * x * x - thrice(x) + b;
  }

  void encode(MutableBytes out) const {
    const Field scale = z_.inverse();
    take(out, 1)[0] = 4;
    (x_ * scale).integer().to_big_endian(take(out, coordinate_size));
    (y_ * scale).integer().to_big_endian(out);
  }

  // Four bits at a time. Each look-up reads the whole table.
  Point times(ByteView big_endian) const {
    std::array<Point, 16> multiples;
    for (size_t k = 1; k < multiples.size(); ++k) {
      multiples[k] = multiples[k - 1] + *this;
    }
    Point product;
    for (const uint8_t byte : big_endian) {
      for (const uint32_t digit : {uint32_t{byte} >> 4, byte & 15u}) {
        Point addend;
        for (uint32_t k = 1; k < multiples.size(); ++k) {
          addend.replace_if(is_zero(digit ^ k) & 1, multiples[k]);
        }
        product = product.times_sixteen() + addend;
      }
    }
    return product;
  }

 private:
  Point(const Field& x, const Field& y, const Field& z) : x_(x), y_(y), z_(z) {}

  static Integer coordinate(ByteView bytes, size_t index) {
    return Integer::from_big_endian(bytes.subspan(1 + index * coordinate_size, coordinate_size));
  }

  static Field twice(const Field& value) { return value + value; }
  static Field thrice(const Field& value) { return value + value + value; }

  Point operator+(const Point& other) const {
    const Field xx = x_ * other.x_;
    const Field yy = y_ * other.y_;
    const Field zz = z_ * other.z_;
    const Field xy = (x_ + y_) * (other.x_ + other.y_) - xx - yy;
    const Field yz = (y_ + z_) * (other.y_ + other.z_) - yy - zz;
    const Field xz = (x_ + z_) * (other.x_ + other.z_) - xx - zz;
    const Field u = thrice(xz - b * zz);
    const Field v = thrice(b * xz - xx - thrice(zz));
    const Field w = thrice(xx - zz);
    const Field plus = yy + u;
    const Field minus = yy - u;
    return {xy * plus - yz * v, plus * minus + w * v, yz * minus + xy * w};
  }

  // By way of Jacobian coordinates, where a doubling takes 8 products and not 14.
  Point times_sixteen() const {
    Field x = x_ * z_;
    Field y = y_ * z_ * z_;
    Field z = z_;
    for (int doubling = 0; doubling < 4; ++doubling) {
      const Field zz = z * z;
      const Field slope = thrice((x - zz) * (x + zz));
      const Field two_y = twice(y);
      const Field two_yy = two_y * y;
      const Field four_xyy = twice(two_yy * x);
      x = slope * slope - twice(four_xyy);
      y = slope * (four_xyy - x) - twice(two_yy * two_yy);
      z = two_y * z;
    }
    y.replace_if(z.is_zero(), one);  // Infinity has come through as (0 : 0 : 0).
    return {x * z, y, z * z * z};
  }

  void replace_if(uint64_t condition, const Point& other) {
    x_.replace_if(condition, other.x_);
    y_.replace_if(condition, other.y_);
    z_.replace_if(condition, other.z_);
  }

  Field x_, y_, z_;
};

}  // namespace

template <size_t bits>
NistCurve<bits>::NistCurve(ByteView seed) {
  using Integer = Words<bits / 64>;
  Integer scalar{};
  uint64_t found = 0;
  while (!seed.empty()) {
    const Integer piece = Integer::from_big_endian(take(seed, secret_size));
    const uint64_t in_range = Integer{}.is_below(piece) & piece.is_below(Parameters<bits>::order);
    scalar.replace_if(in_range & ~found, piece);
    found |= in_range;
  }
  // Only chosen randomness ever fails, and then nothing is made of it.
  if (!declassify(found)) {
    throw invalid_argument("randomness", "randomness holds no scalar of the curve");
  }
  scalar.to_big_endian(scalar_);
}

template <size_t bits>
bool NistCurve<bits>::is_point(ByteView bytes) {
  return Point<bits>::is_encoding(bytes);
}

template <size_t bits>
auto NistCurve<bits>::public_point() const -> Bytes<point_size> {
  Bytes<point_size> point;
  Point<bits>::generator().times(scalar_).encode(point);
  return point;
}

template <size_t bits>
void NistCurve<bits>::multiply(MutableBytes out, ByteView point) const {
  Secret<Bytes<point_size>> product;
  Point<bits>::decode(point).times(scalar_).encode(product);
  join(out, ByteView(product).subspan(1, secret_size));
}

template class NistCurve<256>;
template class NistCurve<384>;

}  // namespace ringmill::kernels
