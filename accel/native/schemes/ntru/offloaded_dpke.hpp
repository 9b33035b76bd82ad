// Dpke's three operations, each as one call to a co-processor.
#pragma once

#include "schemes/ntru/dpke.hpp"

namespace ringmill::ntru {

template <Parameters set>
class OffloadedDpke {
  using Software = Dpke<set>;
  using Polynomial = kernels::Polynomial<set.n>;

 public:
  explicit OffloadedDpke(Coprocessor& coprocessor) : coprocessor_(coprocessor) {}

  auto key_pairs(ByteView samples) const {
    std::vector<typename Software::KeyPair> pairs(samples.size() / set.sample_size());
    for (auto& [h, key] : pairs) {
      coprocessor_.key_pair(
          set, take(samples, set.sample_size()), h.coefficients(),
          {key.f.coefficients(), key.f_inverse.coefficients(), key.h_inverse.coefficients()});
    }
    return pairs;
  }

  typename Software::Encryption encrypt(const Polynomial& h, ByteView random) const {
    typename Software::Encryption result;
    coprocessor_.encrypt(set, h.coefficients(), random, result.c.coefficients(),
                         view(result.plaintext));
    return result;
  }

  typename Software::Decryption decrypt(const typename Software::PrivateKey& key,
                                        const Polynomial& c) const {
    typename Software::Decryption result;
    result.valid = coprocessor_.decrypt(
        set, {key.f.coefficients(), key.f_inverse.coefficients(), key.h_inverse.coefficients()},
        c.coefficients(), view(result.plaintext));
    return result;
  }

 private:
  static Coprocessor::Plaintext view(typename Software::Plaintext& plaintext) {
    return {plaintext.r.coefficients(), plaintext.m.coefficients()};
  }

  Coprocessor& coprocessor_;
};

// Calls `operation` with whichever of the two the offload asks for.
template <Parameters set, class Operation>
auto with_dpke(Offload offload, Operation operation) {
  return offload.ntru ? operation(OffloadedDpke<set>(*offload.ntru))
                      : operation(Dpke<set>(offload));
}

}  // namespace ringmill::ntru
