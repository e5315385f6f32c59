#include "polysearch/cost.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace laurentia::polysearch {
namespace {

constexpr double entry_cost = 8;

double cost_with_stride(std::uint64_t length, int weight, double stride) {
  constexpr double set_up = 200;
  const auto bits = static_cast<double>(length - 1);
  return set_up + entry_cost * stride * subsets_up_to(bits, tabled_bits(weight)) +
         subsets_up_to(bits, weight / 2) / stride;
}

}  // namespace

double choose(double items, int chosen) {
  double ways = 1;
  for (int i = 0; i < chosen && ways > 0; ++i) ways = ways * (items - i) / (i + 1);
  return ways;
}

double subsets_up_to(double items, int most) {
  double ways = 1;
  double total = 1;
  for (int i = 0; i < most && ways > 0; ++i) total += ways = ways * (items - i) / (i + 1);
  return total;
}

double expected_errors(int width, std::uint64_t length, int weight, bool parity) {
  // The last bit lies beyond the width, as a shorter error is always detected.
  double patterns = 0;
  for (int bits = 2; bits <= weight; bits += parity ? 2 : 1) {
    patterns += choose(static_cast<double>(length - 1), bits - 1) - choose(width - 1, bits - 1);
  }
  return std::ldexp(patterns, static_cast<int>(parity) - width);
}

double meeting_cost(std::uint64_t length, int weight) { return cost_with_stride(length, weight, 1); }

unsigned stride_for(std::uint64_t length, int weight, double per_entry, double most_entries) {
  if (weight % 2 == 1) return 1;
  const auto bits = static_cast<double>(length - 1);
  const double entries = subsets_up_to(bits, tabled_bits(weight));
  const double quickest = std::sqrt(bits / (tabled_bits(weight) + 1) / per_entry);
  return static_cast<unsigned>(std::max(std::min(quickest, most_entries / entries), 1.0));
}

double striding_cost(std::uint64_t length, int weight) {
  constexpr double most_entries = 1 << 25;
  return cost_with_stride(length, weight, stride_for(length, weight, entry_cost, most_entries));
}

double enumeration_cost(int width, std::uint64_t length) {
  constexpr std::uint64_t most_data_bits = 60;
  if (length - width > most_data_bits) return std::numeric_limits<double>::infinity();
  return std::ldexp(length > 64 ? 0.5 : 0.25, static_cast<int>(length - width));
}

double exact_cost(int width, std::uint64_t length, int weight) {
  return std::min(meeting_cost(length, weight), enumeration_cost(width, length));
}

}  // namespace laurentia::polysearch
