// Meeting in the middle for one polynomial, on the whole GPU.
#pragma once

#include "polysearch/deadline.hpp"
#include "polysearch/distance.hpp"

namespace laurentia::polysearch::detail {

// Like ErrorFinder::shortest, for a `weight` of 3 or more, where the first `clean` bits are known to be
// clean.
Finding meet_on_gpu(Koopman polynomial, int weight, std::uint64_t clean, std::uint64_t length,
                    const Effort& effort, Deadline& deadline);

}  // namespace laurentia::polysearch::detail
