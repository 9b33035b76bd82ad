#pragma once

#include "drivers/python/methods.hpp"
#include "drivers/whole_kem.hpp"

namespace ringmill::drivers::python {

// One algorithm on a driver's `keygen`, `encaps` and `decaps`. Few cores make a standard's checks
// of a key, so the host does. It also expands a seed, if the driver has no `keygen`.
class KemMethods final : public WholeKem {
 public:
  KemMethods(Methods methods, std::string_view name, const Kem& software)
      : WholeKem(software), methods_(methods), name_(bytes_of(name)) {}

  void keygen(KeyGroup keys, Random& random, Offload) const override;
  void encaps(Encapsulations group, Random& random, Offload) const override;
  void decaps(Decapsulations group, Offload) const override;

 private:
  Methods methods_;
  ByteView name_;
};

}  // namespace ringmill::drivers::python
