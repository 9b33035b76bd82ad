#include "drivers/strings.hpp"

#include <numeric>

#include "support/phases.hpp"

namespace ringmill::drivers {
namespace {

using sim::Word;

template <class String>
size_t count_words(std::span<const String> strings) {
  size_t words = 0;
  for (const String string : strings) {
    words += ceil_div(string.size(), sizeof(Word));
  }
  return words;
}

// The bytes of the next string's words, without their padding.
MutableBytes take_string(std::span<Word>& words, size_t size) {
  return writable_bytes_of(take(words, ceil_div(size, sizeof(Word)))).first(size);
}

}  // namespace

void execute_on_strings(sim::Port& core, std::string_view step, Word header,
                        std::span<const ByteView> operands, std::span<const MutableBytes> results) {
  const PhaseMark mark(Phase::driver);
  SecretVector<Word> sent(count_words(operands)), received(count_words(results));
  std::span<Word> rest = sent;
  for (const ByteView operand : operands) {
    join(take_string(rest, operand.size()), operand);
  }
  core.execute(step, header, sent, received);
  rest = received;
  for (const MutableBytes result : results) {
    join(result, take_string(rest, result.size()));
  }
}

std::optional<size_t> find_name(std::span<const Word> text, std::string_view name) {
  std::string_view names(reinterpret_cast<const char*>(text.data()), text.size_bytes());
  names = names.substr(0, names.find('\0'));
  for (size_t number = 0; !names.empty(); ++number) {
    const std::string_view first = names.substr(0, names.find(' '));
    if (first == name) {
      return number;
    }
    names.remove_prefix(std::min(names.size(), first.size() + 1));
  }
  return std::nullopt;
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

}  // namespace ringmill::drivers
