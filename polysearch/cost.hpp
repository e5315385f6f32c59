// What the exact tests cost, and how many errors there are to find. These choose between methods and
// estimate times; no answer depends on them. The unit of cost is one table look-up.
#pragma once

#include <cstdint>

namespace laurentia::polysearch {

// Exact below 2^53.
double choose(double items, int chosen);
double subsets_up_to(double items, int most);

// Undetected errors of at most `weight` bits within `length` bits, shifts aside, for a random polynomial.
double expected_errors(int width, std::uint64_t length, int weight, bool parity);

// Meeting in the middle: sums of up to this many of an error's inner bits go in a table.
inline int tabled_bits(int weight) { return (weight - 1) / 2; }
double meeting_cost(std::uint64_t length, int weight);

// An even weight has far more look-ups than entries. If the table holds a copy for each of `stride` first
// bits, every error has a shift that ends on one last bit in `stride`, and the rest need not be tried. This
// is the quickest stride within `most_entries`, where an entry costs `per_entry` look-ups; 1 for no copies.
unsigned stride_for(std::uint64_t length, int weight, double per_entry, double most_entries);
double striding_cost(std::uint64_t length, int weight);

// Going through every codeword. Infinite where codewords are too long for that.
double enumeration_cost(int width, std::uint64_t length);

// The cheaper of the two.
double exact_cost(int width, std::uint64_t length, int weight);

// The greatest length from `low` to `high` that is `allowed`, or `low`. No length is allowed beyond one that
// is not.
template <class Allowed>
std::uint64_t longest_where(std::uint64_t low, std::uint64_t high, Allowed allowed) {
  while (low < high) {
    const std::uint64_t middle = high - (high - low) / 2;
    allowed(middle) ? low = middle : high = middle - 1;
  }
  return low;
}

}  // namespace laurentia::polysearch
