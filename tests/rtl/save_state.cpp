// Saves every signal and RAM word of a core to the file named by its argument, after commands
// from its input. Each command is: the cycles after which to reset (0: never), a length, the words.
#include <verilated_syms.h>

#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "Vcore.h"

namespace {

void set_clock(Vcore& core, bool level) {
  core.clk_i = level;
  core.eval();
}

void reset(Vcore& core) {
  core.in_tvalid_i = 0;
  core.rst_ni = 0;
  set_clock(core, false);
  set_clock(core, true);
  core.rst_ni = 1;
}

void run(Vcore& core, const std::vector<uint64_t>& packet, size_t reset_after) {
  size_t sent = 0;
  bool finished = false;
  for (size_t cycle = 1; !finished; ++cycle) {
    core.in_tvalid_i = sent < packet.size();
    core.in_tlast_i = sent + 1 == packet.size();
    core.in_tdata_i = core.in_tvalid_i ? packet[sent] : 0;
    set_clock(core, false);
    sent += core.in_tvalid_i && core.in_tready_o;
    finished = core.out_tvalid_o && core.out_tlast_o;
    set_clock(core, true);
    if (cycle == reset_after) {
      return reset(core);
    }
  }
}

// A line for each. Temporaries are not hardware, so neither Verilator's nor a loop's are saved.
void save(Vcore& core, std::ostream& file) {
  for (const auto& [scope_name, scope] : *core.contextp()->scopeNameMap()) {
    const bool is_procedural =
        std::string_view(scope_name).find(".unnamedblk") != std::string::npos;
    if (is_procedural || !scope->varsp()) {
      continue;
    }
    for (const auto& [name, signal] : *scope->varsp()) {
      file << scope_name << '.' << name << std::hex;
      for (size_t i = 0; i < signal.totalSize(); ++i) {
        file << ' ' << +static_cast<const uint8_t*>(signal.datap())[i];
      }
      file << '\n';
    }
  }
}

}  // namespace

int main(int, char** arguments) {
  Vcore core;
  core.out_tready_i = 1;
  reset(core);
  for (size_t reset_after, length; std::cin >> reset_after >> length;) {
    std::vector<uint64_t> packet(length);
    for (uint64_t& word : packet) {
      std::cin >> word;
    }
    run(core, packet, reset_after);
  }
  std::ofstream file(arguments[1]);
  save(core, file);
}
