// X25519 (RFC 7748): libcrypto's for one point, and a ladder in each vector lane for several.
#pragma once

#include "hash/libcrypto.hpp"
#include "kernels/multiples.hpp"
#include "support/secret.hpp"

namespace ringmill::kernels {

class X25519 : public libcrypto::X25519 {
 public:
  explicit X25519(ByteView seed);

  const Bytes<32>& clamped() const { return clamped_; }

 private:
  Secret<Bytes<32>> clamped_;
};

template <>
void multiply_each(std::span<const Multiple<X25519>> multiples);

}  // namespace ringmill::kernels
