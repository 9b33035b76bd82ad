#include "pins/bus.hpp"

#include <bit>
#include <sstream>

#include "support/error.hpp"

namespace ringmill::pins {
namespace {

constexpr Word all_lanes = ~Word{0};

std::string hexadecimal(Word value) {
  std::ostringstream text;
  text << "0x" << std::hex << value;
  return text.str();
}

// For the buses on which one transfer ends before the next begins.
class OneAtATime : public Bus {
 protected:
  using Bus::Bus;

  // Reads into `word`, or writes it. Says whether the slave gave no error.
  virtual bool exchange(Word address, bool writes, Word& word) = 0;

  void offer(Word address, bool writes, Word word) {
    clock_.set(address_, address);
    clock_.set(write_data_, writes ? word : 0);
  }

 private:
  size_t run(const Block& block) final {
    size_t index = 0;
    while (index < block.words.size() &&
           exchange(block.address_of(index), block.writes, block.words[index])) {
      ++index;
    }
    return index;
  }
};

// AMBA APB (IHI 0024): a setup cycle, and then access cycles until PREADY.
class Apb final : public OneAtATime {
 public:
  Apb(Clock& clock, const BusWiring& wiring)
      : OneAtATime(clock, wiring, {"paddr", "pwdata", "prdata", true}) {}

 private:
  bool exchange(Word address, bool writes, Word& word) override {
    offer(address, writes, word);
    clock_.set(write_, writes);
    clock_.set(strobes_, writes ? all_lanes : 0);
    clock_.set(select_, 1);
    clock_.tick();

    clock_.set(enable_, 1);
    clock_.wait([&] { return ready_.get(); });
    const bool is_okay = !error_.get();
    word = read_data_.get();
    clock_.tick();
    clock_.set(select_, 0);
    clock_.set(enable_, 0);
    return is_okay;
  }

  const Signal select_ = find("psel"), enable_ = find("penable"), write_ = find("pwrite");
  const Signal strobes_ = find("pstrb"), ready_ = find("pready", 1), error_ = find("pslverr");
};

// AMBA AXI4-Lite (IHI 0022). No valid waits for a ready, and the master is always ready for the
// response that it is owed.
class Axi4Lite final : public OneAtATime {
 public:
  Axi4Lite(Clock& clock, const BusWiring& wiring)
      : OneAtATime(clock, wiring, {"awaddr", "wdata", "rdata", true}) {}

 private:
  struct Channel {
    Signal valid, ready;

    bool moves() const { return valid.get() && ready.get(); }
  };

  bool exchange(Word address, bool writes, Word& word) override {
    if (writes) {
      offer(address, writes, word);
      clock_.set(strobes_, all_lanes);
      return complete(std::array{aw_, w_}, b_, write_response_, word);
    }
    clock_.set(read_address_, address);
    return complete(std::array{ar_}, r_, read_response_, word);
  }

  const Signal& address_pin(bool writes) const override {
    return writes ? address_ : read_address_;
  }

  template <size_t count>
  bool complete(const std::array<Channel, count>& requests, const Channel& reply,
                const Signal& response, Word& word) {
    for (const Channel& request : requests) {
      clock_.set(request.valid, 1);
    }
    clock_.set(reply.ready, 1);
    bool is_okay = false;
    for (bool is_open = true; is_open;) {
      clock_.settle();
      std::array<bool, count> moved;
      std::ranges::transform(requests, moved.begin(), [](auto& each) { return each.moves(); });
      const bool replied = reply.moves();
      if (replied) {
        is_okay = response.get() == 0;
        word = read_data_.get();
      }
      clock_.tick();

      clock_.set(reply.ready, reply.ready.get() && !replied);
      is_open = reply.ready.get();
      for (size_t i = 0; i < count; ++i) {
        clock_.set(requests[i].valid, requests[i].valid.get() && !moved[i]);
        is_open |= requests[i].valid.get();
      }
    }
    return is_okay;
  }

  const Channel aw_{find("awvalid"), find("awready")}, w_{find("wvalid"), find("wready")};
  const Channel b_{find("bvalid"), find("bready")};
  const Channel ar_{find("arvalid"), find("arready")}, r_{find("rvalid"), find("rready")};
  const Signal read_address_ = find("araddr"), strobes_ = find("wstrb");
  const Signal write_response_ = find("bresp"), read_response_ = find("rresp");
};

// AMBA AHB-Lite (IHI 0033). Each word is a single transfer, whose address phase overlaps the data
// phase of the one before.
class AhbLite final : public Bus {
 public:
  AhbLite(Clock& clock, const BusWiring& wiring)
      : Bus(clock, wiring, {"haddr", "hwdata", "hrdata", true}) {
    constexpr Word privileged_data = 0b0011;  // what the specification advises
    clock_.set(find("hprot"), privileged_data);
    clock_.set(find("hsize"), std::countr_zero(bits() / 8));
    clock_.set(find("hsel"), 1);
    clock_.set(find("hwstrb"), all_lanes);
    clock_.set(ready_in_, 1);
  }

 private:
  enum Transfer : Word { idle = 0b00, nonsequential = 0b10 };

  size_t run(const Block& block) override {
    const size_t count = block.words.size();
    clock_.set(write_, block.writes);
    offer_address(block, 0);
    await_ready();
    clock_.tick();
    for (size_t index = 0; index < count; ++index) {
      offer_address(block, index + 1);
      clock_.set(write_data_, block.writes ? block.words[index] : 0);
      await_ready();
      const bool is_okay = response_.get() == 0;
      block.words[index] = read_data_.get();
      clock_.tick();
      if (!is_okay) {
        clock_.set(transfer_, idle);
        return index;
      }
    }
    return count;
  }

  void offer_address(const Block& block, size_t index) {
    const bool is_past_end = index == block.words.size();
    clock_.set(transfer_, is_past_end ? idle : nonsequential);
    if (!is_past_end) {
      clock_.set(address_, block.address_of(index));
    }
  }

  void await_ready() {
    while (!is_ready()) {
      // An error takes two cycles, so that the master can cancel the transfer that follows.
      const bool errs = response_.get() != 0;
      clock_.tick();
      if (errs) {
        clock_.set(transfer_, idle);
      }
    }
  }

  // With one slave, the interconnect is a wire from HREADYOUT to HREADY.
  bool is_ready() {
    clock_.settle();
    if (ready_in_.get() != ready_out_.get()) {
      clock_.set(ready_in_, ready_out_.get());
      clock_.settle();
    }
    return ready_out_.get();
  }

  const Signal transfer_ = find("htrans"), write_ = find("hwrite"), response_ = find("hresp");
  const Signal ready_in_ = find("hready"), ready_out_ = find("hreadyout");
};

// Wishbone B4: standard cycles or, for a slave with STALL, pipelined ones with one request each.
class Wishbone final : public OneAtATime {
 public:
  Wishbone(Clock& clock, const BusWiring& wiring)
      : OneAtATime(clock, wiring, {"adr", "dat_i", "dat_o", false}) {
    clock_.set(find("sel"), all_lanes);
  }

 private:
  bool exchange(Word address, bool writes, Word& word) override {
    offer(address, writes, word);
    clock_.set(write_, writes);
    while (true) {
      clock_.set(cycle_, 1);
      clock_.set(strobe_, 1);
      await_end();
      const bool retries = retry_.get(), is_okay = !error_.get();
      word = read_data_.get();
      clock_.tick();
      clock_.set(cycle_, 0);
      clock_.set(strobe_, 0);
      if (!retries) {
        return is_okay;
      }
      clock_.tick();
    }
  }

  void await_end() {
    for (clock_.settle(); !(acknowledge_.get() || error_.get() || retry_.get()); clock_.settle()) {
      const bool is_taken = is_pipelined_ && !stall_.get();
      clock_.tick();
      if (is_taken) {
        clock_.set(strobe_, 0);
      }
    }
  }

  const bool is_pipelined_ = has("stall");
  const Signal cycle_ = find("cyc"), strobe_ = find("stb"), write_ = find("we");
  const Signal acknowledge_ = find("ack"), error_ = find("err"), retry_ = find("rty");
  const Signal stall_ = find("stall");
};

// A transfer happens at the edge that finds `select` and `ready` high. A read's data is there at
// that edge, or `read_latency` edges later.
class Plain final : public OneAtATime {
 public:
  Plain(Clock& clock, const BusWiring& wiring)
      : OneAtATime(clock, wiring, {"address", "write_data", "read_data", false}),
        read_latency_(wiring.read_latency) {}

 private:
  bool exchange(Word address, bool writes, Word& word) override {
    offer(address, writes, word);
    clock_.set(write_, writes);
    clock_.set(select_, 1);
    clock_.wait([&] { return ready_.get(); });
    const bool is_okay = !error_.get();
    for (uint64_t edge = 0; edge <= (writes ? 0 : read_latency_); ++edge) {
      clock_.settle();
      word = read_data_.get();
      clock_.tick();
      clock_.set(select_, 0);
      clock_.set(write_, 0);
    }
    return is_okay;
  }

  const uint64_t read_latency_;
  const Signal select_ = find("select"), write_ = find("write");
  const Signal ready_ = find("ready", 1), error_ = find("error");
};

}  // namespace

std::unique_ptr<Bus> Bus::open(const std::string& kind, Clock& clock, const BusWiring& wiring) {
  if (kind == "apb") {
    return std::make_unique<Apb>(clock, wiring);
  }
  if (kind == "axi4-lite") {
    return std::make_unique<Axi4Lite>(clock, wiring);
  }
  if (kind == "ahb-lite") {
    return std::make_unique<AhbLite>(clock, wiring);
  }
  if (kind == "wishbone") {
    return std::make_unique<Wishbone>(clock, wiring);
  }
  return std::make_unique<Plain>(clock, wiring);
}

Bus::Bus(Clock& clock, const BusWiring& wiring, const Roles& roles)
    : clock_(clock),
      signals_(wiring.signals),
      address_(find(roles.address)),
      write_data_(find(roles.write_data)),
      read_data_(find(roles.read_data)),
      address_step_(wiring.address_step     ? wiring.address_step
                    : roles.addresses_bytes ? bits() / 8
                                            : 1) {
  if (write_data_.bits() != bits() || bits() < 8 || bits() > 64 || !std::has_single_bit(bits())) {
    throw engine_fault(std::string("the bus's ") + write_data_.name() + " and " +
                       read_data_.name() + " must both have 8, 16, 32 or 64 bits");
  }
}

Signal Bus::find(const char* role, Word usual) {
  if (has(role)) {
    return signals_.at(role);
  }
  return Signal({role, &stand_ins_.emplace_back(usual), sizeof(Word), 64, true});
}

void Bus::transfer(const Block& block) {
  if (block.words.empty()) {
    return;
  }
  const Signal& pin = address_pin(block.writes);
  if (const Word last = block.address_of(block.words.size() - 1); last > pin.mask()) {
    throw engine_fault("the address " + hexadecimal(last) + " does not fit the " +
                       std::to_string(pin.bits()) + " bits of " + pin.name());
  }
  if (const size_t failed = run(block); failed < block.words.size()) {
    throw engine_fault(std::string("the core answered a ") +
                       (block.writes ? "write to " : "read of ") +
                       hexadecimal(block.address_of(failed)) + " with a bus error");
  }
}

Word Bus::poll(Word address, Word mask, Word value) {
  Word word = 0;
  do {
    transfer({.address = address, .step = 0, .writes = false, .words = {&word, 1}});
  } while ((word & mask) != value);
  return word;
}

}  // namespace ringmill::pins
