// The methods of a user's Python driver, which runs in the child process
// (docs/hardware/drivers.md). ringmill_driver/methods.py is the other end of these calls.
#pragma once

#include "drivers/strings.hpp"

namespace ringmill::drivers::python {

class Methods {
 public:
  static bool are_behind(const sim::Port* core) { return core && core->command_set() == "driver"; }

  explicit Methods(sim::Port& core) : core_(core) {}

  // The limits that it declares.
  size_t max_bits() const { return core_.description()[0]; }
  size_t radix_bits() const { return core_.description()[1]; }
  size_t small_bound() const { return core_.description()[2]; }

  // Takes the name of a method, or of a KEM whose whole operations the methods do.
  bool has(std::string_view name) const {
    return find_name(core_.description().subspan(3), name).has_value();
  }

  // The packet's strings are the lengths of all the others, the method's name, and the operands.
  void call(std::string_view method, std::initializer_list<ByteView> operands,
            std::initializer_list<MutableBytes> results) const {
    constexpr uint8_t opcode = 0x10;
    std::vector<ByteView> strings = {{}, bytes_of(method)};
    strings.insert(strings.end(), operands);
    std::vector<sim::Word> lengths;
    for (const ByteView string : std::span(strings).subspan(1)) {
      lengths.push_back(string.size());
    }
    for (const MutableBytes result : results) {
      lengths.push_back(result.size());
    }
    strings.front() = bytes_of(lengths);
    const sim::Word header = sim::command(opcode, operands.size() | results.size() << 8);
    execute_on_strings(core_, method, header, strings, results);
  }

 private:
  sim::Port& core_;
};

}  // namespace ringmill::drivers::python
