#pragma once

#include <string>
#include <vector>

#include "common/catalogue.hpp"
#include "util/benchmark.hpp"

namespace laurentia::crc {

std::vector<Case> preset_cases(const Settings& settings);

// One message: a user's file, where "-" is standard input, or seeded bytes.
Case file_case(const CrcModel& model, const std::string& path);
Case message_case(const CrcModel& model, std::uint64_t bytes, std::uint64_t seed);

// About `bytes` in packed messages whose lengths are drawn evenly from shortest to longest.
Case batch_case(const CrcModel& model, std::uint64_t bytes, std::uint64_t shortest, std::uint64_t longest,
                std::uint64_t seed);

}  // namespace laurentia::crc
