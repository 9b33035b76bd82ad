// Where a scheme's random bytes come from.
#pragma once

#include "support/bytes.hpp"

namespace ringmill {

class Random {
 public:
  virtual ~Random() = default;

  // One draw. Known answers depend on how draws are cut, so schemes keep to their standard's.
  virtual void draw(MutableBytes out) = 0;
};

// libcrypto's generator for private values.
class SystemRandom final : public Random {
 public:
  void draw(MutableBytes out) override;
};

// The `randomness` of a test request: all of an operation's draws, joined.
class GivenRandom final : public Random {
 public:
  explicit GivenRandom(ByteView randomness) : randomness_(randomness) {}

  void draw(MutableBytes out) override;
  void require_all_drawn() const;

 private:
  ByteView randomness_;
  size_t drawn_ = 0;
};

}  // namespace ringmill
