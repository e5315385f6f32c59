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

// Going through every codeword. Infinite where codewords are too long for that.
double enumeration_cost(int width, std::uint64_t length);

// The cheaper of the two.
double exact_cost(int width, std::uint64_t length, int weight);

}  // namespace laurentia::polysearch
