// The primitives that the schemes take from libcrypto. A failure there is an engine fault.
#pragma once

#include <openssl/types.h>

#include <initializer_list>

#include "support/bytes.hpp"
#include "support/libcrypto.hpp"

namespace ringmill::libcrypto {

// Fills `out` with the start of the hash of the parts, joined.
void sha512(MutableBytes out, std::initializer_list<ByteView> parts);

// Fills `out` with the key stream of AES-256, from a counter of zero.
void aes256_stream(MutableBytes out, ByteView key);

// A secret scalar of X25519 (RFC 7748). All strings have 32 bytes.
class X25519 {
 public:
  static constexpr size_t seed_size = 32;  // of the random bytes that make a scalar
  static constexpr size_t point_size = 32;
  static constexpr size_t secret_size = 32;

  explicit X25519(ByteView scalar);

  static bool is_point(ByteView) { return true; }

  Bytes<32> public_point() const;
  // A point of small order gives zeros, and is no error.
  void multiply(MutableBytes out, ByteView point) const;

 private:
  Owned<EVP_PKEY> key_;
  Owned<EVP_PKEY_CTX> exchange_;  // copied for each use, which is quicker than making one
};

}  // namespace ringmill::libcrypto
