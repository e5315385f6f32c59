#include "polysearch/polynomial.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

namespace laurentia::polysearch {
namespace {

// Wide enough for the full notation of width 64.
using Wide = __uint128_t;

// Digits and letters are mixed at random, so a branch between them would be mispredicted.
constexpr auto digit_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(0xff);
  for (std::uint8_t i = 0; i < 16; ++i) values["0123456789abcdef"[i]] = values["0123456789ABCDEF"[i]] = i;
  return values;
}();

Wide parse_hex(std::string_view text) {
  if (has_hex_prefix(text)) text.remove_prefix(2);
  while (text.size() > 1 && text[0] == '0') text.remove_prefix(1);
  Wide value = 0;
  unsigned all = 0;
  for (const unsigned char c : text) {
    all |= digit_values[c];
    value = value << 4 | digit_values[c];
  }
  if (text.empty() || all > 15) throw std::invalid_argument("it is not a hexadecimal number");
  if (text.size() > 17) throw std::invalid_argument("it is wider than 64 bits");
  return value;
}

// The eight digits of `value`, worked out side by side in the bytes of a word.
void write_hex(char* to, std::uint32_t value) {
  std::uint64_t digits = (value | std::uint64_t{value} << 16) & 0x0000ffff0000ffff;
  digits = (digits | digits << 8) & 0x00ff00ff00ff00ff;
  digits = (digits | digits << 4) & 0x0f0f0f0f0f0f0f0f;
  constexpr std::uint64_t each = 0x0101010101010101;
  digits += '0' * each + ((digits + 6 * each) >> 4 & each) * ('a' - '9' - 1);
  if (std::endian::native == std::endian::little) digits = std::byteswap(digits);
  std::memcpy(to, &digits, sizeof digits);
}

Wide to_full(Wide value, Notation notation, int width) {
  if (notation == Notation::koopman) return value << 1 | 1;
  if (notation == Notation::full) return value;
  if (width == 0) throw std::invalid_argument("this notation needs the width");
  validate_width(width);
  if (value >> width != 0)
    throw std::invalid_argument("it does not fit in " + std::to_string(width) + " bits");
  const auto low = static_cast<std::uint64_t>(value);
  return Wide{1} << width | (notation == Notation::normal ? low : gf2::reflect(low, width));
}

// The trace of some power of x is 0 modulo one factor and 1 modulo another.
void split_equal_degree(Koopman product, int degree, std::vector<Koopman>& factors) {
  if (width_of(product) == degree) return factors.push_back(product);
  const gf2::Modulus modulus = modulus_of(product);
  for (std::uint64_t power = 2;; power = modulus.times_x(power)) {
    std::uint64_t trace = 0;
    for (int i = 0; i < degree; ++i) trace = modulus.multiply(trace, trace) ^ power;
    const Koopman part = common_factor_with(product, trace);
    if (part == 0 || part == product) continue;
    split_equal_degree(part, degree, factors);
    return split_equal_degree(quotient(product, part), degree, factors);
  }
}

}  // namespace

Koopman parse_polynomial(std::string_view text, Notation notation, int width) {
  const Wide full = to_full(parse_hex(text), notation, width);
  if (full >> (most_width + 1) != 0) throw std::invalid_argument("it is wider than 64 bits");
  if (full % 2 == 0) throw std::invalid_argument("it has no +1 term in this notation");
  const auto polynomial = static_cast<Koopman>(full >> 1);
  if (width != 0 && width_of(polynomial) != width) {
    throw std::invalid_argument("its width in this notation is " + std::to_string(width_of(polynomial)) +
                                ", not " + std::to_string(width));
  }
  validate_width(width_of(polynomial));
  return polynomial;
}

char* write_polynomial(char* to, Koopman polynomial, Notation notation) {
  std::uint64_t value = polynomial;
  *to++ = '0';
  *to++ = 'x';
  if (notation == Notation::normal) value = modulus_of(polynomial).poly;
  if (notation == Notation::reversed) value = reciprocal_of(polynomial);
  if (notation == Notation::full) value = polynomial << 1 | 1;
  int digits = ceil_div(width_of(polynomial) + static_cast<int>(notation == Notation::full), 4);
  if (digits > 16) {
    *to++ = '1';
    digits = 16;
  }
  value <<= 64 - 4 * digits;
  write_hex(to, value >> 32);
  if (digits > 8) write_hex(to + 8, value);
  return to + digits;
}

std::string to_text(Koopman polynomial, Notation notation) {
  char text[longest_polynomial_text];
  return {text, write_polynomial(text, polynomial, notation)};
}

std::string to_algebra(Koopman polynomial) {
  std::string text;
  for (int power = width_of(polynomial); power > 0; --power) {
    if (polynomial >> (power - 1) & 1) text += power == 1 ? "x + " : "x^" + std::to_string(power) + " + ";
  }
  return text + "1";
}

std::vector<Koopman> factors_of(Koopman polynomial) {
  std::vector<Koopman> distinct;
  for_each_factor_degree(
      polynomial, [&](Koopman product, int degree, int) { split_equal_degree(product, degree, distinct); });
  std::ranges::sort(distinct);
  std::vector<Koopman> factors;
  for (const Koopman factor : distinct) {
    for (; common_factor(polynomial, factor) == factor; polynomial = quotient(polynomial, factor)) {
      factors.push_back(factor);
    }
  }
  return factors;
}

void validate_width(int width) {
  if (width < least_width || width > most_width) {
    throw std::invalid_argument("the width must be from 3 to 64, not " + std::to_string(width));
  }
}

void validate_data_bits(std::uint64_t data_bits) {
  if (data_bits < 1 || data_bits > most_data_bits) {
    throw std::invalid_argument("the data length must be from 1 to 2^64 - 65 bits, not " +
                                std::to_string(data_bits));
  }
}

void validate(const Goal& goal) {
  validate_width(goal.width);
  validate_data_bits(goal.data_bits);
  if (goal.hd < 1) throw std::invalid_argument("the Hamming distance must be at least 1");
}

}  // namespace laurentia::polysearch
