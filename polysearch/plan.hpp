// The tests that a search makes after the screen, cheapest first. Both back ends follow one plan.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "polysearch/collisions.hpp"
#include "polysearch/goal.hpp"

namespace laurentia::polysearch {

// A filter looks for two different sets of bits whose syndromes have the same sum: together they are an
// undetected error. It forms only sums whose key bits are zero, which collide 2^bits.key times as often,
// and keeps them in a table that forgets. So it can miss an error, but never invents one.
//
// With no `tuples`, a set is a bit and the last one before it with the same key, and the error has 4 bits.
// Otherwise it is a left tuple, found by its key, and a right one; the two sides share no bit. A probe is
// a right tuple with one bit more, whose set is looked up and not kept: it finds errors of odd weight.
struct Filter {
  static constexpr int tuple_field_bits = 10;  // a tuple is three fields: 0, or the place of a syndrome
  static constexpr int step = 128;             // divides the counts of tuples, or else `positions`

  int weight = 0;  // of the heaviest error that it finds
  int rounds = 0;  // each has other keys and places; none: no filter
  detail::TableBits bits{};
  int positions = 0;  // the bits of the codeword that take part
  int left = 0;
  int right = 0;
  int probes = 0;
  std::vector<std::uint32_t> tuples;  // `left`, `right` and `probes` of them; 0 is padding
  std::vector<std::uint32_t> places;  // per round, of each position's syndrome, from 1

  double round_cost() const { return 2.0 * (tuples.empty() ? positions : left + right + probes); }
};

// An exact test of the errors of at most `weight` bits whose last bit lies from `from` up to `length`.
struct Rung {
  int weight;
  std::uint64_t from;
  std::uint64_t length;
  bool enumerate;  // else meet in the middle
};

struct Plan {
  explicit Plan(const Goal& wanted);

  // Whether the screen is the whole test.
  bool empty() const { return openers.empty() && filters[0].rounds == 0 && ladders[0].empty(); }

  Goal goal;
  std::vector<Rung> openers;                 // the shortest codewords, for every candidate
  std::array<Filter, 2> filters;             // for errors of even weight, and then of odd
  std::array<std::vector<Rung>, 2> ladders;  // by has_parity(); each ends at the goal's length
};

// The average cost of a candidate, and the share that survives, if polynomials behaved randomly.
struct Forecast {
  double cost;
  double survival;
};
Forecast forecast(const Plan& plan);

}  // namespace laurentia::polysearch
