#include "util/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace laurentia {

Summary summarize(std::vector<double> samples) {
  std::vector<double> sorted = samples;
  std::ranges::sort(sorted);
  const auto quantile = [&](double share) {
    const double place = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                     place - std::floor(place));
  };
  const double median = quantile(0.5);
  const double spread = median > 0 ? (quantile(0.75) - quantile(0.25)) / 2 / median : 0;
  return {median, sorted.front(), sorted.back(), spread, std::move(samples)};
}

}  // namespace laurentia
