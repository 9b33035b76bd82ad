// Montgomery's trick: many inverses for one inversion, and three products for each of the others.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace ringmill::kernels {

// An element that has no inverse spoils them all.
template <class Element, class Multiply, class Invert>
std::vector<Element> invert_all(std::vector<Element> elements, Multiply multiply, Invert invert) {
  std::vector<Element> running_products = elements;
  for (size_t i = 1; i < elements.size(); ++i) {
    running_products[i] = multiply(running_products[i - 1], elements[i]);
  }
  Element inverse = invert(running_products.back());
  for (size_t i = elements.size() - 1; i > 0; --i) {
    const Element own = multiply(inverse, running_products[i - 1]);
    inverse = multiply(inverse, std::exchange(elements[i], own));
  }
  elements.front() = inverse;
  return elements;
}

}  // namespace ringmill::kernels
