// The host's part of a signature whose long calculation is done on a core.
#pragma once

#include <functional>

#include "keys/private_key.hpp"
#include "support/random.hpp"

namespace ringmill::keys {

// The number that RSA raises: the digest, padded as RFC 8017 says.
Natural pad_for_rsa(const Signing& signing, size_t modulus_bits, Random& random);

// Gives the x-coordinate of a multiple of the generator.
using GeneratorMultiple = std::function<Natural(NaturalView scalar)>;

// Writes DER, and then zeros.
void sign_with_ecdsa(MutableBytes out, const EcKey& key, ByteView digest, Random& random,
                     bignum::Arithmetic& host, const GeneratorMultiple& multiple);

}  // namespace ringmill::keys
