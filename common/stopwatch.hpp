#pragma once

#include <cstdint>
#include <utility>

namespace laurentia {

class Stopwatch {
 public:
  double seconds() const { return static_cast<double>(now_ns() - start_) / 1e9; }

  // Reads and restarts at the same instant, so that laps add up with no gaps.
  double lap() {
    const std::int64_t before = std::exchange(start_, now_ns());
    return static_cast<double>(start_ - before) / 1e9;
  }

 private:
  // Not inline, as <chrono> is slow to compile and most files include this one.
  static std::int64_t now_ns();

  std::int64_t start_ = now_ns();
};

}  // namespace laurentia
