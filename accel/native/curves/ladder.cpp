#include "curves/ladder.hpp"

#include "curves/formulas.hpp"
#include "support/constant_time.hpp"

namespace ringmill::curves {
namespace {

using bignum::Limb;
using bignum::Modulus;
using bignum::power_of_two;

// A unit's field: the ways into and out of Montgomery form, secret choices, and inversion.
class Field {
 public:
  Field(FieldUnit& unit, const Modulus& modulus)
      : unit_(unit),
        modulus_(modulus),
        pool_(unit, staging_slots),
        r_squared_(load(power_of_two(2 * unit.set_modulus(modulus)))),
        zero_(load({})) {}

  Element enter(NaturalView residue) { return load(residue) * r_squared_; }
  Natural leave(const Element& element) {
    return unit_.store((element * load(power_of_two(0))).slot());
  }

  Element choose(Limb secret_bit, const Element& if_clear, const Element& if_set) {
    stage(0, if_clear, if_set);
    return select(0, secret_bit);
  }

  Projective choose(Limb secret_bit, const Projective& if_clear, const Projective& if_set) {
    stage(0, if_clear.z, if_set.z);
    stage(2, if_clear.x, if_set.x);
    Element z = select(0, secret_bit);
    return {select(2, secret_bit), std::move(z)};
  }

  // 1 or 0, and as secret as the element.
  Limb is_zero(const Element& element) {
    const Natural value = unit_.store(element.slot());
    return equal(bytes_of(value), bytes_of(Natural(value.size()))) & 1;
  }

  // By Fermat's little theorem, so zero gives zero. The exponent is public, and is cut into
  // windows.
  Element inverse(const Element& element) {
    constexpr size_t window_bits = 3;
    std::vector<Element> powers;
    powers.push_back(enter(power_of_two(0)));
    while (powers.size() < 1 << window_bits) {
      powers.push_back(powers.back() * element);
    }

    const Natural exponent = bignum::minus_two(field_size());
    Element result = enter(power_of_two(0));
    size_t window = 0;
    for (size_t i = modulus_.bits(); i-- > 0;) {
      result = result.squared();
      window = 2 * window + bignum::bit(exponent, i);
      if (i % window_bits == 0 && window != 0) {
        result = result * powers[std::exchange(window, 0)];
      }
    }
    return result;
  }

 private:
  static constexpr FieldUnit::Slot staging_slots = 4;

  // `select` reads neighbouring slots, so both candidates are first copied there.
  void stage(FieldUnit::Slot first, const Element& if_clear, const Element& if_set) {
    unit_.add(first, if_clear.slot(), zero_.slot());
    unit_.add(first + 1, if_set.slot(), zero_.slot());
  }

  Element select(FieldUnit::Slot first, Limb secret_bit) {
    Element chosen(pool_);
    unit_.select(chosen.slot(), first, 2, secret_bit);
    return chosen;
  }

  Element load(NaturalView value) {
    Element element(pool_);
    unit_.load(element.slot(), modulus_.reduce(value));
    return element;
  }

  Natural field_size() const {
    return modulus_.kind() == Modulus::Kind::binary
               ? power_of_two(modulus_.bits())
               : Natural(modulus_.value().begin(), modulus_.value().end());
  }

  FieldUnit& unit_;
  const Modulus& modulus_;
  SlotPool pool_;
  Element r_squared_;
  Element zero_;
};

template <class Formulas>
Point climb(Field& field, const Curve& curve, NaturalView scalar, const Point& point) {
  const Constants constants{field.enter(curve.a()), field.enter(curve.b()), field.enter(point.x),
                            field.enter(point.y), curve.shortcut()};
  const Formulas formulas(constants);

  // The pair is kP and (k + 1)P, for the bits k read so far; the last bit says which is which.
  Rungs rungs{.summed = {field.enter(point.x), field.enter(power_of_two(0))},
              .doubled = {field.enter(power_of_two(0)), field.enter({})}};
  Limb last_bit = 0;
  for (size_t i = curve.cardinality().bits(); i-- > 0;) {
    const Limb bit = bignum::bit(scalar, i);
    const Limb changes = bit ^ std::exchange(last_bit, bit);
    rungs = formulas.step(rungs, field.choose(changes, rungs.doubled, rungs.summed));
  }
  rungs = {field.choose(last_bit, rungs.summed, rungs.doubled),
           field.choose(last_bit, rungs.doubled, rungs.summed)};
  const auto& [next, q] = rungs;

  const Recovery recovery = formulas.recover(q, next);
  const Element scale = field.inverse(recovery.w * q.z);
  const Limb is_minus_p = field.is_zero(next.z);
  const Element x = q.x * recovery.w * scale;
  const Element y = recovery.y * scale;
  return {field.leave(field.choose(is_minus_p, x, constants.x)),
          field.leave(field.choose(is_minus_p, y, formulas.y_of_minus_p())),
          static_cast<bool>(field.is_zero(q.z))};
}

}  // namespace

Point ladder(FieldUnit& unit, const Curve& curve, NaturalView scalar, const Point& point) {
  Field field(unit, curve.field());
  return curve.field().kind() == Modulus::Kind::binary
             ? climb<BinaryFormulas>(field, curve, scalar, point)
             : climb<PrimeFormulas>(field, curve, scalar, point);
}

}  // namespace ringmill::curves
