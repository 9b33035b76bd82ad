// Every scheme, by name.
#include "seams/kem.hpp"

namespace ringmill {
namespace {

class Catalogue final : public Schemes {
 public:
  const Kem* find_kem(std::string_view) const override { return nullptr; }
};

}  // namespace
}  // namespace ringmill

const ringmill::Schemes* ringmill_schemes() {
  static constexpr ringmill::Catalogue catalogue;
  return &catalogue;
}
