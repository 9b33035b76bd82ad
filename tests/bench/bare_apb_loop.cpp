// The least that a test bench can do for a 1024-bit power on the template `modexp-bus`.
#include <verilated.h>

#include <cstdlib>

#include "Vcore.h"

namespace {

constexpr uint32_t bits = 1024;

struct Master {
  void tick() {
    core.pclk = 0;
    core.eval();
    read_data = core.prdata;
    core.pclk = 1;
    core.eval();
    ++cycles;
  }

  uint32_t transfer(uint32_t address, bool writes = false, uint32_t data = 0) {
    core.psel = 1;
    core.penable = 0;
    core.pwrite = writes;
    core.paddr = address;
    core.pwdata = data;
    tick();
    core.penable = 1;
    tick();
    return read_data;
  }

  void load(uint32_t address, const uint32_t* number) {
    for (uint32_t word = 0; word < bits / 32; ++word) {
      transfer(address + 4 * word, true, number[word]);
    }
  }

  Vcore& core;
  uint32_t read_data = 0;
  int cycles = 0;
};

}  // namespace

// Returns the cycles.
extern "C" [[gnu::visibility("default")]] int power(const uint32_t* modulus, const uint32_t* base,
                                                    const uint32_t* exponent, uint32_t* result) {
  VerilatedContext context;
  context.threads(1);
  Vcore core(&context);
  Master{core}.tick();
  core.presetn = 1;

  Master bus{core};
  bus.transfer(0x0c, true, bits);
  bus.transfer(0x10, true, bits);
  bus.load(0x1000, modulus);
  bus.load(0x2000, base);
  bus.load(0x3000, exponent);
  bus.transfer(0x00, true, 1);
  while (bus.transfer(0x04) == 0) {
  }
  for (uint32_t word = 0; word < bits / 32; ++word) {
    result[word] = bus.transfer(0x4000 + 4 * word);
  }
  bus.transfer(0x00, true, 2);
  return bus.cycles;
}

// The model's run-time is compiled without these.
void ringmill_print(const char*, ...) {}
void vl_warn(const char*, int, const char*, const char*) {}
void vl_finish(const char*, int, const char*) { std::abort(); }
void vl_stop(const char*, int, const char*) { std::abort(); }
void vl_fatal(const char*, int, const char*, const char*) { std::abort(); }
