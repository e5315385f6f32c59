// The obviously right answers. They share no arithmetic with the fast code.
#pragma once

#include <cstdint>
#include <span>

#include "polysearch/goal.hpp"

namespace laurentia::polysearch::reference {

// The most data bits, up to `most`, at which every error of fewer than `hd` bits is detected.
std::uint64_t longest(Koopman polynomial, int hd, std::uint64_t most);

inline bool meets(Koopman polynomial, const Goal& goal) {
  return longest(polynomial, goal.hd, goal.data_bits) == goal.data_bits;
}

// Whether the sum of these powers of x is a multiple of the polynomial.
bool is_undetected(Koopman polynomial, std::span<const std::uint64_t> powers);

bool is_smaller_of_pair(Koopman polynomial);

}  // namespace laurentia::polysearch::reference
