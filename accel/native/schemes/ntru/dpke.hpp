// NTRU's deterministic encryption, with its sampling. Products are modulo x^n - 1, and Phi is
// that polynomial divided by x - 1.
#pragma once

#include <functional>

#include "kernels/batch_inversion.hpp"
#include "kernels/inversion.hpp"
#include "schemes/ntru/sampling.hpp"
#include "schemes/products.hpp"

namespace ringmill::ntru {

template <Parameters set>
class Dpke {
  static constexpr size_t n = set.n;
  static constexpr uint32_t q = set.q();
  using Polynomial = kernels::Polynomial<n>;
  using Sample = Sampling<set>;
  using I16 = simd::I16;

 public:
  // Ternary polynomials have coefficients -1, 0 and 1. The others are in 0..q-1.
  struct PrivateKey {
    Polynomial f;
    Polynomial f_inverse;  // mod (3, Phi)
    Polynomial h_inverse;  // mod (q, Phi)
  };

  struct KeyPair {
    Polynomial h;
    PrivateKey private_key;
  };

  struct Plaintext {
    Polynomial r;
    Polynomial m;
  };

  struct Encryption {
    Polynomial c;
    Plaintext plaintext;
  };

  struct Decryption {
    Plaintext plaintext;  // ternary, even where it is not valid
    Mask valid;
  };

  explicit Dpke(Offload offload) : multiply_(offload) {}

  // A pair for each sample. h = 3g / f, and one inverse serves both quotients: y = 1 / (3 f g),
  // h = 9 y g^2, 1/h = y f^2. Only an f or g of zero has none, and no random source gives that.
  std::vector<KeyPair> key_pairs(ByteView samples) const {
    const size_t count = samples.size() / set.sample_size();
    std::vector<Polynomial> f(count), g(count), three_fg(count);
    for (size_t i = 0; i < count; ++i) {
      ByteView random = take(samples, set.sample_size());
      const ByteView first = take(random, n - 1);
      f[i] = set.hrss ? Sample::correlated(first) : Sample::independent(first);
      g[i] = set.hrss ? times_x_minus_1(Sample::correlated(random)) : Sample::fixed_weight(random);
      three_fg[i] = multiply_(q, scaled(g[i], 3), f[i]);
    }
    const std::vector<Polynomial> y =
        kernels::invert_all(std::move(three_fg), std::bind_front(&Dpke::multiply_wide, this),
                            std::bind_front(&Dpke::invert_mod_q, this));
    const std::vector<Polynomial> f_inverse = kernels::invert_all(
        f, std::bind_front(&Dpke::multiply_mod_3, this),
        [](const Polynomial& a) { return kernels::invert_small<kernels::Trits>(a, phi()).value; });

    constexpr uint32_t g_bound = set.hrss ? 2 : 1;
    std::vector<KeyPair> pairs(count);
    for (size_t i = 0; i < count; ++i) {
      pairs[i].h = multiply_(q, multiply_(q, scaled(y[i], 9), g[i], g_bound), g[i], g_bound);
      pairs[i].private_key = {f[i], f_inverse[i],
                              mod_phi(multiply_(q, multiply_(q, y[i], f[i]), f[i]), set.q_bits)};
    }
    return pairs;
  }

  // Of the inverses that are equal mod Phi, h is the one whose coefficients add up to 0 mod q.
  Polynomial public_key(const Polynomial& h_inverse) const {
    const Polynomial h = invert_mod_q(h_inverse);
    const I16 excess = simd::broadcast(static_cast<int16_t>(sum(h) * n_inverse()));
    return each([&](I16 c) { return simd::low_bits(c - excess, set.q_bits); }, h);
  }

  Encryption encrypt(const Polynomial& h, ByteView random) const {
    const Polynomial r = Sample::independent(take(random, n - 1));
    const Polynomial m = set.hrss ? Sample::independent(random) : Sample::fixed_weight(random);
    const auto add = [](I16 a, I16 b) { return simd::low_bits(a + b, set.q_bits); };
    return {each(add, multiply_(q, h, r), lift(m)), {r, m}};
  }

  Decryption decrypt(const PrivateKey& key, const Polynomial& c) const {
    const Polynomial cf = centred(multiply_(q, c, key.f), set.q_bits);
    const Polynomial m = multiply_mod_3(cf, key.f_inverse);

    const auto subtract = [](I16 a, I16 b) { return simd::low_bits(a - b, set.q_bits); };
    const Polynomial rh = each(subtract, c, lift(m));
    const Polynomial r = centred(mod_phi(multiply_wide(rh, key.h_inverse), set.q_bits), set.q_bits);

    const Polynomial ternary_r = each(simd::centre_mod_3, r);
    uint32_t faults = weight(each([](I16 a, I16 b) { return a - b; }, r, ternary_r));
    if constexpr (!set.hrss) {
      faults |= static_cast<uint32_t>(sum(m) | (weight(m) ^ set.weight()));
    }
    return {{ternary_r, m}, is_zero(faults)};
  }

 private:
  // Mod q.
  static consteval int n_inverse() {
    int inverse = 1;
    while (inverse * n % q != 1) {
      ++inverse;
    }
    return inverse;
  }

  static Polynomial phi() {
    Polynomial ones;
    std::ranges::fill(ones.coefficients(), 1);
    return ones;
  }

  // Both operands and the result are in 0..q-1.
  Polynomial multiply_wide(const Polynomial& a, const Polynomial& b) const {
    return multiply_(q, a, centred(b, set.q_bits), q / 2);
  }

  // The ternary product mod (3, Phi).
  Polynomial multiply_mod_3(const Polynomial& a, const Polynomial& ternary) const {
    const Polynomial product = multiply_(3, each(simd::canonical_mod_3, a), ternary);
    const I16 last = simd::broadcast(product[n - 1]);
    return each([&](I16 c) { return simd::centre_mod_3(c - last); }, product);
  }

  // Also mod 2^bits.
  static Polynomial mod_phi(const Polynomial& a, unsigned bits) {
    const I16 last = simd::broadcast(a[n - 1]);
    return each([&](I16 c) { return simd::low_bits(c - last, bits); }, a);
  }

  static Polynomial centred(const Polynomial& a, unsigned bits) {
    return each([&](I16 c) { return simd::sign_extend(c, bits); }, a);
  }

  static Polynomial scaled(const Polynomial& a, int16_t factor) {
    const I16 factors = simd::broadcast(factor);
    return each([&](I16 c) { return simd::low_bits(simd::multiply_low(c, factors), set.q_bits); },
                a);
  }

  // For a polynomial whose last coefficient is zero.
  static Polynomial times_x_minus_1(const Polynomial& a) {
    Polynomial shifted;
    std::ranges::copy(a.coefficients().first(n - 1), &shifted[1]);
    return each([](I16 high, I16 low) { return high - low; }, shifted, a);
  }

  // HRSS hides m as a multiple of x - 1: that of the ternary m / (x - 1) mod (3, Phi).
  static Polynomial lift(const Polynomial& m) {
    if constexpr (!set.hrss) {
      return m;
    }
    // Adding this multiple of Phi makes m divisible, and the quotient is a running sum.
    const int16_t excess = simd::centre_mod_3(simd::broadcast(sum(m) * -int{n % 3}))[0];
    Polynomial quotient;
    int running = 0;
    for (size_t i = 0; i < n; ++i) {
      running -= m[i] + excess;
      quotient[i] = static_cast<int16_t>(running);
    }
    return times_x_minus_1(each(simd::centre_mod_3, quotient));
  }

  // Mod (q, Phi). Each of Newton's steps up to doubles the bits that are right, and its two
  // products are only as wide as they need be, which makes them cheaper on every engine.
  Polynomial invert_mod_q(const Polynomial& a) const {
    Polynomial y = kernels::invert_small<kernels::Bits>(mod_phi(a, 1), phi()).value;
    unsigned known = 1;
    for (const unsigned share : {8, 4, 2, 1}) {
      const unsigned wanted = ceil_div(set.q_bits, share);
      const unsigned gained = wanted - known;
      y = centred(y, known);
      // a y is 1 + 2^known * error, and the shift drops the 1.
      const Polynomial near_one =
          mod_phi(multiply_(1 << wanted, mod_phi(a, wanted), y, 1 << (known - 1)), wanted);
      const Polynomial error = each([&](I16 c) { return c >> known; }, near_one);
      const Polynomial step = multiply_(1 << gained, error, centred(y, gained), 1 << (gained - 1));
      y = each([&](I16 old, I16 high) { return simd::low_bits(old - (high << known), wanted); }, y,
               step);
      known = wanted;
    }
    return y;
  }

  Products<Ring::Shape::cyclic, n> multiply_;
};

}  // namespace ringmill::ntru
