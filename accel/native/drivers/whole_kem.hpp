#pragma once

#include "seams/kem.hpp"

namespace ringmill::drivers {

// A KEM whose three operations are a core's. All else is answered by the same KEM in software.
class WholeKem : public Kem {
 public:
  virtual ~WholeKem() = default;

  KemSizes sizes() const final { return software_.sizes(); }
  KemDraws draws() const final { return software_.draws(); }
  void recover_public_key(MutableBytes public_key, ByteView private_key) const final {
    software_.recover_public_key(public_key, private_key);
  }

 protected:
  explicit WholeKem(const Kem& software) : software_(software) {}

  const Kem& software_;
};

}  // namespace ringmill::drivers
