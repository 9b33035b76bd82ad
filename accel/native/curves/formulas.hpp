// The steps of Montgomery's ladder, on x = X / Z alone, for each kind of curve.
//
// They hold for every input, the point at infinity (Z = 0) and points of small order included. C++
// leaves the order of an operator's operands open, which changes neither results nor cycles.
#pragma once

#include "curves/element.hpp"

namespace ringmill::curves {

struct Projective {
  Element x;
  Element z;
};

// The curve's coefficients, and the point P that is being multiplied.
struct Constants {
  Element a, b, x, y;
};

// For Q = (X : Z), its affine coordinates are X w / (Z w) and y / (Z w). The denominator is zero
// just where Q or Q + P is at infinity.
struct Recovery {
  Element w;
  Element y;
};

// Brier and Joye's formulas, and Okeya and Sakurai's recovery of y. The curve has odd order.
class PrimeFormulas {
 public:
  explicit PrimeFormulas(const Constants& constants)
      : c_(constants), four_b_(constants.b.doubled().doubled()) {}

  // For points that differ by P. 10 products.
  Projective sum(const Projective& q, const Projective& r) const {
    const Element qx_rz = q.x * r.z;
    const Element rx_qz = r.x * q.z;
    const Element zz = q.z * r.z;
    Element z = (qx_rz - rx_qz).squared();
    const Element cross = (qx_rz + rx_qz) * (q.x * r.x + c_.a * zz);
    return {cross.doubled() + four_b_ * zz.squared() - c_.x * z, std::move(z)};
  }

  // 9 products.
  Projective twice(const Projective& q) const {
    const Element xx = q.x.squared();
    const Element zz = q.z.squared();
    const Element two_xz = (q.x * q.z).doubled();
    const Element a_zz = c_.a * zz;
    const Element four_b_zz = four_b_ * zz;
    Element x = (xx - a_zz).squared() - two_xz * four_b_zz;
    return {std::move(x), (two_xz * (xx + a_zz)).doubled() + four_b_zz * zz};
  }

  Recovery recover(const Projective& q, const Projective& q_plus_p) const {
    const Element xz = c_.x * q.z;
    Element y = (c_.a * q.z + c_.x * q.x) * (xz + q.x);
    y = y + c_.b.doubled() * q.z.squared();
    y = y * q_plus_p.z - q_plus_p.x * (xz - q.x).squared();
    return {c_.y.doubled() * q.z * q_plus_p.z, std::move(y)};
  }

  Element y_of_minus_p() const { return c_.y - c_.y.doubled(); }

 private:
  const Constants& c_;
  Element four_b_;
};

// López and Dahab's formulas.
class BinaryFormulas {
 public:
  explicit BinaryFormulas(const Constants& constants) : c_(constants) {}

  // For points that differ by P. 5 products.
  Projective sum(const Projective& q, const Projective& r) const {
    const Element qx_rz = q.x * r.z;
    const Element rx_qz = r.x * q.z;
    Element z = (qx_rz + rx_qz).squared();
    return {c_.x * z + qx_rz * rx_qz, std::move(z)};
  }

  // 6 products.
  Projective twice(const Projective& q) const {
    const Element xx = q.x.squared();
    const Element zz = q.z.squared();
    return {xx.squared() + c_.b * zz.squared(), xx * zz};
  }

  Recovery recover(const Projective& q, const Projective& q_plus_p) const {
    const Element zz = q.z * q_plus_p.z;
    const Element gap = c_.x * q.z + q.x;
    Element w = c_.x * zz;
    Element y = gap * (c_.x * q_plus_p.z + q_plus_p.x);
    y = gap * (y + (c_.x.squared() + c_.y) * zz);
    y = y + c_.y * w * q.z;
    return {std::move(w), std::move(y)};
  }

  Element y_of_minus_p() const { return c_.x + c_.y; }

 private:
  const Constants& c_;
};

}  // namespace ringmill::curves
