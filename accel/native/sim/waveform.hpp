// Writes a model's signals as VCD. Only a library that is built for tracing has this.
#pragma once

#include <verilated_vcd_c.h>

#include "Vcore.h"
#include "sim/model.hpp"
#include "support/error.hpp"

namespace ringmill::sim {

class Waveform {
 public:
  Waveform(Vcore& core, const std::string& path, const Window& window) : window_(window) {
    core.trace(&writer_, every_level);
    writer_.set_time_unit("1ps");
    writer_.set_time_resolution("1ps");
    writer_.open(path.c_str());
    if (!writer_.isOpen()) {
      throw engine_fault("the core cannot write its waveform");
    }
  }

  // Call this after each edge, a falling one first. Says whether the edge was written.
  bool add_edge() {
    const uint64_t edge = edges_++;
    const uint64_t cycle = edge / 2;
    if (edge % 2 == 0) {
      writing_ = cycle >= window_.first_cycle && cycle - window_.first_cycle < window_.cycles &&
                 file_.size < window_.max_bytes;
    }
    if (writing_) {
      writer_.dump(edge * window_.half_period_ps);
      writer_.flush();  // The next evaluation may never end, and this one would show why.
    }
    return writing_;
  }

 private:
  static constexpr int every_level = 99;

  struct MeasuredFile : VerilatedVcdFile {
    ssize_t write(const char* data, ssize_t length) override {
      const ssize_t written = VerilatedVcdFile::write(data, length);
      size += written > 0 ? written : 0;
      return written;
    }

    uint64_t size = 0;
  };

  Window window_;
  MeasuredFile file_;
  VerilatedVcdC writer_{&file_};
  uint64_t edges_ = 0;
  bool writing_ = false;
};

}  // namespace ringmill::sim
