// Point multiplication, in software or over the Montgomery driver. Integers come in little-endian.
#include "bindings/calculator.hpp"

namespace ringmill::bindings {
namespace {

using namespace nb::literals;
using bignum::from_little_endian;
using curves::Curve;
using curves::Point;

using Coordinates = std::tuple<ByteView, ByteView>;
// With no coordinates, the point is the generator.
using Multiple = std::tuple<const Curve*, ByteView, std::optional<Coordinates>>;

Point read_point(const Curve& curve, const Coordinates& coordinates) {
  const auto [x, y] = coordinates;
  return {curve.field().reduce(from_little_endian(x)), curve.field().reduce(from_little_endian(y))};
}

void require_point(const Curve& curve, const Coordinates& coordinates) {
  const auto [x, y] = coordinates;
  curve.point(from_little_endian(x), from_little_endian(y));
}

void construct(Curve* curve, ByteView p, ByteView a, ByteView b, ByteView x, ByteView y,
               ByteView order, ByteView cofactor) {
  constexpr auto read = from_little_endian;
  new (curve) Curve(read(p), read(a), read(b), {read(x), read(y)}, read(order), read(cofactor));
}

// x and y, little-endian.
std::tuple<nb::bytes, nb::bytes> decode(const Curve& curve, ByteView encoding) {
  const Point point = curve.decode(encoding, "point");
  const size_t size = bytes_of(point.x).size();
  return {nb::bytes(point.x.data(), size), nb::bytes(point.y.data(), size)};
}

// Each row has x and y, big-endian, and a byte that is 1 for the point at infinity.
Rows point_multiply(Run& run, const std::vector<Multiple>& items) {
  return run_batch(
      run, items.size(),
      [&](size_t index) {
        const size_t size = ceil_div(std::get<0>(items[index])->field().bits(), 8);
        return std::vector<size_t>{size, size, 1};
      },
      [&](size_t index, auto out, sim::Port* core) {
        const auto& [curve, scalar_bytes, coordinates] = items[index];
        if (coordinates && core) {  // In software, libcrypto checks it.
          require_point(*curve, *coordinates);
        }
        const Point point = coordinates ? read_point(*curve, *coordinates) : curve->generator();
        const auto scalar = curve->cardinality().reduce(from_little_endian(scalar_bytes));
        const Point product = Calculator(run, core).multiple(*curve, scalar, point);
        bignum::to_big_endian(out[0], product.x);
        bignum::to_big_endian(out[1], product.y);
        out[2][0] = product.infinity;
      });
}

}  // namespace

void bind_curves(nb::module_& module) {
  nb::class_<Curve>(module, "Curve")
      .def(nb::init<const std::string&>(), "name"_a)
      .def("__init__", construct, "p"_a, "a"_a, "b"_a, "x"_a, "y"_a, "order"_a, "cofactor"_a)
      .def("decode", decode, "encoding"_a)
      .def("require_point", require_point, "point"_a);
  module.def("point_multiply", point_multiply, "run"_a, "items"_a);
}

}  // namespace ringmill::bindings
