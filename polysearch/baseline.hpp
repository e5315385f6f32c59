#pragma once

#include <vector>

#include "polysearch/goal.hpp"
#include "util/run.hpp"

namespace laurentia::polysearch {

inline constexpr int most_classic_length = 2048;
inline constexpr int most_classic_hd = 4;

void classic_search(const Goal& goal, std::vector<Koopman>& survivors, Run& run);

}  // namespace laurentia::polysearch
