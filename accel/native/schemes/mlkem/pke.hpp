// K-PKE, the encryption scheme inside ML-KEM (FIPS 203, section 5).
#pragma once

#include "hash/keccak.hpp"
#include "kernels/mlkem/coding.hpp"
#include "schemes/mlkem/algebra.hpp"
#include "support/constant_time.hpp"
#include "support/secret.hpp"

namespace ringmill::mlkem {

struct Parameters {
  size_t k;
  unsigned eta1;
  unsigned du;
  unsigned dv;
};

inline constexpr Parameters set512{.k = 2, .eta1 = 3, .du = 10, .dv = 4};
inline constexpr Parameters set768{.k = 3, .eta1 = 2, .du = 10, .dv = 4};
inline constexpr Parameters set1024{.k = 4, .eta1 = 2, .du = 11, .dv = 5};

// The random bytes of noise polynomials with consecutive counters.
template <unsigned eta, size_t count>
class Noise {
 public:
  void request(keccak::Jobs& jobs, ByteView seed, size_t first_counter) {
    for (size_t i = 0; i < count; ++i) {
      jobs.add(keccak::shake256, random_[i], seed, keccak::byte(first_counter + i));
    }
  }

  void sample(std::array<Polynomial, count>& polynomials) const {
    for (size_t i = 0; i < count; ++i) {
      kernels::sample_binomial<eta>(polynomials[i], random_[i]);
    }
  }

 private:
  Secret<std::array<Bytes<packed_size(2 * eta)>, count>> random_;
};

template <Parameters set>
class Pke {
  static constexpr size_t k = set.k;
  static constexpr unsigned eta2 = 2;

 public:
  static constexpr size_t decryption_key_size = k * packed_size(12);
  static constexpr size_t public_key_size = decryption_key_size + 32;
  static constexpr size_t ciphertext_size = k * packed_size(set.du) + packed_size(set.dv);
  static constexpr size_t seeds_size = 32;

  // The random bytes of A.
  class MatrixStream {
   public:
    void request(keccak::Jobs& jobs, ByteView rho) {
      rho_ = rho;
      for (size_t i = 0; i < k * k; ++i) {
        jobs.add(keccak::shake128, streams_[i], rho, position(i / k, i % k));
      }
    }

    void sample(NttPolynomial& entry, size_t row, size_t column) const {
      sample_uniform(entry, streams_[row * k + column], rho_, position(row, column));
    }

   private:
    static ByteView position(size_t row, size_t column) {
      static constexpr auto all = [] {
        std::array<Bytes<2>, k * k> table;
        for (uint8_t i = 0; i < k * k; ++i) {
          table[i] = {static_cast<uint8_t>(i % k), static_cast<uint8_t>(i / k)};
        }
        return table;
      }();
      return all[row * k + column];
    }

    ByteView rho_;
    std::array<UniformBytes, k * k> streams_;
  };

  struct NoiseStream {
    void request(keccak::Jobs& jobs, ByteView coins) {
      y.request(jobs, coins, 0);
      errors.request(jobs, coins, k);
    }

    Noise<set.eta1, k> y;
    Noise<eta2, k + 1> errors;
  };

  // A public key, expanded: the rows of A transposed, and then t as one more row.
  class EncryptionKey {
   public:
    EncryptionKey(ByteView public_key, const MatrixStream& matrix) {
      for (size_t i = 0; i < k * k; ++i) {
        matrix.sample(rows_[i], i % k, i / k);
      }
      for (size_t i = 0; i < k; ++i) {
        decode(rows_[k * k + i], take(public_key, packed_size(12)));
      }
    }

    std::span<const NttPolynomial> rows() const { return rows_; }

   private:
    std::array<NttPolynomial, (k + 1) * k> rows_;
  };

  static bool is_canonical(ByteView public_key) {
    std::array<NttPolynomial, k> t_hat;
    for (NttPolynomial& f : t_hat) {
      decode(f, take(public_key, packed_size(12)));
    }
    return std::ranges::all_of(t_hat, is_reduced);
  }

  // A key pair in the making. The jobs run after each request.
  class KeyDraft {
   public:
    void request_seeds(keccak::Jobs& jobs, ByteView seed, ByteView domain) {
      jobs.add(keccak::sha3_512, seeds_, seed, domain);
    }

    void request_streams(keccak::Jobs& jobs) {
      matrix_.request(jobs, rho());
      noise_.request(jobs, ByteView(seeds_).last(32), 0);
    }

    void finish(MutableBytes public_key, MutableBytes decryption_key, Offload offload) const {
      std::array<NttPolynomial, k * k> matrix;
      for (size_t i = 0; i < k * k; ++i) {
        matrix_.sample(matrix[i], i / k, i % k);
      }
      Secret<std::array<Polynomial, 2 * k>> sampled;
      noise_.sample(sampled);
      const std::span<const Polynomial> s_and_e(sampled.data(), 2 * k);

      Secret<std::array<NttPolynomial, k>> s_hat;
      Secret<std::array<NttPolynomial, k>> t_hat;  // public only once it is reduced
      ChosenAlgebra(offload)->key_pair(s_hat, t_hat, matrix, s_and_e.first(k), s_and_e.last(k));
      for (size_t i = 0; i < k; ++i) {
        encode(take(public_key, packed_size(12)), t_hat[i]);
        encode(take(decryption_key, packed_size(12)), s_hat[i]);
      }
      join(public_key, rho());
    }

   private:
    // It ends the public key.
    ByteView rho() const { return declassify(ByteView(seeds_).first(32)); }

    Secret<Bytes<64>> seeds_;  // rho and sigma
    MatrixStream matrix_;
    Noise<set.eta1, 2 * k> noise_;
  };

  static void encrypt(MutableBytes ciphertext, const EncryptionKey& key, ByteView message,
                      const NoiseStream& noise, Offload offload) {
    Secret<std::array<Polynomial, k>> y;
    Secret<std::array<Polynomial, k + 1>> e;
    noise.y.sample(y);
    noise.errors.sample(e);

    Secret<std::array<Polynomial, k + 1>> u_and_v;
    ChosenAlgebra(offload)->mask(u_and_v, key.rows(), y);
    for (size_t i = 0; i < k; ++i) {
      add(u_and_v[i], e[i]);
      compress_and_encode<set.du>(take(ciphertext, packed_size(set.du)), u_and_v[i]);
    }

    Secret<Polynomial> mu;
    decode_and_decompress<1>(mu, message);
    add<Polynomial>(mu, e[k]);
    add<Polynomial>(u_and_v[k], mu);
    compress_and_encode<set.dv>(ciphertext, u_and_v[k]);
  }

  static void decrypt(MutableBytes message, ByteView decryption_key, ByteView ciphertext,
                      Offload offload) {
    Secret<std::array<NttPolynomial, k>> s_hat;
    std::array<Polynomial, k> u;
    for (size_t i = 0; i < k; ++i) {
      decode(s_hat[i], take(decryption_key, packed_size(12)));
      decode_and_decompress<set.du>(u[i], take(ciphertext, packed_size(set.du)));
    }
    Polynomial v;
    decode_and_decompress<set.dv>(v, ciphertext);

    Secret<Polynomial> w;
    ChosenAlgebra(offload)->unmask(w, s_hat, u);
    for (size_t i = 0; i < n; ++i) {
      w[i] = static_cast<int16_t>(v[i] - w[i]);
    }
    compress_and_encode<1>(message, w);
  }
};

}  // namespace ringmill::mlkem
