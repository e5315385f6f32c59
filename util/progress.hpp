// A progress bar on standard error, with rate and time left. It shows only at a terminal, and only
// once the work has taken half a second.
#pragma once

#include <string>

#include "common/stopwatch.hpp"

namespace laurentia {

class Progress {
 public:
  // `total` is 0 if unknown. `already` is work done before this run, which does not count towards the rate.
  Progress(std::string label, std::string unit, double total, double already = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  void update(double done);

  // Call before printing anything else to the terminal.
  void erase();

 private:
  std::string label_;
  std::string unit_;
  double total_;
  double already_;
  Stopwatch clock_;
  double next_draw_s_ = 0.5;
  bool at_terminal_;
  bool drawn_ = false;
};

}  // namespace laurentia
