// What --json prints. Each object is one line.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "polysearch/best.hpp"
#include "polysearch/profile.hpp"
#include "polysearch/tool/commands.hpp"
#include "polysearch/tool/state.hpp"
#include "polysearch/weights.hpp"

namespace laurentia::polysearch::json {

// The survivors are streamed between these two.
std::string search_opening(const Identity& identity, Notation notation);
std::string search_closing(const Identity& identity, std::uint64_t found);

struct AtLength {
  std::uint64_t data_bits;
  Distance distance;
};
std::string of_profile(const Chosen& chosen, std::span<const Limit> limits,
                       const std::optional<AtLength>& at = {});

std::string of_weights(const Chosen& chosen, const WeightsRequest& request, std::span<const Count> counts,
                       const std::optional<Risk>& risk);

std::string of_best(const BestRequest& request, std::span<const Record> records);

}  // namespace laurentia::polysearch::json
