// An elliptic curve, held by libcrypto: y^2 = x^3 + ax + b over a prime field, or
// y^2 + xy = x^3 + ax^2 + b over a binary one.
#pragma once

#include <openssl/ec.h>

#include <string>

#include "bignum/libcrypto.hpp"
#include "bignum/modulus.hpp"

namespace ringmill::curves {

using bignum::Natural;
using bignum::NaturalView;

// Coordinates are residues. Those of the point at infinity are zero.
struct Point {
  Natural x;
  Natural y;
  bool infinity = false;
  std::shared_ptr<const EC_POINT> checked = nullptr;  // the same point, if libcrypto has read it
};

// Any number of threads may share one.
class Curve {
 public:
  // On most prime curves, a product with a is a few sums.
  enum class Shortcut { none, a_is_zero, a_is_minus_three };

  // One that libcrypto knows by this short name.
  explicit Curve(const std::string& name);
  // One over a prime field.
  Curve(NaturalView p, NaturalView a, NaturalView b, const Point& generator, NaturalView order,
        NaturalView cofactor);

  const bignum::Modulus& field() const { return *field_; }
  // The number of points, which takes every one of them to infinity.
  const bignum::Modulus& cardinality() const { return *cardinality_; }
  NaturalView a() const { return a_; }
  NaturalView b() const { return b_; }
  Shortcut shortcut() const { return shortcut_; }
  const Point& generator() const { return generator_; }

  // Reduces the coordinates, and refuses a point that is not on the curve.
  Point point(NaturalView x, NaturalView y) const;

  // Reads either form of SEC 1, and refuses anything but a point with coordinates. `field` is the
  // request's.
  Point decode(ByteView encoding, const std::string& field) const;

  // In software. Takes a scalar below the cardinality, and refuses a point off the curve.
  Point multiply(NaturalView scalar, const Point& point) const;

 private:
  void read_parameters();
  bool solves_prime_equation(const Point& point) const;
  std::shared_ptr<const EC_POINT> to_libcrypto(const Point& point) const;
  Point from_libcrypto(const EC_POINT* point) const;

  bignum::Owned<EC_GROUP> group_;
  std::unique_ptr<bignum::Modulus> field_;
  std::unique_ptr<bignum::Modulus> cardinality_;
  Natural a_;
  Natural b_;
  Shortcut shortcut_ = Shortcut::none;
  Point generator_;
};

}  // namespace ringmill::curves
