#include "keys/signatures.hpp"

#include <openssl/ecdsa.h>

#include "support/constant_time.hpp"
#include "support/phases.hpp"

namespace ringmill::keys {
namespace {

using Bytes = SecretVector<uint8_t>;
using bignum::from_big_endian;
using libcrypto::own;
using libcrypto::require;

Bytes hash_of(const EVP_MD* hash, std::initializer_list<ByteView> parts) {
  const PhaseMark mark(Phase::hashing);
  const auto context = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  require(EVP_DigestInit_ex(context.get(), hash, nullptr));
  for (const ByteView part : parts) {
    require(EVP_DigestUpdate(context.get(), part.data(), part.size()));
  }
  Bytes digest(EVP_MD_get_size(hash));
  require(EVP_DigestFinal_ex(context.get(), digest.data(), nullptr));
  return digest;
}

void require_room(bool fits) {
  if (!fits) {
    throw invalid_argument("hash", "the key is too short for this hash");
  }
}

// 00 01 ff ... ff 00, and then a DigestInfo.
Bytes pad_pkcs1(ByteView digest, size_t modulus_bits) {
  const uint8_t size = digest.size(), info_size = size + 17;
  const uint8_t hash_id = size / 16 - 1;
  const uint8_t start[] = {0,    0x30, info_size, 0x30, 13, 6,       9, 0x60, 0x86, 0x48,
                           0x01, 0x65, 3,         4,    2,  hash_id, 5, 0,    4,    size};

  Bytes padded(ceil_div(modulus_bits, 8), 0xff);
  require_room(padded.size() >= 10 + sizeof start + size);
  padded[0] = 0;
  padded[1] = 1;
  join(std::span(padded).last(sizeof start + size), ByteView(start), digest);
  return padded;
}

// 00 ... 00 01 and the salt, under a mask that comes from their seal; then the seal and bc.
Bytes pad_pss(const Signing& signing, size_t modulus_bits, Random& random) {
  const size_t bits = modulus_bits - 1, size = signing.digest.size();
  Bytes padded(ceil_div(bits, 8));
  require_room(padded.size() >= 2 * size + 2);
  const MutableBytes block = std::span(padded).first(padded.size() - size - 1);
  block.last(size + 1)[0] = 1;
  random.draw(block.last(size));

  constexpr uint8_t zeros[8]{};
  const Bytes seal = hash_of(signing.hash(), {zeros, signing.digest, block.last(size)});
  for (size_t start = 0; start < block.size(); start += size) {
    const uint8_t counter[] = {0, 0, 0, static_cast<uint8_t>(start / size)};
    const Bytes mask = hash_of(signing.hash(), {seal, counter});
    for (size_t i = start; i < std::min(start + size, block.size()); ++i) {
      block[i] ^= mask[i - start];
    }
  }
  block[0] &= 0xff >> (8 * padded.size() - bits);
  std::ranges::copy(seal, padded.begin() + block.size());
  padded.back() = 0xbc;
  return padded;
}

// It has at least 128 bits more than the order, so reducing it leaves no bias. With the key and the
// digest in it, even a generator that repeats itself gives another message another nonce.
Natural draw_nonce(const EcKey& key, ByteView digest, Random& random) {
  Bytes fresh(32);
  random.draw(fresh);
  const Bytes wide = hash_of(EVP_sha512(), {fresh, bytes_of(key.scalar), digest});
  return key.curve.cardinality().reduce(bignum::from_little_endian(wide));
}

Natural inverse(NaturalView value, const bignum::Modulus& prime, bignum::Arithmetic& host) {
  const Natural whole(prime.value().begin(), prime.value().end());
  return host.power(value, bignum::minus_two(whole), bignum::IntegerModulus(whole));
}

void write_der(MutableBytes out, NaturalView r, NaturalView s) {
  const PhaseMark mark(Phase::packing);
  const auto signature = own(ECDSA_SIG_new(), ECDSA_SIG_free);
  auto first = bignum::to_libcrypto(r), second = bignum::to_libcrypto(s);
  ECDSA_SIG_set0(signature.get(), first.release(), second.release());
  std::ranges::fill(out, 0);
  uint8_t* next = out.data();
  require(i2d_ECDSA_SIG(signature.get(), &next) > 0);
}

}  // namespace

Natural pad_for_rsa(const Signing& signing, size_t modulus_bits, Random& random) {
  const PhaseMark mark(Phase::packing);
  return from_big_endian(signing.scheme == Scheme::rsa_pss
                             ? pad_pss(signing, modulus_bits, random)
                             : pad_pkcs1(signing.digest, modulus_bits));
}

void sign_with_ecdsa(MutableBytes out, const EcKey& key, ByteView digest, Random& random,
                     bignum::Arithmetic& host, const GeneratorMultiple& multiple) {
  const bignum::Modulus& order = key.curve.cardinality();
  if (order.bits() % 8 != 0 || order.bits() > 384) {
    throw unsupported("key", "a core signs only on P-256 and P-384");
  }
  const Natural nonce = draw_nonce(key, digest, random);
  const Natural r = order.reduce(multiple(nonce));

  Natural sum = from_big_endian(digest.first(std::min(digest.size(), order.bits() / 8)));
  sum.resize(r.size() + 1);
  sum.back() = bignum::add_multiple(sum, order.multiply(r, key.scalar), 1);
  const Natural s = order.multiply(sum, inverse(nonce, order, host));

  // By chance, this would happen once in 2^255 signatures.
  if (const Natural zero(r.size()); r == zero || s == zero) {
    throw engine_fault("the engine's point gave no signature");
  }
  write_der(out, r, s);
}

}  // namespace ringmill::keys
