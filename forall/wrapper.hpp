#pragma once

#include <vector>

#include "util/benchmark.hpp"

namespace laurentia::loops {

std::vector<Case> preset_cases(const Settings& settings);

// `shape` is a length, or the three sides of a box.
Case add_case(const std::string& name, const std::vector<std::int64_t>& shape, std::uint64_t seed);

}  // namespace laurentia::loops
