// Results as files. docs/results-format.md describes them.
#pragma once

#include <string>
#include <vector>

#include "util/row.hpp"

namespace laurentia {

struct Report {
  std::string benchmark;
  Values environment;
  std::vector<Row> rows;
};

std::string to_json(const Report& report);
std::string to_csv(const Report& report);

// The rows' timelines, in the format that Perfetto and chrome://tracing open.
std::string to_chrome_trace(const Report& report);

}  // namespace laurentia
