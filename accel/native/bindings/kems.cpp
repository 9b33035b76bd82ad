// Key generation, encapsulation and decapsulation, in software or over a core's driver.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>

#include <unordered_map>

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

KeyBuffers key_buffers(std::span<const MutableBytes> out) { return {out[0], out[1], out[2]}; }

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
    const auto lengths = [&](size_t) {
      return std::vector{sizes.public_key, sizes.private_key, sizes.seed};
    };
    // A core's cycles must not depend on the batch, nor one key on another's chosen randomness.
    if (run.design ||
        std::ranges::any_of(items, [](Randomness given) { return given.has_value(); })) {
      return run_batch(run, items.size(), lengths, [&](size_t index, auto out, sim::Port* core) {
        const KeyBuffers key = key_buffers(out);
        on(core, [&](const Kem& scheme, Offload offload) {
          with_random(run, items[index], draw,
                      [&](Random& random) { scheme.keygen({&key, 1}, random, offload); });
        });
      });
    }
    return run_in_groups(run, items.size(), max_key_group, lengths, [&](auto out) {
      std::vector<KeyBuffers> keys(out.size());
      std::ranges::transform(out, keys.begin(), key_buffers);
      with_random(run, {}, draw, [&](Random& random) { kem->keygen(keys, random, {}); });
    });
  }

  Rows encaps(Run& run, const std::vector<std::tuple<ByteView, Randomness>>& items,
              DrawFunction draw) const {
    return run_batch(
        run, items.size(),
        [&](size_t) { return std::vector{sizes.ciphertext, sizes.shared_secret}; },
        [&](size_t index, auto out, sim::Port* core) {
          const ByteView public_key = std::get<0>(items[index]);
          require_length(public_key.size() == sizes.public_key, "public_key");
          on(core, [&](const Kem& scheme, Offload offload) {
            with_random(run, std::get<1>(items[index]), draw, [&](Random& random) {
              scheme.encaps(out[0], out[1], public_key, random, offload);
            });
          });
        });
  }

  Rows decaps(Run& run, const std::vector<std::tuple<ByteView, ByteView>>& items) const {
    // By address, since comparing the keys would branch on secrets.
    std::unordered_map<const uint8_t*, std::unique_ptr<ExpandedKey>> expanded_keys;
    const auto expanded = [&](ByteView private_key) -> const ExpandedKey* {
      if (const auto known = expanded_keys.find(private_key.data()); known != expanded_keys.end()) {
        return known->second.get();
      }
      auto key = kem->expand_key(private_key);
      return key ? (expanded_keys[private_key.data()] = std::move(key)).get() : nullptr;
    };
    return run_batch(
        run, items.size(), [&](size_t) { return std::vector{sizes.shared_secret}; },
        [&](size_t index, auto out, sim::Port* core) {
          const ByteView private_key = std::get<0>(items[index]);
          const ByteView ciphertext = std::get<1>(items[index]);
          require_private_key(private_key);
          require_length(ciphertext.size() == sizes.ciphertext, "ciphertext");
          on(core, [&](const Kem& scheme, Offload offload) {
            const PhaseMark mark(Phase::arithmetic);
            if (const ExpandedKey* key = core ? nullptr : expanded(private_key)) {
              return key->decaps(out[0], ciphertext);
            }
            scheme.decaps(out[0], private_key, ciphertext, offload);
          });
        });
  }

  // It is a batch of one, so that the stack is wiped as after any other work on a private key.
  nb::bytes recover_public_key(ByteView private_key) const {
    require_private_key(private_key);
    const Cancellation never;
    Run run{&never, nullptr, nullptr};
    const Rows rows = run_batch(
        run, 1, [&](size_t) { return std::vector{sizes.public_key}; },
        [&](size_t, auto out, sim::Port*) { kem->recover_public_key(out[0], private_key); });
    return nb::cast<nb::bytes>(rows[0][0]);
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
  nb::class_<BoundKem>(module, "Kem")
      .def(nb::init<const std::string&, std::string_view>(), "library"_a, "name"_a)
      .def_prop_ro("draws", &BoundKem::draws)
      .def("keygen", &BoundKem::keygen, "run"_a, "items"_a, "draw"_a.none())
      .def("encaps", &BoundKem::encaps, "run"_a, "items"_a, "draw"_a.none())
      .def("decaps", &BoundKem::decaps, "run"_a, "items"_a)
      .def("recover_public_key", &BoundKem::recover_public_key, "private_key"_a);
}

}  // namespace ringmill::bindings
