#pragma once

#include "seams/ntru.hpp"
#include "sim/port.hpp"

namespace ringmill::drivers {

// Drives any core that speaks docs/engines/ntru-commands.md. It only moves and repacks data.
class NtruDriver final : public ntru::Coprocessor {
 public:
  explicit NtruDriver(sim::Port& core) : core_(core) {}

  void key_pair(const ntru::Parameters& set, ByteView random, Out h, PrivateKey<Out> key) override;
  void encrypt(const ntru::Parameters& set, In h, ByteView random, Out c,
               Plaintext plaintext) override;
  Mask decrypt(const ntru::Parameters& set, PrivateKey<In> key, In c, Plaintext plaintext) override;

 private:
  sim::Port& core_;
};

}  // namespace ringmill::drivers
