#include "schemes/catalogue.hpp"
#include "schemes/mlkem/mlkem.hpp"

namespace ringmill {

Family mlkem_family() {
  using namespace mlkem;
  static constexpr NamedKem family[] = {
      {"ML-KEM-512", &instance<MlKem<set512>>},
      {"ML-KEM-768", &instance<MlKem<set768>>},
      {"ML-KEM-1024", &instance<MlKem<set1024>>},
  };
  return family;
}

}  // namespace ringmill
