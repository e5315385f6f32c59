#include "polysearch/tool/json.hpp"

#include <nlohmann/json.hpp>

#include "polysearch/tool/wording.hpp"

namespace laurentia::polysearch::json {
namespace {

using Json = nlohmann::ordered_json;

Json start(const char* kind) {
  Json object;
  object["schema"] = 1;
  object["kind"] = kind;
  return object;
}

Json start(const char* kind, const Chosen& chosen) {
  Json object = start(kind);
  object["name"] = chosen.name();
  object["width"] = width_of(chosen.polynomial);
  for (std::size_t i = 0; i < notation_names.size(); ++i) {
    object[notation_names[i]] = to_text(chosen.polynomial, static_cast<Notation>(i));
  }
  return object;
}

Json entry(int hd, std::uint64_t data_bits, const std::vector<std::uint64_t>& error) {
  Json object;
  object["hd"] = hd;
  object["data_bits"] = data_bits;
  object["exact"] = !error.empty();
  if (!error.empty()) object["error"] = error;
  return object;
}

}  // namespace

std::string search_opening(const Identity& identity, Notation notation) {
  Json object = start("search");
  object["width"] = identity.goal.width;
  object["data_bits"] = identity.goal.data_bits;
  object["hd"] = identity.goal.hd;
  object["both"] = identity.both;
  object["from_candidates"] = identity.candidates != 0;
  if (identity.max_terms != 0) object["max_terms"] = identity.max_terms;
  if (identity.first != 0) object["first"] = identity.first;
  object["notation"] = notation_names[static_cast<int>(notation)];
  std::string text = object.dump();
  text.back() = ',';
  return identity.count ? text : text + "\"polynomials\":[";
}

std::string search_closing(const Identity& identity, std::uint64_t found) {
  return std::string(identity.count ? "" : "],") + "\"count\":" + std::to_string(found) + "}\n";
}

std::string of_profile(const Chosen& chosen, std::span<const Limit> limits,
                       const std::optional<AtLength>& at) {
  Json object = start("profile", chosen);
  object["reciprocal"] = to_text(reciprocal_of(chosen.polynomial));
  for (const Koopman factor : factors_of(chosen.polynomial)) object["factors"].push_back(to_algebra(factor));
  object["period"] = period_of(chosen.polynomial);
  object["crc16_sum"] = checksum_options(chosen);
  object["profile"] = Json::array();
  for (const Limit& limit : limits)
    object["profile"].push_back(entry(limit.hd, limit.data_bits, limit.error));
  if (at) object["distance"] = entry(at->distance.hd, at->data_bits, at->distance.error);
  return object.dump() + "\n";
}

// Counts and probabilities are strings, as they can be beyond the range of a double.
std::string of_weights(const Chosen& chosen, const WeightsRequest& request, std::span<const Count> counts,
                       const std::optional<Risk>& risk) {
  Json object = start("weights", chosen);
  object["data_bits"] = request.data_bits;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    object["weights"][i]["weight"] = i + 1;
    object["weights"][i]["count"] = counts[i].decimal();
  }
  if (risk) {
    object["ber"] = *request.bit_error_rate;
    object["p_undetected"] = probability_text(risk->undetected);
    object["covers_weights_to"] = counts.size();
    object["p_heavier"] = probability_text(risk->heavier);
  }
  return object.dump() + "\n";
}

std::string of_best(const BestRequest& request, std::span<const Record> records) {
  Json object = start("best");
  object["width"] = request.width;
  object["notation"] = notation_names[static_cast<int>(request.notation)];
  for (std::size_t i = 0; i < records.size(); ++i) {
    object["best"][i]["hd"] = records[i].hd;
    object["best"][i]["data_bits"] = records[i].data_bits;
    object["best"][i]["polynomial"] = to_text(records[i].polynomial, request.notation);
  }
  return object.dump() + "\n";
}

}  // namespace laurentia::polysearch::json
