// Saber, round 3: rounding in place of noise, modulo powers of two.
#include "kernels/sampling.hpp"
#include "schemes/catalogue.hpp"
#include "schemes/products.hpp"
#include "schemes/round3_kem.hpp"

namespace ringmill {
namespace {

using kernels::each;
using kernels::Packing;
using simd::I16;

constexpr size_t n = 256;
constexpr unsigned q_bits = 13;
constexpr unsigned p_bits = 10;
// p divides q, so the products that are wanted mod p are taken here too.
constexpr Ring ring{Ring::Shape::negacyclic, n, 1 << q_bits};
constexpr int16_t half_step = 1 << (q_bits - p_bits - 1);

template <size_t count>
using Polynomials = kernels::Polynomial<count * n>;

using Uniform = Packing<q_bits, Phase::sampling>;

constexpr size_t packed_size(size_t bits) { return n * bits / 8; }

// From mod q to mod p. Packing drops the bits above.
constexpr auto round_down = [](I16 a) { return (a + half_step) >> (q_bits - p_bits); };

// l polynomials in a vector, secrets of magnitude up to eta, and t_bits for each message bit.
template <size_t l, unsigned eta, unsigned t_bits>
class SaberPke {
  static constexpr size_t rounded_size = l * packed_size(p_bits);

 public:
  static constexpr size_t decryption_key_size = l * packed_size(q_bits);
  static constexpr size_t public_key_size = rounded_size + 32;
  static constexpr size_t ciphertext_size = rounded_size + packed_size(t_bits);
  static constexpr size_t seeds_size = 64;

  template <class String>
  struct Stream {
    void request(keccak::Jobs& jobs, ByteView seed) { jobs.add(keccak::shake128, bytes, seed); }

    String bytes;
  };
  using MatrixStream = Stream<Bytes<l * l * packed_size(q_bits)>>;
  using NoiseStream = Stream<Secret<Bytes<l * packed_size(2 * eta)>>>;

  // A public key, expanded: the rows of A, and then b as one more row.
  class EncryptionKey {
   public:
    EncryptionKey(ByteView public_key, const MatrixStream& matrix) {
      Uniform::unpack(rows_, matrix.bytes);
      Packing<p_bits>::unpack(std::span(rows_).last(l * n), public_key.first(rounded_size));
    }

    std::span<const int16_t> rows() const { return rows_; }

   private:
    std::array<int16_t, (l + 1) * l * n> rows_;
  };

  // A key pair in the making. The jobs run after each request.
  class KeyDraft {
   public:
    void request_seeds(keccak::Jobs& jobs, ByteView seeds, ByteView domain) {
      noise_.request(jobs, seeds.last(32));
      jobs.add(keccak::shake128, matrix_seed_, seeds.first(32), domain);
    }

    void request_streams(keccak::Jobs& jobs) { matrix_.request(jobs, matrix_seed_); }

    void finish(MutableBytes public_key, MutableBytes decryption_key, Offload offload) const {
      std::array<int16_t, l * l * n> transposed;
      ByteView entries = matrix_.bytes;
      for (size_t i = 0; i < l * l; ++i) {
        Uniform::unpack(std::span(transposed).subspan((i % l * l + i / l) * n, n),
                        take(entries, packed_size(q_bits)));
      }
      const Polynomials<l> s = sample_secret(noise_.bytes);
      Polynomials<l> b;
      multiply(offload, ring, transposed, {s.coefficients(), eta}, b.coefficients());
      Packing<p_bits>::pack(take(public_key, rounded_size), b.coefficients(), round_down);
      join(public_key, matrix_seed_);
      Packing<q_bits>::pack(decryption_key, s.coefficients());
    }

   private:
    Bytes<32> matrix_seed_;
    MatrixStream matrix_;
    NoiseStream noise_;
  };

  static void encrypt(MutableBytes ciphertext, const EncryptionKey& key, ByteView message,
                      const NoiseStream& noise, Offload offload) {
    const Polynomials<l> s = sample_secret(noise.bytes);
    Polynomials<l + 1> u_and_v;
    multiply(offload, ring, key.rows(), {s.coefficients(), eta}, u_and_v.coefficients());
    Packing<p_bits>::pack(take(ciphertext, rounded_size), u_and_v.coefficients(), round_down);

    Polynomials<1> v;
    Polynomials<1> m;
    std::ranges::copy(u_and_v.coefficients().last(n), v.coefficients().begin());
    Packing<1>::unpack(m.coefficients(), message);
    const auto hide = [](I16 mask, I16 bit) {
      return (mask + half_step - (bit << (p_bits - 1))) >> (p_bits - t_bits);
    };
    Packing<t_bits>::pack(ciphertext, each(hide, v, m).coefficients());
  }

  static void decrypt(MutableBytes message, ByteView decryption_key, ByteView ciphertext,
                      Offload offload) {
    Polynomials<l> s;
    Polynomials<l> u;
    Polynomials<1> c;
    Packing<q_bits>::unpack(s.coefficients(), decryption_key,
                            [](I16 a) { return simd::sign_extend(a, q_bits); });
    Packing<p_bits>::unpack(u.coefficients(), take(ciphertext, rounded_size));
    Packing<t_bits>::unpack(c.coefficients(), ciphertext);

    Polynomials<1> v;
    multiply(offload, ring, u.coefficients(), stored_secret(s.coefficients(), eta, ring.q),
             v.coefficients());
    const auto reveal = [](I16 mask, I16 hidden) {
      constexpr int16_t offset = (1 << (p_bits - 2)) - (1 << (p_bits - t_bits - 1)) + half_step;
      return (mask + offset - (hidden << (p_bits - t_bits))) >> (p_bits - 1);
    };
    Packing<1>::pack(message, each(reveal, v, c).coefficients());
  }

 private:
  static Polynomials<l> sample_secret(ByteView stream) {
    Polynomials<l> s;
    kernels::sample_binomial<eta>(s.coefficients(), stream);
    return s;
  }
};

template <size_t l, unsigned eta, unsigned t_bits>
using Saber = Round3Kem<SaberPke<l, eta, t_bits>, keccak::sha3_256>;

}  // namespace

Family saber_family() {
  static constexpr NamedKem family[] = {
      {"LightSaber", &instance<Saber<2, 5, 3>>},
      {"Saber", &instance<Saber<3, 4, 4>>},
      {"FireSaber", &instance<Saber<4, 3, 6>>},
  };
  return family;
}

}  // namespace ringmill
