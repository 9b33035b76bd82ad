// Signatures and key agreement with a parsed key: by libcrypto, or around a Montgomery core.
#include "bindings/calculator.hpp"
#include "keys/signatures.hpp"

namespace ringmill::bindings {
namespace {

using namespace nb::literals;
using bignum::Natural;
using bignum::NaturalView;
using curves::Curve;
using curves::Point;
using keys::PrivateKey;
using keys::Scheme;

using Signature = std::tuple<const PrivateKey*, Scheme, ByteView>;
// The key, and the peer's point.
using Agreement = std::tuple<const PrivateKey*, ByteView>;

// A faulty core could put its result on a weaker curve, where it would give away the scalar.
Natural checked_x(const Curve& curve, const Point& result) {
  try {
    return curve.point(result.x, result.y).x;
  } catch (const Error&) {
    throw engine_fault("the engine's point is not on the curve, and was withheld");
  }
}

// Its salt and its nonce are always the system's, so no caller and no replay can choose or see
// them.
void sign_on_core(MutableBytes out, const PrivateKey& key, const keys::Signing& signing,
                  const Run& run, sim::Port* core) {
  SystemRandom source;
  Draws random(source, run);
  Calculator calculator(run, core);
  if (signing.scheme != Scheme::ecdsa) {
    const Natural padded = pad_for_rsa(signing, key.rsa().modulus.bits(), random);
    return bignum::to_big_endian(out, calculator.private_power(padded, key.rsa()));
  }
  const Curve& curve = key.ec().curve;
  const auto multiple = [&](NaturalView nonce) {
    return checked_x(curve, calculator.multiple(curve, nonce, curve.generator()));
  };
  sign_with_ecdsa(out, key.ec(), signing.digest, random, calculator.software(), multiple);
  // A wrong point that is on the curve could still tell something of the nonce.
  if (!key.verifies(out.first(2 + out[1]), signing)) {
    throw engine_fault("the engine's signature failed its check, and was withheld");
  }
}

Rows sign(Run& run, const std::vector<Signature>& items) {
  return run_batch(
      run, items.size(),
      [&](size_t index) { return std::vector{std::get<0>(items[index])->signature_size()}; },
      [&](size_t index, auto out, sim::Port* core) {
        const auto [key, scheme, digest] = items[index];
        if (core) {
          sign_on_core(out[0], *key, {scheme, digest}, run, core);
        } else {
          key->sign(out[0], {scheme, digest});
        }
      });
}

Rows ecdh(Run& run, const std::vector<Agreement>& items) {
  return run_batch(
      run, items.size(),
      [&](size_t index) {
        return std::vector{ceil_div(std::get<0>(items[index])->ec().curve.field().bits(), 8)};
      },
      [&](size_t index, auto out, sim::Port* core) {
        const auto [key, peer] = items[index];
        const auto& [curve, scalar] = key->ec();
        const Point shared =
            Calculator(run, core).multiple(curve, scalar, curve.decode(peer, "peer"));
        bignum::to_big_endian(out[0], core ? checked_x(curve, shared) : shared.x);
      });
}

template <auto generate, class Size>
nb::bytes generated(Size size) {
  SecretVector<uint8_t> pkcs8;
  {
    const nb::gil_scoped_release unlocked;
    pkcs8 = generate(size);
  }
  return nb::bytes(pkcs8.data(), pkcs8.size());
}

}  // namespace

void bind_keys(nb::module_& module) {
  nb::enum_<Scheme>(module, "Scheme")
      .value("RSA_PSS", Scheme::rsa_pss)
      .value("RSA_PKCS1", Scheme::rsa_pkcs1)
      .value("ECDSA", Scheme::ecdsa);
  nb::class_<PrivateKey>(module, "PrivateKey")
      .def(nb::init<ByteView>(), "pkcs8"_a, nb::call_guard<nb::gil_scoped_release>())
      .def(
          "verifies",
          [](const PrivateKey& key, ByteView signature, Scheme scheme, ByteView digest) {
            return key.verifies(signature, {scheme, digest});
          },
          "signature"_a, "scheme"_a, "digest"_a, nb::call_guard<nb::gil_scoped_release>());
  module.def("is_sound_key", PrivateKey::is_sound, "pkcs8"_a,
             nb::call_guard<nb::gil_scoped_release>());
  module.def("generate_rsa_key", generated<PrivateKey::generate_rsa, size_t>, "bits"_a);
  module.def("generate_ec_key", generated<PrivateKey::generate_ec, std::string>, "curve"_a);
  module.def("sign", sign, "run"_a, "items"_a);
  module.def("ecdh", ecdh, "run"_a, "items"_a);
}

}  // namespace ringmill::bindings
