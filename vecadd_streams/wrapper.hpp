#pragma once

#include <memory>
#include <string>
#include <vector>

#include "util/benchmark.hpp"

namespace laurentia::vecadd {

struct Inputs {
  std::vector<float> a, b;
};

struct Job {
  Memory memory;  // Memory::device is the "resident" case
  std::size_t count;
  int streams = 0;
  std::size_t segment = 0;
  std::shared_ptr<const Inputs> inputs;  // generated from the seed if null
};

std::string memory_name(Memory memory);
Case case_of(const Job& job, std::uint64_t seed);
std::vector<Case> preset_cases(const Settings& settings);

}  // namespace laurentia::vecadd
