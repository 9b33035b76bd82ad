#pragma once

#include "curves/curve.hpp"
#include "seams/montgomery.hpp"

namespace ringmill::curves {

// scalar * point, with every field operation on the unit, and the same commands for every scalar
// and point. Takes a scalar below the curve's cardinality.
Point ladder(FieldUnit& unit, const Curve& curve, NaturalView scalar, const Point& point);

}  // namespace ringmill::curves
