#include "drivers/kem_driver.hpp"

#include <numeric>

#include "support/error.hpp"
#include "support/secret.hpp"

namespace ringmill::drivers {
namespace {

using sim::Word;

// Each string starts a new word.
template <class String>
size_t count_words(std::initializer_list<String> strings) {
  size_t words = 0;
  for (const String string : strings) {
    words += ceil_div(string.size(), sizeof(Word));
  }
  return words;
}

MutableBytes bytes_of(std::span<Word> words) {
  return {reinterpret_cast<uint8_t*>(words.data()), words.size_bytes()};
}

// The bytes of the next string's words, without their padding.
MutableBytes take_string(std::span<Word>& words, size_t size) {
  return bytes_of(take(words, ceil_div(size, sizeof(Word)))).first(size);
}

SecretVector<uint8_t> draw_all(Random& random, std::span<const size_t> sizes) {
  SecretVector<uint8_t> drawn(std::reduce(sizes.begin(), sizes.end()));
  MutableBytes undrawn = drawn;
  for (const size_t size : sizes) {
    if (size != 0) {
      random.draw(take(undrawn, size));
    }
  }
  return drawn;
}

// A core says only that it refuses a key. Software then throws the error that says why.
template <class Operation>
void require_accepted(Word verdict, Operation in_software) {
  if (verdict != 0) {
    in_software();
    throw engine_fault("the core refused a key that passes its standard's checks");
  }
}

}  // namespace

std::optional<KemDriver> KemDriver::open(sim::Port& core, std::string_view name,
                                         const Kem& software) {
  const auto text = core.description().subspan(1);
  std::string_view names(reinterpret_cast<const char*>(text.data()), text.size_bytes());
  names = names.substr(0, names.find('\0'));
  for (size_t number = 0; !names.empty(); ++number) {
    const std::string_view first = names.substr(0, names.find(' '));
    if (first == name) {
      return KemDriver(core, software, number);
    }
    names.remove_prefix(std::min(names.size(), first.size() + 1));
  }
  return std::nullopt;
}

void KemDriver::execute(std::string_view step, Opcode opcode,
                        std::initializer_list<ByteView> operands,
                        std::initializer_list<MutableBytes> results) const {
  const PhaseMark mark(Phase::driver);
  SecretVector<Word> sent(count_words(operands)), received(count_words(results));
  std::span<Word> rest = sent;
  for (const ByteView operand : operands) {
    join(take_string(rest, operand.size()), operand);
  }
  core_.execute(step, sim::command(static_cast<uint8_t>(opcode), number_), sent, received);
  rest = received;
  for (const MutableBytes result : results) {
    join(result, take_string(rest, result.size()));
  }
}

void KemDriver::keygen(KeyGroup keys, Random& random, Offload) const {
  for (const auto& [public_key, private_key, seed] : keys) {
    const SecretVector<uint8_t> drawn = draw_all(random, draws().keygen);
    execute("keygen", Opcode::keygen, {drawn}, {private_key, public_key});
    join(seed, ByteView(drawn).first(seed.size()));
  }
}

void KemDriver::encaps(MutableBytes ciphertext, MutableBytes shared_secret, ByteView public_key,
                       Random& random, Offload) const {
  const SecretVector<uint8_t> drawn = draw_all(random, std::array{draws().encaps});
  Word verdict = 0;
  execute("encaps", Opcode::encaps, {public_key, drawn},
          {ciphertext, shared_secret, bytes_of({&verdict, 1})});
  require_accepted(verdict, [&] {
    GivenRandom again(drawn);
    software_.encaps(ciphertext, shared_secret, public_key, again, {});
  });
}

void KemDriver::decaps(MutableBytes shared_secret, ByteView private_key, ByteView ciphertext,
                       Offload) const {
  Word verdict = 0;
  const auto results = {shared_secret, bytes_of({&verdict, 1})};
  if (private_key.size() == sizes().private_key) {
    execute("decaps", Opcode::decaps, {ciphertext, private_key}, results);
  } else if (core_.description()[0] >> number_ & 1) {
    execute("decaps_seed", Opcode::decaps_seed, {private_key, ciphertext}, results);
  } else {
    SecretVector<uint8_t> expanded(sizes().private_key), public_key(sizes().public_key);
    execute("keygen", Opcode::keygen, {private_key}, {expanded, public_key});
    execute("decaps", Opcode::decaps, {ciphertext, expanded}, results);
  }
  require_accepted(verdict, [&] { software_.decaps(shared_secret, private_key, ciphertext, {}); });
}

}  // namespace ringmill::drivers
