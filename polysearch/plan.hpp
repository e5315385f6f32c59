// The tests that a search makes after the screen, cheapest first. Both back ends follow one plan.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "polysearch/goal.hpp"

namespace laurentia::polysearch {

// A filter looks for two different sets of bits whose syndromes have the same sum: together they are an
// undetected error. It forms only sums whose `key_bits` are zero, which collide 2^key_bits times as often,
// and keeps them in a table that forgets. So it can miss an error, but never invents one.
//
// With no `tuples`, a set is a bit and the last one before it with the same key, and the error has 4 bits.
// Otherwise it is a left tuple, found by its key, and a right one; the two sides share no bit.
struct Filter {
  static constexpr int most_key_bits = 11;
  static constexpr int tuple_field_bits = 10;  // a tuple is three fields: 0, or a bit's position plus 1
  static constexpr int step = 128;             // `positions` without tuples, `left` and `right` are multiples

  int rounds = 0;  // each has other keys or tuples; none: no filter
  int key_bits = 0;
  int positions = 0;  // the bits of the codeword that take part
  int left = 0;
  int right = 0;
  std::vector<std::uint32_t> tuples;  // per round, `left` and then `right` of them; 0 is padding
  double round_cost = 0;
};

// An exact test of the errors whose last bit lies from `from` up to `length`.
struct Rung {
  int weight;
  std::uint64_t from;
  std::uint64_t length;
  bool enumerate;  // else meet in the middle
};

struct Plan {
  explicit Plan(const Goal& wanted);

  Goal goal;
  std::vector<Rung> openers;  // the shortest codewords, for every candidate
  Filter filter;
  std::array<std::vector<Rung>, 2> ladders;  // by has_parity(); each ends at the goal's length
};

// The average cost of a candidate, and the share that survives, if polynomials behaved randomly.
struct Forecast {
  double cost;
  double survival;
};
Forecast forecast(const Plan& plan);

}  // namespace laurentia::polysearch
