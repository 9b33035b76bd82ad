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

// Noise polynomials with consecutive counters. Their hashes join a list of jobs, and sample() is
// called once that has run.
template <unsigned eta, size_t count>
class Noise {
 public:
  Noise(keccak::Jobs& jobs, ByteView seed, size_t first_counter) {
    for (size_t i = 0; i < count; ++i) {
      jobs.add(keccak::shake256, random_[i], seed, keccak::byte(first_counter + i));
    }
  }

  std::span<const Polynomial, count> sample() {
    for (size_t i = 0; i < count; ++i) {
      kernels::sample_binomial<eta>(polynomials_[i], random_[i]);
    }
    return std::span<const Polynomial, count>(polynomials_.data(), count);
  }

 private:
  Secret<std::array<Bytes<packed_size(2 * eta)>, count>> random_;
  Secret<std::array<Polynomial, count>> polynomials_;
};

template <Parameters set>
class Pke {
  static constexpr size_t k = set.k;
  static constexpr unsigned eta2 = 2;

 public:
  static constexpr size_t decryption_key_size = k * packed_size(12);
  static constexpr size_t public_key_size = decryption_key_size + 32;
  static constexpr size_t ciphertext_size = k * packed_size(set.du) + packed_size(set.dv);

  // A public key, expanded: the rows of A transposed, and then t as one more row.
  class EncryptionKey {
   public:
    // Also runs the caller's jobs, which share lanes with the matrix's.
    EncryptionKey(ByteView public_key, keccak::Jobs& jobs) {
      for (size_t i = 0; i < k; ++i) {
        decode(rows_[k * k + i], take(public_key, packed_size(12)));
      }
      expand_matrix(std::span(rows_).first(k * k), public_key, true, jobs);
    }

    bool is_canonical() const { return std::ranges::all_of(std::span(rows_).last(k), is_reduced); }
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

  // `domain` is hashed with the seed.
  static void key_pair(MutableBytes public_key, MutableBytes decryption_key, ByteView seed,
                       ByteView domain, Offload offload) {
    Secret<Bytes<64>> seeds;
    keccak::hash(keccak::sha3_512, seeds, seed, domain);
    const ByteView rho = declassify(ByteView(seeds).first(32));  // it ends the public key
    const ByteView sigma = ByteView(seeds).last(32);

    keccak::Jobs jobs;
    Noise<set.eta1, 2 * k> noise(jobs, sigma, 0);
    std::array<NttPolynomial, k * k> matrix;
    expand_matrix(matrix, rho, false, jobs);
    const auto s_and_e = noise.sample();

    Secret<std::array<NttPolynomial, k>> s_hat;
    Secret<std::array<NttPolynomial, k>> t_hat;  // public only once it is reduced
    ChosenAlgebra(offload)->key_pair(s_hat, t_hat, matrix, s_and_e.first(k), s_and_e.last(k));
    for (size_t i = 0; i < k; ++i) {
      encode(take(public_key, packed_size(12)), t_hat[i]);
      encode(take(decryption_key, packed_size(12)), s_hat[i]);
    }
    join(public_key, rho);
  }

  static void encrypt(MutableBytes ciphertext, const EncryptionKey& key, ByteView message,
                      ByteView coins, Offload offload) {
    keccak::Jobs jobs;
    Noise<set.eta1, k> y(jobs, coins, 0);
    Noise<eta2, k + 1> errors(jobs, coins, k);
    jobs.run();

    Secret<std::array<Polynomial, k + 1>> u_and_v;
    ChosenAlgebra(offload)->mask(u_and_v, key.rows(), y.sample());
    const auto e = errors.sample();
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

 private:
  // Runs `jobs`, with the matrix's hashes added.
  static void expand_matrix(std::span<NttPolynomial> matrix, ByteView rho, bool transposed,
                            keccak::Jobs& jobs) {
    std::array<Bytes<2>, k * k> positions;
    std::array<UniformBytes, k * k> streams;
    for (size_t i = 0; i < k * k; ++i) {
      const auto row = static_cast<uint8_t>(i / k);
      const auto column = static_cast<uint8_t>(i % k);
      positions[i] = transposed ? Bytes<2>{row, column} : Bytes<2>{column, row};
      jobs.add(keccak::shake128, streams[i], rho, positions[i]);
    }
    jobs.run();
    for (size_t i = 0; i < k * k; ++i) {
      sample_uniform(matrix[i], streams[i], rho, positions[i]);
    }
  }
};

}  // namespace ringmill::mlkem
