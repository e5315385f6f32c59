// Measures one variant: warm-up, poisoning, checking, repetition and statistics.
#pragma once

#include <optional>

#include "util/kernel_timer.hpp"
#include "util/row.hpp"

namespace laurentia {

class Sampler {
 public:
  explicit Sampler(const Settings& settings) : settings_(settings), timer_(!settings.warm_cache) {}

  // Sets the row's status and, unless an answer was wrong, its times. Passes on what the variant throws.
  void measure(const Variant<Problem>& variant, Problem& problem, Row& row);

 private:
  struct Samples;

  bool sample(const Variant<Problem>& variant, Problem& problem, Row& row, Samples& into, Timeline* timeline);
  double time_limit_s() const;
  bool enough(const Samples& samples, double elapsed_s) const;

  const Settings& settings_;
  KernelTimer timer_;
  std::optional<Stream> stream_;
};

}  // namespace laurentia
