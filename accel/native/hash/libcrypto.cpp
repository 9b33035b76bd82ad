#include "hash/libcrypto.hpp"

#include <openssl/evp.h>
#include <openssl/proverr.h>

#include "support/phases.hpp"
#include "support/secret.hpp"

namespace ringmill::libcrypto {

void sha512(MutableBytes out, std::initializer_list<ByteView> parts) {
  const PhaseMark mark(Phase::hashing);
  // Looking an algorithm up takes longer than hashing a block.
  static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA512", nullptr);
  const auto context = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  require(EVP_DigestInit_ex2(context.get(), algorithm, nullptr) == 1);
  for (const ByteView part : parts) {
    require(EVP_DigestUpdate(context.get(), part.data(), part.size()) == 1);
  }
  Secret<Bytes<64>> digest;
  require(EVP_DigestFinal_ex(context.get(), digest.data(), nullptr) == 1);
  std::copy_n(digest.begin(), out.size(), out.begin());
}

void aes256_stream(MutableBytes out, ByteView key) {
  const PhaseMark mark(Phase::hashing);
  static const EVP_CIPHER* const algorithm = EVP_CIPHER_fetch(nullptr, "AES-256-CTR", nullptr);
  constexpr Bytes<16> counter{};
  const auto context = own(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  std::ranges::fill(out, 0);
  int length = static_cast<int>(out.size());
  require(EVP_EncryptInit_ex2(context.get(), algorithm, key.data(), counter.data(), nullptr) == 1 &&
          EVP_EncryptUpdate(context.get(), out.data(), &length, out.data(), length) == 1);
}

X25519::X25519(ByteView scalar)
    : key_(own(EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, nullptr, scalar.data(), scalar.size()),
               EVP_PKEY_free)),
      exchange_(own(EVP_PKEY_CTX_new(key_.get(), nullptr), EVP_PKEY_CTX_free)) {
  require(EVP_PKEY_derive_init(exchange_.get()) == 1);
}

Bytes<32> X25519::public_point() const {
  Bytes<32> point;
  size_t length = point.size();
  require(EVP_PKEY_get_raw_public_key(key_.get(), point.data(), &length) == 1);
  return point;
}

void X25519::multiply(MutableBytes out, ByteView point) const {
  const auto peer =
      own(EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, nullptr, point.data(), point.size()),
          EVP_PKEY_free);
  const auto context = own(EVP_PKEY_CTX_dup(exchange_.get()), EVP_PKEY_CTX_free);
  require(EVP_PKEY_derive_set_peer_ex(context.get(), peer.get(), 0) == 1);
  size_t length = out.size();
  // libcrypto refuses a result of zero. That depends on the point alone, which is public.
  if (EVP_PKEY_derive(context.get(), out.data(), &length) != 1) {
    require(ERR_GET_REASON(ERR_peek_last_error()) == PROV_R_FAILED_DURING_DERIVATION);
    ERR_clear_error();
    std::ranges::fill(out, 0);
  }
}

}  // namespace ringmill::libcrypto
