#include "polysearch/count.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace laurentia::polysearch {

Count::Count(__uint128_t value, std::size_t words) : words_(std::max<std::size_t>(words, 2)) {
  words_[0] = static_cast<std::uint64_t>(value);
  words_[1] = static_cast<std::uint64_t>(value >> 64);
}

void Count::add_product(const Count& other, std::int64_t factor) {
  __int128_t carry = 0;
  for (std::size_t i = 0; i < words_.size(); ++i) {
    carry += __int128_t{other.words_[i]} * factor + words_[i];
    words_[i] = static_cast<std::uint64_t>(carry);
    carry >>= 64;
  }
}

std::uint64_t Count::divide(std::uint64_t divisor) {
  __uint128_t rest = 0;
  for (std::size_t i = words_.size(); i-- > 0;) {
    rest = rest << 64 | words_[i];
    words_[i] = static_cast<std::uint64_t>(rest / divisor);
    rest %= divisor;
  }
  return static_cast<std::uint64_t>(rest);
}

bool Count::is_zero() const {
  return std::ranges::all_of(words_, [](std::uint64_t word) { return word == 0; });
}

std::string Count::decimal() const {
  constexpr std::uint64_t group = 1'000'000'000'000'000'000;
  std::string digits;
  for (Count rest = *this;;) {
    const std::uint64_t low = rest.divide(group);
    if (rest.is_zero()) return std::to_string(low) + digits;
    digits.insert(0, std::to_string(group + low), 1);
  }
}

double Count::logarithm() const {
  std::size_t top = words_.size() - 1;
  while (top > 1 && words_[top] == 0) --top;
  const double leading =
      std::ldexp(static_cast<double>(words_[top]), 64) + static_cast<double>(words_[top - 1]);
  return std::log(leading) + static_cast<double>(64 * (top - 1)) * std::numbers::ln2;
}

}  // namespace laurentia::polysearch
