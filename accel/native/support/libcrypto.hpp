// Failures of libcrypto, and ownership of its objects.
#pragma once

#include <openssl/err.h>

#include <memory>

#include "support/error.hpp"

namespace ringmill::libcrypto {

inline void require(bool succeeded) {
  if (!succeeded) {
    const char* reason = ERR_reason_error_string(ERR_peek_last_error());
    ERR_clear_error();
    throw engine_fault(std::string("libcrypto failed: ") + (reason ? reason : "it gave no reason"));
  }
}

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

template <class T>
Owned<T> own(T* object, void (*release)(T*)) {
  require(object != nullptr);
  return {object, release};
}

}  // namespace ringmill::libcrypto
