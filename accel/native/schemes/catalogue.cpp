#include "schemes/catalogue.hpp"

#include "kernels/mlkem/ntt.hpp"
#include "kernels/multiplier.hpp"

namespace ringmill {
namespace {

class Catalogue final : public Schemes {
 public:
  const Kem* find_kem(std::string_view name) const override {
    for (const Family family : {mlkem_family(), saber_family(), ntru_family(),
                                streamlined_ntru_prime_family(), ntru_lprime_family()}) {
      const auto found = std::ranges::find(family, name, &NamedKem::name);
      if (found != family.end()) {
        return found->kem;
      }
    }
    return nullptr;
  }

  RingMultiplier& multiplier() const override { return kernels::software_multiplier(); }

  const mlkem::Passes& mlkem_passes() const override {
    static constexpr mlkem::Passes passes = {mlkem::ntt, mlkem::inverse_ntt, mlkem::multiply};
    return passes;
  }

  void set_phase_switch(PhaseSwitch function) const override { phase_switch = function; }
};

}  // namespace
}  // namespace ringmill

const ringmill::Schemes* ringmill_schemes() { return &ringmill::instance<ringmill::Catalogue>; }
