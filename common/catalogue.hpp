// What a CRC is, and the CRCs that have names.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/gf2.hpp"

namespace laurentia {

// The six parameters of Ross Williams's model.
struct CrcModel {
  int width = 0;             // 1 to 64
  std::uint64_t poly = 0;    // highest power first, without the x^width term
  std::uint64_t init = 0;    // the register before the first bit, never reflected
  bool refin = false;        // each byte enters lowest bit first
  bool refout = false;       // the register is reflected at the end,
  std::uint64_t xorout = 0;  // and then XORed with this

  constexpr gf2::Modulus modulus() const { return {width, poly}; }
  bool operator==(const CrcModel&) const = default;
};

// `model`, with the x^width term dropped if `poly` has it. Any other value that does not fit the width
// is a std::invalid_argument.
CrcModel validated(CrcModel model);

struct NamedModel {
  std::string_view name;
  CrcModel model;
  std::uint64_t check;          // the CRC of "123456789"
  std::string_view alias_list;  // separated by spaces

  std::vector<std::string_view> aliases() const;
};

// Every catalogued model of up to 64 bits, by width and then by name.
std::span<const NamedModel> catalogue();

// By name or alias. Letter case and punctuation do not matter, and "CRC-16/" and the like may be left
// out where only one model fits. An unknown name is a std::invalid_argument that suggests near ones.
const NamedModel& find_model(std::string_view name);

// For a name that people use for different CRCs: which one find_model gives, and what else goes by the
// name, in one line. Empty for any other name.
std::string ambiguity_note(std::string_view name);

}  // namespace laurentia
