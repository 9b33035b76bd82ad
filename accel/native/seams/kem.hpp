// The seam between the bindings and the schemes, which are built once for each instruction set.
#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "seams/mlkem.hpp"
#include "seams/ntru.hpp"
#include "seams/ring.hpp"
#include "support/bytes.hpp"
#include "support/phases.hpp"
#include "support/random.hpp"

namespace ringmill {

class Kem;

// The seams that an accelerator's driver fills. A scheme uses software for those left empty.
struct Offload {
  RingMultiplier* multiplier = nullptr;
  mlkem::Algebra* mlkem = nullptr;
  ntru::Coprocessor* ntru = nullptr;
  const Kem* lattice = nullptr;  // all of the KEM inside a hybrid
};

struct KemSizes {
  size_t public_key;
  size_t private_key;
  size_t ciphertext;
  size_t seed = 0;  // of the private key's short form, where there is one
  size_t shared_secret = 32;
};

// The sizes of an operation's draws, in order, and then zeros. A key generation that may have to
// draw again has only zeros.
struct KemDraws {
  std::array<size_t, 3> keygen;
  size_t encaps;
};

// Where a new key pair goes.
struct KeyBuffers {
  MutableBytes public_key;
  MutableBytes private_key;
  MutableBytes seed;
};

// A private key, checked, and with the work done that all of its decapsulations would repeat. Only
// the scheme that made it can read it. Any number of threads may share one, and it wipes itself.
class ParsedKey {
 public:
  virtual ~ParsedKey() = default;
};

struct Encapsulation {
  MutableBytes ciphertext;
  MutableBytes shared_secret;
  ByteView public_key;
};

struct Decapsulation {
  MutableBytes shared_secret;
  ByteView private_key;
  ByteView ciphertext;
  const ParsedKey* parsed = nullptr;  // of private_key, if it is at hand
};

// The items of a group share work, but come out as if they had run one after another.
using KeyGroup = std::span<const KeyBuffers>;
using Encapsulations = std::span<const Encapsulation>;
using Decapsulations = std::span<const Decapsulation>;
// Keys share an inversion, which takes many to pay off. The others need only fill Keccak's lanes.
inline constexpr size_t max_key_group = 32;
inline constexpr size_t max_exchange_group = 8;

// Every string has the length in sizes(), except that a seed may stand in for a private key.
// A key that fails its standard's checks throws invalid_argument, for its whole group.
class Kem {
 public:
  virtual KemSizes sizes() const = 0;
  virtual KemDraws draws() const = 0;
  // The name of the KEM inside a hybrid; empty for any other.
  virtual std::string_view lattice_name() const { return {}; }
  // Each key draws in its turn, as it would alone.
  virtual void keygen(KeyGroup keys, Random& random, Offload offload) const = 0;
  virtual void encaps(Encapsulations group, Random& random, Offload offload) const = 0;
  virtual void decaps(Decapsulations group, Offload offload) const = 0;
  // Only the checks that those two make, for a core that makes none. The private key is no seed.
  virtual void check_encaps(ByteView /*public_key*/) const {}
  virtual void check_decaps(ByteView /*private_key*/, ByteView /*ciphertext*/) const {}
  // Null where decapsulations have nothing to share.
  virtual std::unique_ptr<ParsedKey> parse(ByteView /*private_key*/) const { return nullptr; }
  // In software. It does not check the private key: a damaged one gives a wrong public key.
  virtual void recover_public_key(MutableBytes public_key, ByteView private_key) const = 0;

 protected:
  ~Kem() = default;
};

// One instruction set's build of every scheme.
class Schemes {
 public:
  // By its exact name; null if there is none.
  virtual const Kem* find_kem(std::string_view name) const = 0;
  // The software side of the ring seam, for n up to 4,096.
  virtual RingMultiplier& multiplier() const = 0;
  virtual const mlkem::Passes& mlkem_passes() const = 0;
  // Where this library's phase marks report; null for nowhere.
  virtual void set_phase_switch(PhaseSwitch function) const = 0;

 protected:
  ~Schemes() = default;
};

}  // namespace ringmill

// The only symbol that a schemes library exports.
extern "C" [[gnu::visibility("default")]] const ringmill::Schemes* ringmill_schemes();
