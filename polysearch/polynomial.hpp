// A polynomial's notations and factors.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "polysearch/goal.hpp"

namespace laurentia::polysearch {

// For x^16 + x^12 + x^5 + 1 these are 0x8810, 0x11021, 0x1021 and 0x8408.
enum class Notation { koopman, full, normal, reversed };

inline bool has_hex_prefix(std::string_view text) {
  return text.size() >= 2 && text[0] == '0' && (text[1] | 0x20) == 'x';
}

// Reads hex digits, with or without "0x". `width` is needed for normal and reversed, and checked for the
// others unless it is 0. What is not a CRC polynomial of width 3 to 64 is a std::invalid_argument.
Koopman parse_polynomial(std::string_view text, Notation notation, int width = 0);

// Lower-case hex with "0x". The first form needs room for `longest_polynomial_text` characters, and returns
// the end.
inline constexpr std::size_t longest_polynomial_text = 19;
char* write_polynomial(char* to, Koopman polynomial, Notation notation);
std::string to_text(Koopman polynomial, Notation notation = Notation::koopman);

// "x^16 + x^12 + x^5 + 1"
std::string to_algebra(Koopman polynomial);

// The irreducible factors, ascending, each as often as it divides.
std::vector<Koopman> factors_of(Koopman polynomial);

// Each throws a std::invalid_argument that says what is out of range.
inline constexpr std::uint64_t most_data_bits = ~std::uint64_t{0} - most_width;
void validate_width(int width);
void validate_data_bits(std::uint64_t data_bits);
void validate(const Goal& goal);

}  // namespace laurentia::polysearch
