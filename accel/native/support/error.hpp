// The native code's errors. Each becomes the class of the same name in ringmill_accel.errors.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace ringmill {

// Visible, because it is thrown in one shared library and caught in another.
class [[gnu::visibility("default")]] Error : public std::runtime_error {
 public:
  enum class Kind { invalid_argument, unsupported, cancelled, engine_fault };

  // The message never holds a secret. `field` is the request's field that is to blame, if any.
  Error(Kind kind, const std::string& message, std::string field = "")
      : std::runtime_error(message), kind(kind), field(std::move(field)) {}

  // Whether the rest of a batch can still run.
  bool concerns_one_item() const {
    return kind == Kind::invalid_argument || kind == Kind::unsupported;
  }

  Kind kind;
  std::string field;
};

inline Error invalid_argument(std::string field, const std::string& message) {
  return {Error::Kind::invalid_argument, message, std::move(field)};
}

// The request is valid, but this engine cannot do it.
inline Error unsupported(std::string field, const std::string& message) {
  return {Error::Kind::unsupported, message, std::move(field)};
}

inline Error engine_fault(const std::string& message) {
  return {Error::Kind::engine_fault, message};
}

}  // namespace ringmill
