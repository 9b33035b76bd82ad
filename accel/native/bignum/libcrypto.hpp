// libcrypto's numbers, to and from ours.
#pragma once

#include <openssl/bn.h>

#include "bignum/natural.hpp"
#include "support/libcrypto.hpp"

namespace ringmill::bignum {

using libcrypto::own;
using libcrypto::Owned;
using libcrypto::require;

inline Owned<BIGNUM> new_number() { return own(BN_new(), BN_clear_free); }

inline Owned<BIGNUM> to_libcrypto(NaturalView value) {
  return own(BN_lebin2bn(bytes_of(value).data(), value.size_bytes(), nullptr), BN_clear_free);
}

inline Natural from_libcrypto(const BIGNUM* number, size_t limbs) {
  Natural value(limbs);
  require(BN_bn2lebinpad(number, reinterpret_cast<uint8_t*>(value.data()), limbs * sizeof(Limb)) >
          0);
  return value;
}

}  // namespace ringmill::bignum
