#include "bignum/arithmetic.hpp"
#include "bignum/exponent.hpp"
#include "bignum/libcrypto.hpp"
#include "support/constant_time.hpp"
#include "support/phases.hpp"

namespace ringmill::bignum {
namespace {

// Freeing either context also wipes it.
Natural libcrypto_power(NaturalView base, NaturalView exponent, const Modulus& odd_modulus) {
  const auto scratch = own(BN_CTX_new(), BN_CTX_free);
  const auto montgomery = own(BN_MONT_CTX_new(), BN_MONT_CTX_free);
  const auto secret_modulus = to_libcrypto(odd_modulus.value());
  BN_set_flags(secret_modulus.get(), BN_FLG_CONSTTIME);
  require(BN_MONT_CTX_set(montgomery.get(), secret_modulus.get(), scratch.get()));

  // The flag on any argument would make libcrypto pad a public exponent to a whole limb.
  const auto modulus = to_libcrypto(odd_modulus.value());
  const auto raise = is_public(exponent) ? BN_mod_exp_mont : BN_mod_exp_mont_consttime;
  const auto result = new_number();
  require(raise(result.get(), to_libcrypto(odd_modulus.reduce(base)).get(),
                to_libcrypto(exponent).get(), modulus.get(), scratch.get(), montgomery.get()));
  return from_libcrypto(result.get(), odd_modulus.value().size());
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
    Natural chosen(slots_[first].size());
    for (size_t entry = 0; entry < count; ++entry) {
      const Limb mask = -Limb{is_zero(entry ^ index) & 1};
      for (size_t i = 0; i < chosen.size(); ++i) {
        chosen[i] |= slots_[first + entry][i] & mask;
      }
    }
    slots_[to] = std::move(chosen);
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
    return libcrypto_power(base, exponent, modulus);
  }
  DividingUnit unit(cancellation_);
  return MontgomeryArithmetic(unit).power(base, exponent, modulus);
}

}  // namespace ringmill::bignum
