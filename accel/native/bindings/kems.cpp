// Key generation, encapsulation and decapsulation, in software or over a core's driver.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>

#include "bindings/batch.hpp"
#include "drivers/offload.hpp"
#include "seams/kem.hpp"
#include "support/shared_library.hpp"

namespace ringmill::bindings {
namespace {

using namespace nb::literals;
using Randomness = std::optional<ByteView>;
using DrawFunction = std::optional<nb::typed<nb::callable, nb::bytes(size_t)>>;

// The caller's random source, a Python function.
class CallerRandom final : public Random {
 public:
  explicit CallerRandom(nb::handle function) : function_(function) {}

  void draw(MutableBytes out) override {
    const nb::gil_scoped_acquire locked;
    const nb::object drawn = function_(out.size());
    GivenRandom given(nb::cast<ByteView>(drawn));
    given.draw(out);
    given.require_all_drawn();
  }

 private:
  nb::handle function_;
};

// An item's own randomness comes before the call's source, and that before the system's.
template <class Operation>
void with_random(const Run& run, Randomness randomness, const DrawFunction& draw,
                 Operation operation) {
  const auto operate = [&](Random& source) {
    const PhaseMark mark(Phase::arithmetic);
    Draws draws(source, run);
    operation(draws);
  };
  if (randomness) {
    GivenRandom random(*randomness);
    operate(random);
    random.require_all_drawn();
  } else if (draw) {
    CallerRandom random(*draw);
    operate(random);
  } else {
    SystemRandom random;
    operate(random);
  }
}

// Python has already explained wrong lengths; this check keeps memory safe regardless.
void require_length(bool correct, const char* field) {
  if (!correct) {
    throw invalid_argument(field, std::string(field) + " has the wrong length");
  }
}

// A core's cycles must not depend on the batch, nor one item on another's chosen randomness.
size_t group_size(const Run& run, size_t most, bool has_chosen_randomness) {
  return run.design || has_chosen_randomness ? 1 : most;
}

// Python's handle on a parsed key.
struct BoundKey {
  const Kem* maker;
  std::shared_ptr<const ParsedKey> parsed;
};

struct BoundKem {
  BoundKem(const std::string& library, std::string_view name)
      : name(name),
        schemes(load_function<const Schemes*()>(library, "ringmill_schemes")()),
        kem(schemes->find_kem(name)) {
    if (!kem) {
      throw engine_fault(library + " has no scheme named " + std::string(name));
    }
    sizes = kem->sizes();
  }

  // Calls `operation` with the scheme that is to run, and the seams that the core fills for it.
  template <class Operation>
  void on(sim::Port* core, Operation operation) const {
    if (const auto whole = drivers::open_whole_kem(core, name, *schemes)) {
      return operation(*whole, Offload{});
    }
    const std::string_view inner = core ? kem->lattice_name() : "";
    if (const auto lattice =
            inner.empty() ? nullptr : drivers::open_whole_kem(core, inner, *schemes)) {
      return operation(*kem, Offload{.lattice = lattice.get()});
    }
    operation(*kem, drivers::Driver(core, *schemes).offload());
  }

  Rows keygen(Run& run, const std::vector<Randomness>& items, DrawFunction draw) const {
    const bool is_chosen = std::ranges::any_of(items, [](auto given) { return given.has_value(); });
    return run_in_groups(
        run, items.size(), group_size(run, max_key_group, is_chosen),
        [&](size_t) { return std::vector{sizes.public_key, sizes.private_key, sizes.seed}; },
        [&](size_t first, GroupOutputs outputs, sim::Port* core) {
          std::vector<KeyBuffers> keys;
          for (const auto out : outputs) {
            keys.push_back({out[0], out[1], out[2]});
          }
          on(core, [&](const Kem& scheme, Offload offload) {
            with_random(run, items[first], draw,
                        [&](Random& random) { scheme.keygen(keys, random, offload); });
          });
        });
  }

  Rows encaps(Run& run, const std::vector<std::pair<ByteView, Randomness>>& items,
              DrawFunction draw) const {
    // A group joins its items' draws into one, which a caller's source would notice.
    const bool is_chosen =
        draw || std::ranges::any_of(items, [](auto item) { return item.second.has_value(); });
    return run_in_groups(
        run, items.size(), group_size(run, max_exchange_group, is_chosen),
        [&](size_t) { return std::vector{sizes.ciphertext, sizes.shared_secret}; },
        [&](size_t first, GroupOutputs outputs, sim::Port* core) {
          std::vector<Encapsulation> group;
          for (const auto out : outputs) {
            const ByteView public_key = items[first + group.size()].first;
            require_length(public_key.size() == sizes.public_key, "public_key");
            group.push_back({out[0], out[1], public_key});
          }
          on(core, [&](const Kem& scheme, Offload offload) {
            with_random(run, items[first].second, draw,
                        [&](Random& random) { scheme.encaps(group, random, offload); });
          });
        });
  }

  Rows decaps(
      Run& run,
      const std::vector<std::tuple<ByteView, ByteView, std::optional<BoundKey>>>& items) const {
    return run_in_groups(
        run, items.size(), group_size(run, max_exchange_group, false),
        [&](size_t) { return std::vector{sizes.shared_secret}; },
        [&](size_t first, GroupOutputs outputs, sim::Port* core) {
          std::vector<Decapsulation> group;
          for (const auto out : outputs) {
            const auto& [private_key, ciphertext, key] = items[first + group.size()];
            require_private_key(private_key);
            require_length(ciphertext.size() == sizes.ciphertext, "ciphertext");
            // A core does, and is charged for, the whole operation.
            const bool is_usable = key && key->maker == kem && !core;
            group.push_back(
                {out[0], private_key, ciphertext, is_usable ? key->parsed.get() : nullptr});
          }
          on(core, [&](const Kem& scheme, Offload offload) {
            const PhaseMark mark(Phase::arithmetic);
            scheme.decaps(group, offload);
          });
        });
  }

  BoundKey parse(ByteView private_key) const {
    require_private_key(private_key);
    const nb::gil_scoped_release unlocked;
    const StackWiper on_every_exit{.simulates = false};
    return {kem, kem->parse(private_key)};
  }

  nb::bytes recover_public_key(ByteView private_key) const {
    require_private_key(private_key);
    std::vector<uint8_t> public_key(sizes.public_key);
    const StackWiper on_every_exit{.simulates = false};
    kem->recover_public_key(public_key, private_key);
    return nb::bytes(public_key.data(), public_key.size());
  }

  // The sizes of a key generation's draws, and of an encapsulation's.
  std::pair<std::vector<size_t>, size_t> draws() const {
    const auto [keygen, encaps] = kem->draws();
    return {{keygen.begin(), std::ranges::find(keygen, 0)}, encaps};
  }

  void require_private_key(ByteView key) const {
    const bool is_seed = sizes.seed != 0 && key.size() == sizes.seed;
    require_length(is_seed || key.size() == sizes.private_key, "private_key");
  }

  std::string name;
  const Schemes* schemes;
  const Kem* kem;
  KemSizes sizes{};
};

}  // namespace

void bind_kems(nb::module_& module) {
  nb::class_<BoundKey>(module, "ParsedKey");
  nb::class_<BoundKem>(module, "Kem")
      .def(nb::init<const std::string&, std::string_view>(), "library"_a, "name"_a)
      .def_prop_ro("draws", &BoundKem::draws)
      .def("keygen", &BoundKem::keygen, "run"_a, "items"_a, "draw"_a.none())
      .def("encaps", &BoundKem::encaps, "run"_a, "items"_a, "draw"_a.none())
      .def("decaps", &BoundKem::decaps, "run"_a, "items"_a)
      .def("parse", &BoundKem::parse, "private_key"_a)
      .def("recover_public_key", &BoundKem::recover_public_key, "private_key"_a);
}

}  // namespace ringmill::bindings
