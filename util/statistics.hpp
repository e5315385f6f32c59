#pragma once

#include <vector>

namespace laurentia {

// A row whose spread exceeds this is flagged as noisy.
inline constexpr double noisy_spread = 0.05;

struct Summary {
  double median = 0;
  double min = 0;
  double max = 0;
  double spread = 0;  // half the interquartile range, as a share of the median
  std::vector<double> samples;
};

// There must be at least one sample.
Summary summarize(std::vector<double> samples);

}  // namespace laurentia
