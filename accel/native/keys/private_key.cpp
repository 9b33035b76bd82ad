#include "keys/private_key.hpp"

#include <openssl/core_names.h>
#include <openssl/rsa.h>
#include <openssl/x509.h>

#include "support/phases.hpp"

namespace ringmill::keys {
namespace {

using bignum::IntegerModulus;
using libcrypto::own;
using libcrypto::require;

Owned<EVP_PKEY> parse(ByteView pkcs8) {
  const uint8_t* next = pkcs8.data();
  const auto info =
      own(d2i_PKCS8_PRIV_KEY_INFO(nullptr, &next, pkcs8.size()), PKCS8_PRIV_KEY_INFO_free);
  return own(EVP_PKCS82PKEY(info.get()), EVP_PKEY_free);
}

SecretVector<uint8_t> to_pkcs8(const Owned<EVP_PKEY>& key) {
  const auto info = own(EVP_PKEY2PKCS8(key.get()), PKCS8_PRIV_KEY_INFO_free);
  const int size = i2d_PKCS8_PRIV_KEY_INFO(info.get(), nullptr);
  require(size > 0);
  SecretVector<uint8_t> pkcs8(size);
  uint8_t* next = pkcs8.data();
  require(i2d_PKCS8_PRIV_KEY_INFO(info.get(), &next) == size);
  return pkcs8;
}

}  // namespace

const EVP_MD* Signing::hash() const {
  switch (digest.size()) {
    case 32:
      return EVP_sha256();
    case 48:
      return EVP_sha384();
    case 64:
      return EVP_sha512();
  }
  throw invalid_argument("digest", "digest must have 32, 48 or 64 bytes");
}

PrivateKey::PrivateKey(ByteView pkcs8) : key_(parse(pkcs8)) {
  if (EVP_PKEY_is_a(key_.get(), "RSA")) {
    rsa_.emplace(bignum::CrtKey{IntegerModulus(number(OSSL_PKEY_PARAM_RSA_N)),
                                {IntegerModulus(number(OSSL_PKEY_PARAM_RSA_FACTOR1)),
                                 IntegerModulus(number(OSSL_PKEY_PARAM_RSA_FACTOR2))},
                                number(OSSL_PKEY_PARAM_RSA_D),
                                number(OSSL_PKEY_PARAM_RSA_E)});
    rsa_->exponent.resize(std::max(rsa_->exponent.size(), rsa_->modulus.value().size()));
  } else {
    char name[64];
    require(EVP_PKEY_get_group_name(key_.get(), name, sizeof name, nullptr));
    curves::Curve curve(name);
    Natural scalar = curve.cardinality().reduce(number(OSSL_PKEY_PARAM_PRIV_KEY));
    ec_.emplace(EcKey{std::move(curve), std::move(scalar)});
    ecdsa_ = start(EVP_PKEY_sign_init, {Scheme::ecdsa, {}});
  }
}

bool PrivateKey::is_sound(ByteView pkcs8) {
  const auto key = parse(pkcs8);
  const auto context =
      own(EVP_PKEY_CTX_new_from_pkey(nullptr, key.get(), nullptr), EVP_PKEY_CTX_free);
  const int verdict = EVP_PKEY_check(context.get());
  ERR_clear_error();
  return verdict == 1;
}

SecretVector<uint8_t> PrivateKey::generate_rsa(size_t bits) {
  return to_pkcs8(own(EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", bits), EVP_PKEY_free));
}

SecretVector<uint8_t> PrivateKey::generate_ec(const std::string& curve) {
  return to_pkcs8(own(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", curve.c_str()), EVP_PKEY_free));
}

const bignum::CrtKey& PrivateKey::rsa() const {
  if (!rsa_) {
    throw invalid_argument("key", "this needs an RSA key");
  }
  return *rsa_;
}

const EcKey& PrivateKey::ec() const {
  if (!ec_) {
    throw invalid_argument("key", "this needs an EC key");
  }
  return *ec_;
}

void PrivateKey::sign(MutableBytes out, const Signing& signing) const {
  const PhaseMark mark(Phase::arithmetic);
  size_t size = out.size();
  const auto sign_in = [&](EVP_PKEY_CTX* context) {
    const ByteView digest = signing.digest;
    require(EVP_PKEY_sign(context, out.data(), &size, digest.data(), digest.size()) > 0);
  };
  if (const std::unique_lock alone(ecdsa_user_, std::try_to_lock); alone && ecdsa_) {
    sign_in(ecdsa_.get());
  } else {
    sign_in(start(EVP_PKEY_sign_init, signing).get());
  }
  std::ranges::fill(out.subspan(size), 0);
}

bool PrivateKey::verifies(ByteView signature, const Signing& signing) const {
  const int verdict =
      EVP_PKEY_verify(start(EVP_PKEY_verify_init, signing).get(), signature.data(),
                      signature.size(), signing.digest.data(), signing.digest.size());
  ERR_clear_error();
  return verdict == 1;
}

Owned<EVP_PKEY_CTX> PrivateKey::start(int (*initialise)(EVP_PKEY_CTX*),
                                      const Signing& signing) const {
  auto context = own(EVP_PKEY_CTX_new_from_pkey(nullptr, key_.get(), nullptr), EVP_PKEY_CTX_free);
  require(initialise(context.get()) > 0);
  // ECDSA takes any digest, and naming its hash would only cost a look-up.
  if (signing.scheme != Scheme::ecdsa) {
    require(EVP_PKEY_CTX_set_signature_md(context.get(), signing.hash()) > 0);
  }
  if (signing.scheme == Scheme::rsa_pss) {
    require(EVP_PKEY_CTX_set_rsa_padding(context.get(), RSA_PKCS1_PSS_PADDING) > 0);
    require(EVP_PKEY_CTX_set_rsa_pss_saltlen(context.get(), RSA_PSS_SALTLEN_DIGEST) > 0);
  }
  return context;
}

Natural PrivateKey::number(const char* name) const {
  BIGNUM* found = nullptr;
  require(EVP_PKEY_get_bn_param(key_.get(), name, &found));
  const auto value = own(found, BN_clear_free);
  return bignum::from_libcrypto(found, ceil_div(BN_num_bits(found), bignum::limb_bits));
}

}  // namespace ringmill::keys
