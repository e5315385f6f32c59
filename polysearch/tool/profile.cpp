#include <algorithm>

#include "polysearch/tool/engines.hpp"
#include "polysearch/tool/json.hpp"
#include "polysearch/tool/wording.hpp"
#include "util/status.hpp"

namespace laurentia::polysearch {
namespace {

std::string padded(std::string text, std::size_t size) {
  text.resize(std::max(size, text.size() + 1), ' ');
  return text;
}

std::string factors_text(Koopman polynomial) {
  const std::vector<Koopman> factors = factors_of(polynomial);
  if (factors.size() == 1)
    return period_of(polynomial) == gf2::low_mask(width_of(polynomial)) ? "irreducible, primitive"
                                                                        : "irreducible";
  std::string text;
  for (auto at = factors.begin(); at != factors.end();) {
    const auto times = std::count(at, factors.end(), *at);
    text += "(" + to_algebra(*at) + ")" + (times > 1 ? "^" + std::to_string(times) : "");
    at += times;
  }
  return text;
}

std::string models_with(Koopman polynomial) {
  std::string names;
  for (const NamedModel& each : catalogue()) {
    if (koopman_of(each.model.modulus()) == polynomial)
      names.append(names.empty() ? "" : ", ").append(each.name);
  }
  return names;
}

std::string facts_text(const Chosen& chosen) {
  const Koopman polynomial = chosen.polynomial;
  std::string text;
  const auto fact = [&](const char* name, const std::string& value) {
    if (!value.empty()) text += padded(name, 12) + value + "\n";
  };
  fact("polynomial", to_algebra(polynomial));
  fact("width", std::to_string(width_of(polynomial)));
  for (std::size_t i = 0; i < notation_names.size(); ++i)
    fact(notation_names[i], to_text(polynomial, static_cast<Notation>(i)));
  fact("reciprocal", to_text(reciprocal_of(polynomial)) + " (koopman)");
  fact("factors", factors_text(polynomial));
  fact("period", std::to_string(period_of(polynomial)));
  fact("used by", models_with(polynomial));
  fact("checksum", "crc16 sum " + checksum_options(chosen));
  return text;
}

std::string limits_text(const std::vector<Limit>& limits) {
  if (limits.empty()) return "HD 2 at every length\n";
  const std::size_t column = std::max<std::size_t>(std::to_string(limits[0].data_bits).size(), 9) + 5;
  std::string text = padded("HD", 4) + padded("data bits", column) + "undetected with one data bit more\n";
  for (const Limit& limit : limits) {
    text += padded(std::to_string(limit.hd), 4) +
            padded((limit.exact() ? "" : ">= ") + std::to_string(limit.data_bits), column) +
            (limit.exact() ? error_text(limit.error) : "lower bound: beyond the time or memory allowed") +
            "\n";
  }
  return text;
}

std::string distance_text(const json::AtLength& at) {
  const Distance& distance = at.distance;
  return (distance.exact() ? "HD " : "HD >= ") + std::to_string(distance.hd) + " at " +
         std::to_string(at.data_bits) + " data bits; " +
         (distance.exact() ? "undetected: " + error_text(distance.error)
                           : "lower bound: beyond the time or memory allowed") +
         "\n";
}

}  // namespace

int run_profile(const ProfileRequest& request) {
  constexpr double usual_seconds = 10;
  constexpr double seconds_beside_a_length = 2;
  Tool tool(request.tool);
  const Chosen chosen = resolve(request.choice);
  if (request.data_bits) validate_data_bits(*request.data_bits);
  const double seconds = request.seconds.value_or(usual_seconds);
  Effort effort = choose_effort(tool, cost_of_profile(chosen.polynomial), seconds);

  std::optional<json::AtLength> at;
  if (request.data_bits) {
    at = {*request.data_bits, distance_at(chosen.polynomial, *request.data_bits, effort)};
    effort.seconds = request.seconds.value_or(seconds_beside_a_length);
  }
  const std::vector<Limit> limits = profile(chosen.polynomial, effort);
  tool.lap("profile");
  print(request.json
            ? json::of_profile(chosen, limits, at)
            : facts_text(chosen) + "\n" + limits_text(limits) + (at ? "\n" + distance_text(*at) : ""));
  if (!std::ranges::all_of(limits, &Limit::exact) || (at && !at->distance.exact())) {
    tell("some figures are lower bounds; a longer --time-limit may raise or settle them");
  }
  tool.report();
  return exit_ok;
}

}  // namespace laurentia::polysearch
