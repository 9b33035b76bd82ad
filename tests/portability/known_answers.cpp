// Runs one exchange for each line of its input: a KEM's name, and in hexadecimal the random bytes
// of its key generation and of its encapsulation. It prints the five results in hexadecimal.
#include <iomanip>
#include <iostream>
#include <vector>

#include "seams/kem.hpp"

namespace {

using String = std::vector<uint8_t>;

String from_hex(const std::string& text) {
  String bytes;
  for (size_t at = 0; at < text.size(); at += 2) {
    bytes.push_back(std::stoi(text.substr(at, 2), nullptr, 16));
  }
  return bytes;
}

void print(const String& bytes) {
  for (const int byte : bytes) {
    std::cout << std::hex << std::setw(2) << std::setfill('0') << byte;
  }
  std::cout << ' ';
}

}  // namespace

int main() {
  using namespace ringmill;
  for (std::string name, for_keys, for_sending; std::cin >> name >> for_keys >> for_sending;) {
    const Kem& kem = *ringmill_schemes()->find_kem(name);
    const KemSizes sizes = kem.sizes();
    String public_key(sizes.public_key), private_key(sizes.private_key), seed(sizes.seed);
    String ciphertext(sizes.ciphertext), secret(sizes.shared_secret), rejection(secret.size());

    const String drawn[] = {from_hex(for_keys), from_hex(for_sending)};
    GivenRandom first(drawn[0]), second(drawn[1]);
    const KeyBuffers keys{public_key, private_key, seed};
    kem.keygen({&keys, 1}, first, {});
    kem.encaps(std::array{Encapsulation{ciphertext, secret, public_key}}, second, {});
    for (const String& result : {public_key, private_key, ciphertext}) {
      print(result);
    }

    kem.decaps(std::array{Decapsulation{secret, private_key, ciphertext}}, {});
    ciphertext.front() ^= 1;
    kem.decaps(std::array{Decapsulation{rejection, private_key, ciphertext}}, {});
    print(secret);
    print(rejection);
    std::cout << '\n';
  }
}
