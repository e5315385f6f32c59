// Poisoning and comparing arrays, for a Problem's poison() and check().
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "util/benchmark.hpp"

namespace laurentia {

void poison_bytes(std::span<std::byte> bytes);

template <class Items>
void poison_all(Items& items) {
  poison_bytes(std::as_writable_bytes(std::span(items)));
}

// The first index below `count` at which `right(index)` is false, or `count`. Runs on all threads.
template <class Right>
std::size_t first_wrong(std::size_t count, Right right) {
  std::size_t first = count;
#pragma omp parallel for reduction(min : first) if (count > 1 << 16)
  for (std::size_t i = 0; i < count; ++i) {
    if (!right(i) && i < first) first = i;
  }
  return first;
}

// Integers in decimal; floating-point numbers with just the digits that identify them.
std::string exact_text(float value);
template <class Integer>
std::string exact_text(Integer value) {
  return std::to_string(value);
}

// Exact, except that any NaN equals any other: processors differ in the payload that they pass on.
inline bool identical(float a, float b) {
  return __builtin_bit_cast(std::uint32_t, a) == __builtin_bit_cast(std::uint32_t, b) || (a != a && b != b);
}
template <class T>
bool identical(const T& a, const T& b) {
  return a == b;
}

// Compares each item with expected(index), and names the first that differs.
template <class Items, class Expected>
Mismatch compare_each(const Items& got, Expected expected) {
  const std::size_t at =
      first_wrong(got.size(), [&](std::size_t i) { return identical(got[i], expected(i)); });
  if (at == got.size()) return std::nullopt;
  return "at index " + std::to_string(at) + ": got " + exact_text(got[at]) + ", expected " +
         exact_text(expected(at));
}

template <class Items, class Others>
Mismatch compare(const Items& got, const Others& expected) {
  if (got.size() != expected.size()) {
    return "got " + std::to_string(got.size()) + " items, expected " + std::to_string(expected.size());
  }
  return compare_each(got, [&](std::size_t i) { return expected[i]; });
}

}  // namespace laurentia
