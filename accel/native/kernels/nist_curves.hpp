// Diffie-Hellman on P-256 and P-384, for the hybrids. It is not libcrypto's, whose big numbers
// branch on their length, so that tests/constant_time can check it.
#pragma once

#include "support/bytes.hpp"
#include "support/secret.hpp"

namespace ringmill::kernels {

// A secret scalar. Points are uncompressed: the byte 4, x and y.
template <size_t bits>
class NistCurve {
 public:
  static constexpr size_t secret_size = bits / 8;
  static constexpr size_t point_size = 1 + 2 * secret_size;
  // Enough candidates that one is in range, but with a chance of 2^-128.
  static constexpr size_t seed_size = (bits == 256 ? 4 : 1) * secret_size;

  // The scalar is the seed's first piece that is neither zero nor at least the group's order.
  explicit NistCurve(ByteView seed);

  static bool is_point(ByteView bytes);

  Bytes<point_size> public_point() const;
  // Gives the product's x. The point must have passed is_point.
  void multiply(MutableBytes out, ByteView point) const;

 private:
  Secret<Bytes<secret_size>> scalar_;
};

using P256 = NistCurve<256>;
using P384 = NistCurve<384>;

}  // namespace ringmill::kernels
