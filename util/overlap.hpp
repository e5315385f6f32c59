// What a timeline says about an overlapped run.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "common/timeline.hpp"

namespace laurentia {

inline constexpr std::array activity_names{"copy_in", "kernel", "copy_out", "staging"};

struct Overlap {
  double share;       // of the time, with at least two of copy in, kernel and copy out under way
  std::string bound;  // "copy in", "kernel", "copy out", "host staging" or "launch rate"
};

// There must be at least one span.
Overlap analyse(const std::vector<Span>& spans);

}  // namespace laurentia
