// Each family of schemes lists its parameter sets here, under the names that users know.
#pragma once

#include "seams/kem.hpp"

namespace ringmill {

struct NamedKem {
  std::string_view name;
  const Kem* kem;
};

using Family = std::span<const NamedKem>;

// Schemes have no state, so one instance of each serves every thread.
template <class Scheme>
inline constexpr Scheme instance{};

Family mlkem_family();
Family saber_family();
Family ntru_family();
Family streamlined_ntru_prime_family();
Family ntru_lprime_family();

}  // namespace ringmill
