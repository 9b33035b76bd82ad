#pragma once

#include <dlfcn.h>

#include <string>

#include "support/error.hpp"

namespace ringmill {

// Loads a shared library for the life of the process, and returns one of its functions. Its
// symbols stay private, so several builds of the same source can stand side by side.
template <class Function>
Function* load_function(const std::string& path, const char* name) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* function = library ? dlsym(library, name) : nullptr;
  if (!function) {
    throw engine_fault(dlerror());
  }
  return reinterpret_cast<Function*>(function);
}

}  // namespace ringmill
