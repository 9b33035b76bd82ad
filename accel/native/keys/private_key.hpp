// An RSA or EC private key, parsed once.
#pragma once

#include <openssl/evp.h>

#include <mutex>
#include <optional>

#include "bignum/crt.hpp"
#include "curves/curve.hpp"

namespace ringmill::keys {

using bignum::Natural;
using bignum::NaturalView;
using libcrypto::Owned;

enum class Scheme { rsa_pss, rsa_pkcs1, ecdsa };

// What is signed, and how. The digest's length says which of SHA-2's hashes made it.
struct Signing {
  Scheme scheme;
  ByteView digest;

  const EVP_MD* hash() const;
};

struct EcKey {
  curves::Curve curve;  // of prime order
  Natural scalar;
};

// Any number of threads may share one. Destroying it wipes it.
class PrivateKey {
 public:
  // The caller has checked the key, and that an RSA key has two primes.
  explicit PrivateKey(ByteView pkcs8);

  // Whether its parts belong together, and its primes are prime.
  static bool is_sound(ByteView pkcs8);

  // Each gives PKCS#8. RSA's public exponent is 65537.
  static SecretVector<uint8_t> generate_rsa(size_t bits);
  static SecretVector<uint8_t> generate_ec(const std::string& curve);

  // These refuse a key of the other kind.
  const bignum::CrtKey& rsa() const;
  const EcKey& ec() const;

  // An ECDSA signature may be shorter, and is then followed by zeros.
  size_t signature_size() const { return EVP_PKEY_get_size(key_.get()); }

  // Both are all libcrypto's work. It checks an RSA signature before it gives it out.
  void sign(MutableBytes out, const Signing& signing) const;
  bool verifies(ByteView signature, const Signing& signing) const;

 private:
  Owned<EVP_PKEY_CTX> start(int (*initialise)(EVP_PKEY_CTX*), const Signing& signing) const;
  Natural number(const char* name) const;

  Owned<EVP_PKEY> key_;
  std::optional<bignum::CrtKey> rsa_;
  std::optional<EcKey> ec_;
  // For one thread at a time. Any other makes its own, which adds a fifth to its signature.
  Owned<EVP_PKEY_CTX> ecdsa_{nullptr, EVP_PKEY_CTX_free};
  mutable std::mutex ecdsa_user_;
};

}  // namespace ringmill::keys
