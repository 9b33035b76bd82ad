// Prints how much of the stack is wiped after software's work, and then how deep each KEM goes.
//
// Usage: stack_depth LIBRARY ALGORITHM...
#include <cstdio>
#include <vector>

#include "seams/kem.hpp"
#include "support/secret.hpp"
#include "support/shared_library.hpp"

namespace ringmill {
namespace {

// Paints the stack below its caller. Returns how far down the last paint had been overwritten.
[[gnu::noinline]] size_t repaint() {
  constexpr uint8_t paint = 0x5a;
  Bytes<4 * software_stack_size> frames;
  asm volatile("" : "=m"(frames));  // they hold whatever was there
  const auto deepest = std::ranges::find_if(frames, [](uint8_t byte) { return byte != paint; });
  const size_t depth = frames.end() - deepest;
  frames.fill(paint);
  asm volatile("" : : "m"(frames));
  return depth;
}

size_t depth_of(const Kem& kem) {
  using Buffer = std::vector<uint8_t>;
  const KemSizes sizes = kem.sizes();
  Buffer public_key(sizes.public_key), private_key(sizes.private_key), seed(sizes.seed);
  Buffer ciphertext(sizes.ciphertext), secret(sizes.shared_secret);
  const std::vector<KeyBuffers> group(max_key_group, {public_key, private_key, seed});
  SystemRandom random;

  repaint();
  kem.keygen(group, random, {});
  const ByteView key = seed.empty() ? private_key : seed;
  kem.encaps(std::vector(max_exchange_group, Encapsulation{ciphertext, secret, public_key}), random,
             {});
  kem.decaps(std::vector(max_exchange_group, Decapsulation{secret, key, ciphertext}), {});
  kem.parse(key);
  kem.recover_public_key(public_key, key);
  return repaint();
}

}  // namespace
}  // namespace ringmill

int main(int count, char** arguments) {
  using namespace ringmill;
  const Schemes* schemes =
      load_function<decltype(ringmill_schemes)>(arguments[1], "ringmill_schemes")();
  std::printf("%zu\n", software_stack_size);
  for (const char* name : std::span(arguments, count).subspan(2)) {
    std::printf("%zu\n", depth_of(*schemes->find_kem(name)));
  }
}
