// Commands whose operands and results are byte strings, each of which starts a new word.
#pragma once

#include <optional>

#include "sim/port.hpp"
#include "support/random.hpp"
#include "support/secret.hpp"

namespace ringmill::drivers {

void execute_on_strings(sim::Port& core, std::string_view step, sim::Word header,
                        std::span<const ByteView> operands, std::span<const MutableBytes> results);

// A name's place in some words of a description: ASCII, with one space between two names.
std::optional<size_t> find_name(std::span<const sim::Word> text, std::string_view name);

// Draws of these sizes, joined. Zeros are passed over.
SecretVector<uint8_t> draw_all(Random& random, std::span<const size_t> sizes);

}  // namespace ringmill::drivers
