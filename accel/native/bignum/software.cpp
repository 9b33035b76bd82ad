#include "bignum/software.hpp"

#include <openssl/bn.h>

#include <optional>

#include "bignum/exponent.hpp"
#include "bignum/montgomery.hpp"
#include "support/constant_time.hpp"

namespace ringmill::bignum {
namespace {

void require(bool succeeded) {
  if (!succeeded) {
    throw engine_fault("libcrypto's big-integer arithmetic failed");
  }
}

template <class T>
auto own(T* object, void (*release)(T*)) {
  require(object != nullptr);
  return std::unique_ptr<T, decltype(release)>(object, release);
}

auto to_libcrypto(NaturalView value) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(value.data());
  return own(BN_lebin2bn(bytes, value.size_bytes(), nullptr), BN_clear_free);
}

Natural from_libcrypto(const BIGNUM* number, size_t limbs) {
  Natural value(limbs);
  require(BN_bn2lebinpad(number, reinterpret_cast<uint8_t*>(value.data()), limbs * sizeof(Limb)) >
          0);
  return value;
}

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
  const auto result = own(BN_new(), BN_clear_free);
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
    modulus_ = modulus;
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
  std::optional<Modulus> modulus_;
  std::array<Natural, slots> slots_;
};

}  // namespace

Natural software_power(NaturalView base, NaturalView exponent, const Modulus& modulus,
                       const Cancellation& cancellation) {
  if (modulus.is_odd()) {
    return libcrypto_power(base, exponent, modulus);
  }
  DividingUnit unit(cancellation);
  return power(unit, base, exponent, modulus);
}

}  // namespace ringmill::bignum
