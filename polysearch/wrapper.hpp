#pragma once

#include <optional>
#include <string>
#include <vector>

#include "polysearch/engine.hpp"
#include "polysearch/wrapper_published.hpp"
#include "util/benchmark.hpp"

namespace laurentia::polysearch {

std::vector<Case> preset_cases(const Settings& settings);

// A search of a whole width. It has a CPU variant if that takes at most `cpu_core_seconds` of one core.
Case search_case(const Goal& goal, std::uint64_t seed, double cpu_core_seconds,
                 std::optional<std::size_t> known_count = std::nullopt);

// The one that the command line asks for.
Case own_search_case(const Goal& goal, const Settings& settings);

// `lengths` are exact if there is one for every HD, else lower bounds.
Case best_case(int width, const published::Lengths& lengths, bool with_cpu);

Case profile_case(const std::string& name, Koopman polynomial, const published::Lengths& lengths);
Case survey_case(int width, const published::Lengths& best_lengths, std::uint64_t seed);

// The polynomials of a width, counting each reciprocal pair once.
inline std::uint64_t pairs_of_width(int width) {
  return (std::uint64_t{1} << (width - 2)) + (std::uint64_t{1} << (width / 2 - 1));
}

// The engine of a variant, for a search of `candidates`, and the device memory that it may take.
std::unique_ptr<Engine> engine_for(Backend backend, std::uint64_t candidates, const Run& run);
std::uint64_t device_bytes_for(std::uint64_t candidates);

}  // namespace laurentia::polysearch
