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

  typename Software::KeyPair key_pair(ByteView random) const {
    typename Software::KeyPair keys;
    auto& [f, f_inverse, h_inverse] = keys.private_key;
    coprocessor_.key_pair(set, random, keys.h.coefficients(),
                          {f.coefficients(), f_inverse.coefficients(), h_inverse.coefficients()});
    return keys;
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
