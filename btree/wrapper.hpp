#pragma once

#include <array>
#include <vector>

#include "util/benchmark.hpp"

namespace laurentia::btree {

enum class Operation { find, count, scan, build, insert, erase };
inline constexpr std::array operation_names{"find", "count", "scan", "build", "insert", "erase"};

enum class Distribution { uniform, clustered, dense };
inline constexpr std::array distribution_names{"uniform", "clustered", "dense"};

inline constexpr std::size_t most_batch = std::size_t{1} << 30;

struct Workload {
  Operation operation = Operation::find;
  std::size_t keys = 1 << 20;
  std::size_t batch = 1 << 22;  // queries, or keys to insert or erase
  int bits = 32;                // of a key and of a value
  Distribution distribution = Distribution::uniform;
  double hit_rate = 1;
  std::size_t range = 1000;   // entries
  bool sorted = false;        // the queries
  bool with_baseline = true;  // these two take seconds on a large case
  bool with_std = true;
  std::uint64_t seed = 1;
};

// An InputError if the workload makes no sense.
Case users_case(Workload workload);

std::vector<Case> preset_cases(const Settings& settings);

// `info` lacks the sizes, which these fill in.
template <class K>
Case query_case(CaseInfo info, const Workload& workload);
template <class K>
Case update_case(CaseInfo info, const Workload& workload);

}  // namespace laurentia::btree
