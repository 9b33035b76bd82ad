#include "bignum/arithmetic.hpp"
#include "bignum/exponent.hpp"
#include "bignum/libcrypto.hpp"
#include "support/phases.hpp"

namespace ringmill::bignum {
namespace {

// A power with an odd modulus, as libcrypto takes it. Freeing each part also wipes it. None is
// flagged as secret, which would make libcrypto pad a public exponent.
struct Operands {
  explicit Operands(const Power& power)
      : base(to_libcrypto(power.modulus.reduce(power.base))),
        exponent(to_libcrypto(power.exponent)),
        modulus(to_libcrypto(power.modulus.value())),
        montgomery(power.modulus.montgomery()),
        limbs(power.modulus.value().size()) {}

  Natural answer() const { return from_libcrypto(result.get(), limbs); }

  Owned<BIGNUM> base, exponent, modulus, result = new_number();
  BN_MONT_CTX* montgomery;
  size_t limbs;
};

Natural libcrypto_power(const Power& power) {
  const auto scratch = own(BN_CTX_new(), BN_CTX_free);
  const Operands in(power);
  const auto raise = is_public(power.exponent) ? BN_mod_exp_mont : BN_mod_exp_mont_consttime;
  require(raise(in.result.get(), in.base.get(), in.exponent.get(), in.modulus.get(), scratch.get(),
                in.montgomery));
  return in.answer();
}

// The seam with R = 1, which suits an even modulus. Splitting off the modulus's power of two, so
// that libcrypto could do the rest, would show that power in the time.
class DividingUnit final : public MontgomeryUnit {
 public:
  explicit DividingUnit(const Cancellation& cancellation) : cancellation_(cancellation) {}

  size_t set_modulus(const Modulus& modulus) override {
    modulus_ = &modulus;
    return 0;
  }

  void load(Slot to, NaturalView residue) override {
    slots_[to].assign(residue.begin(), residue.end());
  }

  Natural store(Slot from) override { return slots_[from]; }

  void multiply(Slot to, Slot a, Slot b) override {
    cancellation_.throw_if_cancelled();
    slots_[to] = modulus_->multiply(slots_[a], slots_[b]);
  }

  void select(Slot to, Slot first, size_t count, size_t index) override {
    slots_[to] = select_entry(std::span(slots_).subspan(first, count), index);
  }

 private:
  const Cancellation& cancellation_;
  const Modulus* modulus_ = nullptr;
  std::array<Natural, slots> slots_;
};

}  // namespace

Natural SoftwareArithmetic::multiply(NaturalView a, NaturalView b, const Modulus& modulus) {
  return modulus.multiply(a, b);
}

Natural SoftwareArithmetic::power(NaturalView base, NaturalView exponent,
                                  const IntegerModulus& modulus) {
  const PhaseMark mark(Phase::arithmetic);
  if (modulus.is_odd()) {
    return libcrypto_power({base, exponent, modulus});
  }
  DividingUnit unit(cancellation_);
  return MontgomeryArithmetic(unit).power(base, exponent, modulus);
}

std::array<Natural, 2> SoftwareArithmetic::powers(const std::array<Power, 2>& both) {
  const PhaseMark mark(Phase::arithmetic);
  const auto scratch = own(BN_CTX_new(), BN_CTX_free);
  const Operands p(both[0]), q(both[1]);
  require(BN_mod_exp_mont_consttime_x2(
      p.result.get(), p.base.get(), p.exponent.get(), p.modulus.get(), p.montgomery, q.result.get(),
      q.base.get(), q.exponent.get(), q.modulus.get(), q.montgomery, scratch.get()));
  return {p.answer(), q.answer()};
}

}  // namespace ringmill::bignum
