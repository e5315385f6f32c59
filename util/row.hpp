// The outcome of one variant on one case.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "util/benchmark.hpp"
#include "util/overlap.hpp"
#include "util/statistics.hpp"

namespace laurentia {

enum class Status { verified, wrong, failed, skipped, ceiling };
inline constexpr std::array status_names{"verified", "wrong", "failed", "skipped", "ceiling"};
inline constexpr std::array role_names{"baseline", "rung", "tuned", "peer", "ceiling"};

// Only a `verified` or `ceiling` row has times.
struct Row {
  CaseInfo info;
  std::string variant;
  Role role = Role::rung;
  Backend backend = Backend::cpu;
  Status status = Status::skipped;
  std::string reason;

  std::optional<Summary> kernel_s, run_s, total_s;
  StageTimes stages;  // of the sample whose total is the median
  int threads = 0;
  std::string cache;               // its state when the kernel clock started
  std::vector<std::string> flags;  // "noisy", "above-ceiling", "throttled"
  Values notes;
  std::vector<Span> timeline;
  std::optional<Overlap> overlap;

  // Bytes or items, as the case's unit says.
  double work() const { return static_cast<double>(info.unit == "B" ? info.bytes : info.items); }
};

using Clock = std::optional<Summary> Row::*;

}  // namespace laurentia
