#include "drivers/python/polynomials.hpp"

#include "drivers/residues.hpp"
#include "support/error.hpp"
#include "support/reducer.hpp"

namespace ringmill::drivers::python {
namespace {

using mlkem::NttPolynomial;
using mlkem::Polynomial;

// Coefficients travel as signed integers: of 16 bits in ML-KEM's methods, and otherwise of 32.
using Coefficients = SecretVector<int16_t>;
using Integers = SecretVector<int32_t>;

// To 0..q-1, by Barrett's method. A loop of these becomes vector instructions.
constexpr int16_t canonical(int16_t c) {
  constexpr int16_t reciprocal = (1 << 26) / mlkem::q + 1;
  const int16_t quotient = (static_cast<int16_t>(c * reciprocal >> 16) + (1 << 9)) >> 10;
  return raise_negative(c - quotient * mlkem::q, mlkem::q);
}

void reduce(std::span<int16_t> out, std::span<const int16_t> coefficients) {
  const PhaseMark mark(Phase::packing);
  std::ranges::transform(coefficients, out.begin(), [](int16_t c) { return canonical(c); });
}

template <class Element>
Coefficients residues(std::span<const Element> polynomials) {
  Coefficients reduced(polynomials.size() * mlkem::n);
  for (size_t i = 0; i < polynomials.size(); ++i) {
    reduce(std::span(reduced).subspan(i * mlkem::n), polynomials[i]);
  }
  return reduced;
}

template <class Element>
Coefficients residues(const Element& f) {
  return residues(std::span(&f, 1));
}

ByteView in(const auto& coefficients) { return bytes_of(coefficients); }

Coefficients call(Methods methods, std::string_view method,
                  std::initializer_list<ByteView> operands, size_t polynomials = 1) {
  Coefficients result(polynomials * mlkem::n);
  methods.call(method, operands, {writable_bytes_of(result)});
  return result;
}

}  // namespace

Offload PolynomialMethods::offload() {
  const bool has_pass = methods_.has("ntt") || methods_.has("inverse_ntt") ||
                        methods_.has("multiply_ntts") || methods_.has("multiply_matrix");
  return {.multiplier = this, .mlkem = has_pass ? this : nullptr};
}

void PolynomialMethods::multiply(const Ring& ring, Residues matrix, SmallPolynomials vector,
                                 MutableResidues out) {
  if (vector.bound > methods_.small_bound()) {
    throw unsupported("engine", "this core takes a second operand of magnitudes up to " +
                                    std::to_string(methods_.small_bound()));
  }
  const PhaseMark mark(Phase::arithmetic);
  const Reducer reducer(ring.q);
  Integers product(ring.n);
  std::ranges::fill(out, 0);
  while (!out.empty()) {
    const MutableResidues sum = take(out, ring.n);
    for (auto rest = vector.coefficients; !rest.empty();) {
      multiply_one(ring, take(matrix, ring.n), {take(rest, ring.n), vector.bound}, product);
      for (size_t i = 0; i < ring.n; ++i) {
        sum[i] = reducer.canonical(sum[i] + reducer.canonical(product[i]));
      }
    }
  }
}

// Python has already refused any ring but the driver's, which with transforms is ML-KEM's.
void PolynomialMethods::multiply_one(const Ring& ring, Residues a, SmallPolynomials b,
                                     std::span<int32_t> out) {
  if (methods_.has("multiply_polynomials")) {
    const Integers first(a.begin(), a.end()), second(b.coefficients.begin(), b.coefficients.end());
    return methods_.call("multiply_polynomials", {in(first), in(second)}, {writable_bytes_of(out)});
  }
  if (ring != Ring{Ring::Shape::negacyclic, mlkem::n, mlkem::q}) {
    throw unsupported("engine", "this core has only ML-KEM's ring");
  }
  Secret<Polynomial> f;
  Secret<NttPolynomial> a_hat;
  std::ranges::copy(a, f.begin());
  ntt(a_hat, f);
  reduce(f, b.coefficients);
  Secret<Polynomial> product;
  unmask(product, {static_cast<NttPolynomial*>(&a_hat), 1}, {static_cast<Polynomial*>(&f), 1});
  std::ranges::copy(product, out.begin());
}

void PolynomialMethods::key_pair(std::span<NttPolynomial> s_hat, std::span<NttPolynomial> t_hat,
                                 std::span<const NttPolynomial> matrix,
                                 std::span<const Polynomial> s, std::span<const Polynomial> e) {
  for (size_t i = 0; i < s.size(); ++i) {
    ntt(s_hat[i], s[i]);
  }
  for (size_t i = 0; i < e.size(); ++i) {
    ntt(t_hat[i], e[i]);
    add_products(t_hat[i], take(matrix, s.size()), s_hat);
  }
}

void PolynomialMethods::mask(std::span<Polynomial> out, std::span<const NttPolynomial> matrix,
                             std::span<const Polynomial> y) {
  if (methods_.has("multiply_matrix")) {
    const Coefficients rows =
        call(methods_, "multiply_matrix", {in(residues(matrix)), in(residues(y))}, out.size());
    for (size_t i = 0; i < out.size(); ++i) {
      reduce(out[i], std::span(rows).subspan(i * mlkem::n, mlkem::n));
    }
    return;
  }
  SecretVector<NttPolynomial> y_hat(y.size());
  for (size_t i = 0; i < y.size(); ++i) {
    ntt(y_hat[i], y[i]);
  }
  for (Polynomial& f : out) {
    Secret<NttPolynomial> sum;
    sum.fill(0);
    add_products(sum, take(matrix, y.size()), y_hat);
    inverse_ntt(f, sum);
  }
}

void PolynomialMethods::unmask(Polynomial& out, std::span<const NttPolynomial> s_hat,
                               std::span<const Polynomial> u) {
  mask({&out, 1}, s_hat, u);
}

void PolynomialMethods::ntt(NttPolynomial& out, const Polynomial& f) {
  if (methods_.has("ntt")) {
    return reduce(out, call(methods_, "ntt", {in(residues(f))}));
  }
  software_.ntt(out, f);
  reduce(out, out);
}

void PolynomialMethods::inverse_ntt(Polynomial& out, const NttPolynomial& f) {
  if (methods_.has("inverse_ntt")) {
    return reduce(out, call(methods_, "inverse_ntt", {in(residues(f))}));
  }
  software_.inverse_ntt(out, f);
  reduce(out, out);
}

void PolynomialMethods::add_products(NttPolynomial& sum, std::span<const NttPolynomial> row,
                                     std::span<const NttPolynomial> vector) {
  const auto add = [&](std::span<const int16_t> product) {
    for (size_t i = 0; i < mlkem::n; ++i) {
      sum[i] = canonical(sum[i] + canonical(product[i]));
    }
  };
  if (!methods_.has("multiply_ntts")) {
    SecretVector<NttPolynomial> product(1);
    software_.multiply(product, row, vector);
    return add(product.front());
  }
  for (size_t j = 0; j < row.size(); ++j) {
    add(call(methods_, "multiply_ntts", {in(residues(row[j])), in(residues(vector[j]))}));
  }
}

}  // namespace ringmill::drivers::python
