// Modular exponentiation and multiplication, in software or over the Montgomery driver. Integers
// come in little-endian. A result is big-endian, and as long as a residue.
#include "bindings/calculator.hpp"

namespace ringmill::bindings {
namespace {

using namespace nb::literals;
using bignum::from_little_endian;
using bignum::IntegerModulus;
using bignum::Modulus;
using bignum::Natural;

// The two factors and the public exponent.
using Crt = std::tuple<ByteView, ByteView, ByteView>;
// The modulus, the base and the exponent.
using Power = std::tuple<ByteView, ByteView, ByteView, std::optional<Crt>>;
// The modulus, two operands, and whether they are polynomials over GF(2).
using Product = std::tuple<ByteView, ByteView, ByteView, bool>;

size_t result_size(const Power& item) { return std::get<0>(item).size(); }

size_t result_size(const Product& item) {
  const auto [modulus, a, b, binary] = item;
  // A polynomial's leading term may have a byte to itself.
  return modulus.size() - (binary && !modulus.empty() && modulus.back() == 1);
}

Natural compute(const Product& item, Calculator& calculator) {
  const auto [modulus, a, b, binary] = item;
  const Modulus::Kind kind = binary ? Modulus::Kind::binary : Modulus::Kind::integer;
  return calculator.arithmetic().multiply(from_little_endian(a), from_little_endian(b),
                                          *make_modulus(kind, from_little_endian(modulus)));
}

Natural compute(const Power& item, Calculator& calculator) {
  const auto read_modulus = [](ByteView bytes) {
    return IntegerModulus(from_little_endian(bytes));
  };
  const auto& [modulus, base_bytes, exponent, crt] = item;
  const Natural base = from_little_endian(base_bytes);
  if (!crt) {
    return calculator.arithmetic().power(base, from_little_endian(exponent), read_modulus(modulus));
  }

  const auto [p, q, public_exponent] = *crt;
  const bignum::CrtKey key{read_modulus(modulus),
                           {read_modulus(p), read_modulus(q)},
                           from_little_endian(exponent),
                           from_little_endian(public_exponent)};
  return calculator.private_power(base, key);
}

template <class Item>
Rows run_modular(Run& run, const std::vector<Item>& items) {
  return run_batch(
      run, items.size(), [&](size_t index) { return std::vector{result_size(items[index])}; },
      [&](size_t index, auto out, sim::Port* core) {
        Calculator calculator(run, core);
        bignum::to_big_endian(out[0], compute(items[index], calculator));
      });
}

}  // namespace

void bind_arithmetic(nb::module_& module) {
  module.def("modexp", run_modular<Power>, "run"_a, "items"_a);
  module.def("field_multiply", run_modular<Product>, "run"_a, "items"_a);
}

}  // namespace ringmill::bindings
