// How good one polynomial is: the longest length at each Hamming distance.
#pragma once

#include <cstdint>
#include <vector>

#include "polysearch/distance.hpp"

namespace laurentia::polysearch {

struct Limit {
  int hd = 0;
  std::uint64_t data_bits = 0;

  // The powers of x in an error of fewer than `hd` bits that goes undetected with one more data bit.
  // Empty if the effort ran out: `data_bits` is then a lower bound.
  std::vector<std::uint64_t> error;

  bool exact() const { return !error.empty(); }
};

// A Limit for each HD from `first_hd` to `last_hd`, within 3 and the number of terms: beyond that, the
// polynomial is itself an undetected error. The effort's seconds are for the whole profile.
std::vector<Limit> profile(Koopman polynomial, const Effort& effort = {}, int first_hd = 3, int last_hd = 65);

// Roughly its work, in the unit of Engine::speed.
double cost_of_profile(Koopman polynomial, int first_hd = 3, int last_hd = 65);

struct Distance {
  int hd = 0;
  std::vector<std::uint64_t> error;  // of `hd` bits; empty if `hd` is only a lower bound

  bool exact() const { return !error.empty(); }
};

// The Hamming distance at one length. This can be in reach when the profile is not.
Distance distance_at(Koopman polynomial, std::uint64_t data_bits, const Effort& effort = {});

}  // namespace laurentia::polysearch
