// Results for the terminal.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "util/report.hpp"

namespace laurentia {

// The machine, in one line.
std::string heading(const Report& report);

// Time and share per stage, one line for each named run.
std::string stage_table(const std::vector<std::pair<std::string, StageTimes>>& runs);

// The rows of one case: stages, then rates and ratios, then remarks. Rows skipped because of
// `already_said` share one line.
std::string case_table(const std::vector<Row>& rows, const std::string& already_said);

}  // namespace laurentia
