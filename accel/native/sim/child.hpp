// A model that runs in a child process, where it may hang or crash without harm.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/model.hpp"
#include "support/cancellation.hpp"

namespace ringmill::sim {

struct Isolation {
  std::vector<std::string> command;  // host.cpp or Python; the library and the folder are added
  std::string folder;                // where it runs, and so where $readmemh looks
  double watchdog_seconds;           // a child that is silent for longer has hung
  bool shows_output;                 // on standard error. What RTL prints may be secret.
};

// Whatever goes wrong in the child is thrown as an engine fault. The model's methods also throw
// once `cancellation` is raised. Destroying the model kills the child.
std::unique_ptr<Model> start_in_child(const std::string& library, const Start& start,
                                      const Isolation& isolation, const Cancellation& cancellation);

}  // namespace ringmill::sim
