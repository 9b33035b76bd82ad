#include "curves/curve.hpp"

#include <openssl/objects.h>

#include <functional>

#include "support/phases.hpp"

namespace ringmill::curves {
namespace {

using bignum::Modulus;
using bignum::new_number;
using bignum::own;
using bignum::Owned;
using bignum::require;

Owned<EC_GROUP> named_group(const std::string& name) {
  EC_GROUP* group = EC_GROUP_new_by_curve_name(OBJ_sn2nid(name.c_str()));
  if (!group) {
    ERR_clear_error();
    throw unsupported("curve", "this system's libcrypto is built without the curve " + name);
  }
  return own(group, EC_GROUP_free);
}

Natural shortest(const BIGNUM* number) {
  return bignum::from_libcrypto(number, ceil_div(BN_num_bits(number), bignum::limb_bits));
}

Owned<BIGNUM> number(NaturalView value) { return bignum::to_libcrypto(value); }

}  // namespace

Curve::Curve(const std::string& name) : group_(named_group(name)) { read_parameters(); }

Curve::Curve(NaturalView p, NaturalView a, NaturalView b, const Point& generator, NaturalView order,
             NaturalView cofactor)
    : group_(own(EC_GROUP_new_curve_GFp(number(p).get(), number(a).get(), number(b).get(), nullptr),
                 EC_GROUP_free)) {
  require(EC_GROUP_set_generator(group_.get(), to_libcrypto(generator).get(), number(order).get(),
                                 number(cofactor).get()));
  read_parameters();
}

void Curve::read_parameters() {
  const EC_GROUP* group = group_.get();
  const auto modulus = new_number(), a = new_number(), b = new_number(), count = new_number();
  require(EC_GROUP_get_curve(group, modulus.get(), a.get(), b.get(), nullptr));
  require(BN_mul(count.get(), EC_GROUP_get0_order(group), EC_GROUP_get0_cofactor(group),
                 own(BN_CTX_new(), BN_CTX_free).get()));

  const bool is_prime = EC_GROUP_get_field_type(group) == NID_X9_62_prime_field;
  field_ = make_modulus(is_prime ? Modulus::Kind::integer : Modulus::Kind::binary,
                        shortest(modulus.get()));
  cardinality_ = make_modulus(Modulus::Kind::integer, shortest(count.get()));
  a_ = bignum::from_libcrypto(a.get(), field_->value().size());
  b_ = bignum::from_libcrypto(b.get(), field_->value().size());
  generator_ = from_libcrypto(EC_GROUP_get0_generator(group));

  require(BN_sub(modulus.get(), modulus.get(), a.get()));
  if (BN_is_zero(a.get())) {
    shortcut_ = Shortcut::a_is_zero;
  } else if (BN_is_word(modulus.get(), 3)) {
    shortcut_ = Shortcut::a_is_minus_three;
  }
}

Point Curve::point(NaturalView x, NaturalView y) const {
  const PhaseMark mark(Phase::arithmetic);
  Point reduced{field_->reduce(x), field_->reduce(y)};
  // libcrypto's check is far slower, and it words the refusal.
  if (field_->kind() == Modulus::Kind::binary || !solves_prime_equation(reduced)) {
    reduced.checked = to_libcrypto(reduced);
  }
  return reduced;
}

bool Curve::solves_prime_equation(const Point& point) const {
  const Natural x_cubed = field_->multiply(field_->multiply(point.x, point.x), point.x);
  Natural sum = b_;
  sum.push_back(bignum::add_multiple(sum, x_cubed, 1));
  sum.back() += bignum::add_multiple(sum, field_->multiply(a_, point.x), 1);
  return field_->reduce(sum) == field_->multiply(point.y, point.y);
}

Point Curve::decode(ByteView encoding, const std::string& field) const {
  const PhaseMark mark(Phase::packing);
  const size_t size = ceil_div(field_->bits(), 8);
  const bool is_compressed = encoding.size() == 1 + size && (encoding[0] | 1) == 3;
  if (!is_compressed && !(encoding.size() == 1 + 2 * size && encoding[0] == 4)) {
    using std::to_string;
    throw invalid_argument(field, field + " must be a SEC 1 point: the byte 4 with x and y (" +
                                      to_string(1 + 2 * size) + " bytes), or 2 or 3 with x (" +
                                      to_string(1 + size) + "). It has " +
                                      to_string(encoding.size()) + " bytes");
  }
  auto point = own(EC_POINT_new(group_.get()), EC_POINT_free);
  if (!EC_POINT_oct2point(group_.get(), point.get(), encoding.data(), encoding.size(), nullptr)) {
    ERR_clear_error();
    throw invalid_argument(field, field + " is not on the curve; is it of another curve?");
  }
  // Asking libcrypto for the coordinates can cost an inversion.
  Point decoded = is_compressed ? from_libcrypto(point.get())
                                : Point{bignum::from_big_endian(encoding.subspan(1, size)),
                                        bignum::from_big_endian(encoding.last(size))};
  decoded.checked = std::move(point);
  return decoded;
}

Point Curve::multiply(NaturalView scalar, const Point& point) const {
  const PhaseMark mark(Phase::arithmetic);
  // libcrypto takes a point with y = 0 for its own negative, which on a binary curve is (x, x + y).
  if (field_->kind() == Modulus::Kind::binary && point.y == Natural(point.y.size())) {
    Point negated = multiply(scalar, {point.x, point.x});
    std::ranges::transform(negated.x, negated.y, negated.y.begin(), std::bit_xor());
    return negated;
  }

  const auto secret = number(scalar);
  BN_set_flags(secret.get(), BN_FLG_CONSTTIME);
  const auto product = own(EC_POINT_new(group_.get()), EC_POINT_clear_free);
  // libcrypto has tables for the generator's multiples.
  if (point.x == generator_.x && point.y == generator_.y) {
    require(EC_POINT_mul(group_.get(), product.get(), secret.get(), nullptr, nullptr, nullptr));
  } else {
    const auto base = point.checked ? point.checked : to_libcrypto(point);
    require(EC_POINT_mul(group_.get(), product.get(), nullptr, base.get(), secret.get(), nullptr));
  }
  return from_libcrypto(product.get());
}

std::shared_ptr<const EC_POINT> Curve::to_libcrypto(const Point& point) const {
  auto result = own(EC_POINT_new(group_.get()), EC_POINT_clear_free);
  if (!EC_POINT_set_affine_coordinates(group_.get(), result.get(), number(point.x).get(),
                                       number(point.y).get(), nullptr)) {
    require(ERR_GET_REASON(ERR_peek_last_error()) == EC_R_POINT_IS_NOT_ON_CURVE);
    ERR_clear_error();
    throw invalid_argument("y",
                           "the point (x, y) is not on the curve; check the curve's name, and "
                           "that both coordinates are whole and big-endian");
  }
  return result;
}

Point Curve::from_libcrypto(const EC_POINT* point) const {
  const auto x = new_number(), y = new_number();
  const bool infinity = EC_POINT_is_at_infinity(group_.get(), point);
  require(infinity ||
          EC_POINT_get_affine_coordinates(group_.get(), point, x.get(), y.get(), nullptr));
  const size_t limbs = field_->value().size();
  return {bignum::from_libcrypto(x.get(), limbs), bignum::from_libcrypto(y.get(), limbs), infinity};
}

}  // namespace ringmill::curves
