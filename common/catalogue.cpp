#include "common/catalogue.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>
#include <stdexcept>

namespace laurentia {
namespace {

constexpr std::size_t longest_name = 40;
constexpr std::size_t most_edits = 2;
constexpr std::size_t most_suggestions = 4;

struct SharedName {
  std::string_view name;
  std::string_view others;
};

constexpr std::string_view other_ccitts =
    "CRC-16/IBM-3740 (\"CCITT-FALSE\"), CRC-16/XMODEM, CRC-16/SPI-FUJITSU (\"AUG-CCITT\") and "
    "CRC-16/IBM-SDLC";
constexpr SharedName shared_names[] = {
    {"CRC-8", "CRC-8/MAXIM-DOW, CRC-8/SAE-J1850, CRC-8/DVB-S2 and CRC-8/I-432-1"},
    {"CRC-16", "CRC-16/MODBUS, CRC-16/XMODEM, CRC-16/IBM-3740, CRC-16/KERMIT and CRC-16/UMTS"},
    {"CRC-IBM", "CRC-16/MODBUS and CRC-16/UMTS"},
    {"CCITT", other_ccitts},
    {"CRC-CCITT", other_ccitts},
    {"CRC-16/CCITT", other_ccitts},
    {"CRC-64", "CRC-64/XZ, CRC-64/GO-ISO, CRC-64/REDIS and CRC-64/NVME"},
};

// Upper-case letters and digits only, so that "crc32c" is "CRC-32C".
std::string key_of(std::string_view name) {
  std::string key;
  for (const unsigned char c : name) {
    if (std::isalnum(c) != 0 || c >= 0x80) key += static_cast<char>(std::toupper(c));
  }
  return key;
}

// "CRC-16/USB" is "USB".
std::string_view last_part(std::string_view name) { return name.substr(name.find('/') + 1); }

std::vector<std::string_view> names_of(const NamedModel& entry) {
  std::vector<std::string_view> names = entry.aliases();
  names.insert(names.begin(), entry.name);
  return names;
}

// Exact up to most_edits.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  if (a.size() > b.size() + most_edits || b.size() > a.size() + most_edits) return most_edits + 1;
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1])});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row.back();
}

// 0 for the whole name, 1 for its last part, and more for a name that has to be edited or completed.
std::size_t remoteness(const std::string& key, std::string_view name) {
  const std::string whole = key_of(name);
  if (key == whole) return 0;
  const std::size_t edits = std::min(edit_distance(key, whole), edit_distance(key, key_of(last_part(name))));
  const bool is_part = key.size() >= 3 && whole.contains(key);
  return 1 + (is_part ? std::min<std::size_t>(edits, 1) : edits);
}

struct Match {
  std::size_t remoteness;
  std::string_view name;
  const NamedModel* entry;
};

// Each model's nearest name, nearest first.
std::vector<Match> near_matches(const std::string& key) {
  std::vector<Match> matches;
  if (key.empty() || key.size() > longest_name) return matches;
  for (const NamedModel& entry : catalogue()) {
    Match best{2 + std::min(key.size() / 3, most_edits), {}, nullptr};
    for (const std::string_view name : names_of(entry)) {
      if (const std::size_t far = remoteness(key, name); far < best.remoteness) best = {far, name, &entry};
    }
    if (best.entry) matches.push_back(best);
  }
  std::ranges::stable_sort(matches, {}, &Match::remoteness);
  return matches;
}

std::string hex(std::uint64_t value) {
  char digits[16];
  return "0x" + std::string(digits, std::to_chars(digits, digits + sizeof digits, value, 16).ptr);
}

}  // namespace

CrcModel validated(CrcModel model) {
  if (model.width < 1 || model.width > 64) {
    throw std::invalid_argument("a CRC's width must be from 1 to 64, not " + std::to_string(model.width));
  }
  const std::uint64_t mask = gf2::low_mask(model.width);
  if (model.poly >> (model.width - 1) >> 1 == 1) model.poly &= mask;
  for (const auto& [name, value] :
       {std::pair{"poly ", model.poly}, {"init ", model.init}, {"xorout ", model.xorout}}) {
    if (value <= mask) continue;
    throw std::invalid_argument(name + hex(value) + " does not fit width " + std::to_string(model.width));
  }
  return model;
}

std::vector<std::string_view> NamedModel::aliases() const {
  std::vector<std::string_view> names;
  for (std::size_t at = 0; at < alias_list.size(); at += names.back().size() + 1) {
    names.push_back(alias_list.substr(at, alias_list.find(' ', at) - at));
  }
  return names;
}

const NamedModel& find_model(std::string_view name) {
  const std::string key = key_of(name);
  for (const NamedModel& entry : catalogue()) {
    if (std::ranges::contains(names_of(entry), key, key_of)) return entry;
  }
  const std::vector<Match> matches = near_matches(key);
  if (std::ranges::count(matches, 1, &Match::remoteness) == 1) return *matches.front().entry;
  if (key == "CRC82DARC") throw std::invalid_argument("CRC-82/DARC is wider than the limit of 64 bits");

  std::string message = "no CRC model is called \"" + std::string(name.substr(0, longest_name)) + "\"";
  const std::size_t shown = std::min(matches.size(), most_suggestions);
  for (std::size_t i = 0; i < shown; ++i) {
    message += i == 0 ? "; did you mean " : i + 1 < shown ? ", " : " or ";
    message += matches[i].name;
  }
  throw std::invalid_argument(message + (shown != 0 ? "?" : "; `crc16 models` lists them"));
}

std::string ambiguity_note(std::string_view name) {
  for (const SharedName& shared : shared_names) {
    if (key_of(shared.name) != key_of(name)) continue;
    return std::string(shared.name) + " is taken as " + std::string(find_model(name).name) +
           "; the name is also used for " + std::string(shared.others);
  }
  return {};
}

}  // namespace laurentia
