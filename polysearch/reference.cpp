#include "polysearch/reference.hpp"

#include <bit>
#include <unordered_set>
#include <vector>

namespace laurentia::polysearch::reference {
namespace {

using Bits = __uint128_t;

// With every term written out.
struct Generator {
  explicit Generator(Koopman polynomial)
      : bits(Bits{polynomial} * 2 + 1), degree(static_cast<int>(std::bit_width(polynomial))) {}

  Bits reduce(Bits value) const {
    for (int power = 127; power >= degree; --power) {
      if (value >> power & 1) value ^= bits << (power - degree);
    }
    return value;
  }

  std::uint64_t times_x(std::uint64_t remainder) const {
    const Bits doubled = Bits{remainder} * 2;
    return static_cast<std::uint64_t>(doubled >> degree != 0 ? doubled ^ bits : doubled);
  }

  Bits x_to_the(std::uint64_t power) const {
    if (power == 0) return 1;
    const Bits root = x_to_the(power / 2);
    Bits square = 0;
    for (int i = 0; i < degree; ++i) square |= (root >> i & 1) << 2 * i;
    return reduce(square << power % 2);
  }

  Bits bits;
  int degree;
};

// The remainders of the bits between an error's first and last.
struct Between {
  std::vector<std::uint64_t> list;
  std::unordered_set<std::uint64_t> set;

  // Whether `sum` is cancelled by at most `most` of them. All but one come from the first `count`.
  bool cancel(std::uint64_t sum, int most, std::size_t count) const {
    if (sum == 0 || (most > 0 && set.contains(sum))) return true;
    for (std::size_t i = 0; most > 1 && i < count; ++i) {
      if (cancel(sum ^ list[i], most - 1, i)) return true;
    }
    return false;
  }
};

// Whether some multiple by a polynomial with these `low` terms and any others below x^free has few bits.
bool has_light_multiple(const Generator& generator, Bits low, int free, int hd) {
  if (free <= 1)
    return std::popcount(static_cast<std::uint64_t>(low)) +
               std::popcount(static_cast<std::uint64_t>(low >> 64)) <
           hd;
  return has_light_multiple(generator, low, free - 1, hd) ||
         has_light_multiple(generator, low ^ generator.bits << (free - 1), free - 1, hd);
}

}  // namespace

// A shifted error is undetected just when the error is, so only those that start at bit 0 are tried.
std::uint64_t longest(Koopman polynomial, int hd, std::uint64_t most) {
  const Generator generator(polynomial);
  const bool even_terms = std::popcount(polynomial) % 2 == 1;
  const int weight = even_terms && hd % 2 == 0 ? hd - 2 : hd - 1;  // all its multiples have even weight
  if (weight < 2) return most;
  Between between;
  std::uint64_t remainder = 1;
  for (std::uint64_t last = 1; last < most + generator.degree; ++last) {
    remainder = generator.times_x(remainder);
    const int shift = static_cast<int>(last) - generator.degree;
    // Short codewords are far fewer than the patterns of a heavy error.
    if (weight > 6 && shift < 3 * weight) {
      const Bits ends = shift > 0 ? generator.bits ^ generator.bits << shift : generator.bits;
      if (shift >= 0 && has_light_multiple(generator, ends, shift, hd)) return shift;
    } else if (between.cancel(1 ^ remainder, weight - 2, between.list.size())) {
      return last - generator.degree;
    }
    if (weight == 2) continue;
    between.list.push_back(remainder);
    between.set.insert(remainder);
  }
  return most;
}

bool is_undetected(Koopman polynomial, std::span<const std::uint64_t> powers) {
  Bits sum = 0;
  for (const std::uint64_t power : powers) sum ^= Generator(polynomial).x_to_the(power);
  return sum == 0;
}

bool is_smaller_of_pair(Koopman polynomial) {
  const Generator generator(polynomial);
  Bits mirrored = 0;
  for (int power = 0; power <= generator.degree; ++power)
    mirrored = mirrored * 2 + (generator.bits >> power & 1);
  return generator.bits <= mirrored;
}

}  // namespace laurentia::polysearch::reference
