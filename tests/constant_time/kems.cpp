// Runs a KEM from a library of schemes with its secrets marked undefined, so that Valgrind's
// Memcheck reports each branch or address that depends on one.
//
// Usage: kems LIBRARY none|branch|address ALGORITHM...
// The second argument plants a leak of that kind. Each algorithm's name is printed once it has run.
#include <valgrind/memcheck.h>

#include <cstdio>
#include <functional>
#include <random>
#include <vector>

#include "seams/kem.hpp"
#include "support/shared_library.hpp"

namespace ringmill {
namespace {

using Buffer = std::vector<uint8_t>;

void conceal(ByteView bytes) { VALGRIND_MAKE_MEM_UNDEFINED(bytes.data(), bytes.size()); }
void reveal(ByteView bytes) { VALGRIND_MAKE_MEM_DEFINED(bytes.data(), bytes.size()); }

void require(bool holds, const char* claim) {
  if (!holds) {
    throw std::logic_error(std::string("expected that ") + claim);
  }
}

// False where a mark was lost on the way, which would leave the later steps unchecked.
bool is_concealed(ByteView bytes) {
  Buffer undefined_bits(bytes.size());
  return VALGRIND_GET_VBITS(bytes.data(), undefined_bits.data(), bytes.size()) == 1 &&
         std::ranges::count(undefined_bits, 0) == 0;
}

class SecretRandom final : public Random {
 public:
  void draw(MutableBytes out) override {
    std::ranges::generate(out, std::ref(generator_));
    conceal(out);
  }

 private:
  std::mt19937 generator_;
};

[[gnu::noinline]] void planted_leak(std::string_view kind, ByteView secret) {
  static volatile uint8_t table[256];
  if (kind == "address") {
    table[0] = table[secret[0]];
  } else if (kind == "branch" && secret[0] % 2 == 0) {
    table[0] = 0;
  }
}

void check(const Kem& kem, std::string_view leak) {
  const KemSizes sizes = kem.sizes();
  SecretRandom random;
  const auto revealed = [&](Buffer secret) {
    require(is_concealed(secret), "the shared secret is marked");
    planted_leak(leak, secret);
    reveal(secret);
    return secret;
  };
  // All of the key is concealed: a scheme must itself declassify the parts that are public.
  const auto decaps = [&](ByteView key, ByteView ciphertext) {
    Buffer secret(sizes.shared_secret), from_parsed = secret, again = secret;
    conceal(key);
    const auto parsed = kem.parse(key);
    // Three are enough to run in vector lanes. The two encapsulations take the other way.
    const Decapsulation group[] = {{secret, key, ciphertext},
                                   {again, key, ciphertext, parsed.get()},
                                   {from_parsed, key, ciphertext, parsed.get()}};
    kem.decaps(group, {});
    require(revealed(from_parsed) == revealed(secret), "a parsed key gives the same");
    return revealed(secret);
  };

  Buffer public_key(sizes.public_key), private_key(sizes.private_key), seed(sizes.seed);
  Buffer other_public_key = public_key, other_private_key = private_key, other_seed = seed;
  const KeyBuffers group[] = {{other_public_key, other_private_key, other_seed},
                              {public_key, private_key, seed}};
  kem.keygen(group, random, {});
  reveal(public_key);

  Buffer ciphertext(sizes.ciphertext), secret(sizes.shared_secret);
  Buffer other_ciphertext = ciphertext, other_secret = secret;
  const Encapsulation both[] = {{other_ciphertext, other_secret, public_key},
                                {ciphertext, secret, public_key}};
  kem.encaps(both, random, {});
  reveal(ciphertext);
  const Buffer sent = revealed(secret);

  require(decaps(private_key, ciphertext) == sent, "both sides agree");
  require(seed.empty() || decaps(seed, ciphertext) == sent, "the seed stands in for the key");
  conceal(private_key);
  kem.recover_public_key(other_public_key, private_key);
  reveal(other_public_key);
  require(other_public_key == public_key, "the private key gives its public key");
  ciphertext[0] ^= 1;
  require(decaps(private_key, ciphertext) != sent, "a tampered ciphertext is rejected");
}

}  // namespace
}  // namespace ringmill

int main(int count, char** arguments) {
  using namespace ringmill;
  require(count > 3, "a library, a leak and algorithms are named");
  const Schemes* schemes =
      load_function<decltype(ringmill_schemes)>(arguments[1], "ringmill_schemes")();
  for (const char* name : std::span(arguments, count).subspan(3)) {
    const Kem* kem = schemes->find_kem(name);
    require(kem != nullptr, "the library has the algorithm");
    check(*kem, arguments[2]);
    std::puts(name);
  }
}
