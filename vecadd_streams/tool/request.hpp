// Runs what the command line asks for: a preset, a size, or libwb's files.
#pragma once

#include <string>
#include <vector>

#include "util/benchmark.hpp"

namespace laurentia::vecadd {

struct Request {
  std::vector<std::size_t> counts;
  std::vector<std::string> inputs;
  std::string expected;
  std::string output;
  std::vector<Memory> memories;
  std::vector<int> streams;
  std::vector<std::size_t> segments;
};

int serve(const Request& request, const Settings& settings);

// Whether `expected`, a rounded decimal, stands for a + b.
bool close_enough(float a, float b, float expected);

}  // namespace laurentia::vecadd
