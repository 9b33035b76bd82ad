#include "kernels/nist_curves.hpp"
#include "kernels/x25519.hpp"
#include "schemes/catalogue.hpp"
#include "schemes/mlkem/hybrid.hpp"
#include "schemes/mlkem/mlkem.hpp"
#include "schemes/round3_kem.hpp"

namespace ringmill {
namespace {

using namespace mlkem;

template <Parameters set>
using Kyber = Round3Kem<Pke<set>, keccak::shake256>;

template <size_t size>
consteval Bytes<size - 1> label(const char (&text)[size]) {
  Bytes<size - 1> bytes;
  std::copy_n(text, bytes.size(), bytes.begin());
  return bytes;
}

using XWing = Hybrid<set768, kernels::X25519, label(R"(\.//^\)")>;
using WithP256 = Hybrid<set768, kernels::P256, label("MLKEM768-P256")>;
using WithP384 = Hybrid<set1024, kernels::P384, label("MLKEM1024-P384")>;

}  // namespace

Family mlkem_family() {
  static constexpr NamedKem family[] = {
      {"ML-KEM-512", &instance<MlKem<set512>>},   {"ML-KEM-768", &instance<MlKem<set768>>},
      {"ML-KEM-1024", &instance<MlKem<set1024>>}, {"X-Wing", &instance<XWing>},
      {"MLKEM768-P256", &instance<WithP256>},     {"MLKEM1024-P384", &instance<WithP384>},
      {"Kyber512", &instance<Kyber<set512>>},     {"Kyber768", &instance<Kyber<set768>>},
      {"Kyber1024", &instance<Kyber<set1024>>},
  };
  return family;
}

}  // namespace ringmill
