// The steps of Montgomery's ladder, on x = X / Z alone, for each kind of curve.
//
// They hold for every input, the point at infinity (Z = 0) and points of small order included.
//
// On a core that overlaps commands their order matters, and C++ leaves open which operand of an
// operator comes first. So in the prime formulas at most one of the two is itself a calculation.
#pragma once

#include "curves/curve.hpp"
#include "curves/element.hpp"

namespace ringmill::curves {

struct Projective {
  Element x;
  Element z;
};

// kP and (k + 1)P, in either order.
struct Rungs {
  Projective summed;
  Projective doubled;
};

// The curve's coefficients, and the point P that is being multiplied.
struct Constants {
  Element a, b, x, y;
  Curve::Shortcut shortcut;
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

  // The sum of the two rungs, and twice `t`: 17 products, and 2 with a. The two formulas take
  // turns, in three rounds of products that do not depend on one another. Names are used again,
  // since each holds one of the core's few slots.
  Rungs step(const Rungs& rungs, const Projective& t) const {
    const auto& [q, r] = rungs;
    Element cross = q.x * r.z;
    Element term = r.x * q.z;
    const Element zz = q.z * r.z;
    Element t_zz = t.z.squared();
    Element xx = q.x * r.x;
    Element t_xx = t.x.squared();
    Element t_xz = t.x * t.z;

    Element sum_z = cross - term;
    cross = cross + term;
    sum_z = sum_z.squared();
    Element sum_x = zz.squared();
    const Element b_zz = four_b_ * t_zz;
    xx = xx - times_minus_a(zz);
    const Element minus_a_zz = times_minus_a(t_zz);
    cross = cross * xx;
    Element twice_x = t_xx + minus_a_zz;
    t_xx = t_xx - minus_a_zz;
    t_xz = t_xz.doubled();
    twice_x = twice_x.squared();
    t_xx = t_xz * t_xx;

    term = c_.x * sum_z;
    sum_x = four_b_ * sum_x;
    t_xz = t_xz * b_zz;
    t_zz = t_zz * b_zz;
    cross = cross.doubled();
    t_xx = t_xx.doubled();
    cross = cross - term;
    sum_x = cross + sum_x;
    twice_x = twice_x - t_xz;
    return {{std::move(sum_x), std::move(sum_z)}, {std::move(twice_x), t_xx + t_zz}};
  }

  Recovery recover(const Projective& q, const Projective& q_plus_p) const {
    const Element xz = c_.x * q.z;
    const Element az = c_.a * q.z;
    const Element zz = q.z.squared();
    Element y = c_.x * q.x + az;
    y = (xz + q.x) * y;
    y = c_.b.doubled() * zz + y;
    y = y * q_plus_p.z;
    y = y - (xz - q.x).squared() * q_plus_p.x;
    return {c_.y.doubled() * q.z * q_plus_p.z, std::move(y)};
  }

  Element y_of_minus_p() const { return c_.y - c_.y.doubled(); }

 private:
  Element times_minus_a(const Element& value) const {
    switch (c_.shortcut) {
      case Curve::Shortcut::a_is_minus_three:
        return value.doubled() + value;
      case Curve::Shortcut::a_is_zero:
        return value - value;
      case Curve::Shortcut::none:
        break;
    }
    return minus_a_ * value;
  }

  const Constants& c_;
  Element four_b_;
  Element minus_a_ = c_.a - c_.a.doubled();
};

// López and Dahab's formulas.
class BinaryFormulas {
 public:
  explicit BinaryFormulas(const Constants& constants) : c_(constants) {}

  // The sum of the two rungs, and twice `t`: 11 products.
  Rungs step(const Rungs& rungs, const Projective& t) const {
    return {sum(rungs.summed, rungs.doubled), twice(t)};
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
  Projective sum(const Projective& q, const Projective& r) const {
    const Element qx_rz = q.x * r.z;
    const Element rx_qz = r.x * q.z;
    Element z = (qx_rz + rx_qz).squared();
    return {c_.x * z + qx_rz * rx_qz, std::move(z)};
  }

  Projective twice(const Projective& q) const {
    const Element xx = q.x.squared();
    const Element zz = q.z.squared();
    return {xx.squared() + c_.b * zz.squared(), xx * zz};
  }

  const Constants& c_;
};

}  // namespace ringmill::curves
