#pragma once

#include <cstddef>

#include "common/stopwatch.hpp"

namespace laurentia::polysearch::detail {

class Deadline {
 public:
  explicit Deadline(double seconds) : seconds_(seconds) {}

  double spent() const { return clock_.seconds(); }
  double left() const { return seconds_ - spent(); }

  // Reads the clock only after a good deal of work.
  bool passed_after(std::size_t work) {
    constexpr std::size_t between_readings = 1 << 18;
    work_ += work;
    if (passed_ || work_ < between_readings) return passed_;
    work_ = 0;
    return passed_ = left() < 0;
  }

 private:
  Stopwatch clock_;
  double seconds_;
  std::size_t work_ = 0;
  bool passed_ = false;
};

}  // namespace laurentia::polysearch::detail
