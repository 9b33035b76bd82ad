#include "support/random.hpp"

#include <openssl/rand.h>

#include <string>

#include "support/error.hpp"

namespace ringmill {
namespace {

Error wrong_length(const std::string& expected, size_t actual) {
  return invalid_argument("randomness", "randomness must have " + expected + " bytes, but has " +
                                            std::to_string(actual));
}

}  // namespace

void SystemRandom::draw(MutableBytes out) {
  if (RAND_priv_bytes(out.data(), static_cast<int>(out.size())) != 1) {
    throw engine_fault("libcrypto's random generator failed");
  }
}

void GivenRandom::draw(MutableBytes out) {
  if (drawn_ + out.size() > randomness_.size()) {
    throw wrong_length("at least " + std::to_string(drawn_ + out.size()), randomness_.size());
  }
  join(out, randomness_.subspan(drawn_, out.size()));
  drawn_ += out.size();
}

void GivenRandom::require_all_drawn() const {
  if (drawn_ != randomness_.size()) {
    throw wrong_length(std::to_string(drawn_), randomness_.size());
  }
}

}  // namespace ringmill
