// Models, checksums and bytes as people type and read them. Bad text is an InputError.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/catalogue.hpp"

namespace laurentia::crc {

inline constexpr std::string_view default_model = "CRC-16/XMODEM";

// A name, or parameters. Parameters beside a name replace that model's own.
struct ModelOptions {
  std::optional<std::string> name;
  std::optional<int> width;
  std::optional<std::string> poly, init, xorout;
  std::optional<bool> refin, refout;

  bool operator==(const ModelOptions&) const = default;
};

// Says on standard error which model an ambiguous name was taken for.
CrcModel choose_model(const ModelOptions& options);
const NamedModel& model_called(std::string_view name);

// The catalogue's name for it, or else its parameters.
std::string describe(const CrcModel& model);

inline constexpr int digits_in(int width) { return (width + 3) / 4; }

// In lower case, with as many digits as the width needs and no prefix.
std::string hex_digits(std::uint64_t value, int width);

bool is_hex(std::string_view text);
std::string_view without_hex_prefix(std::string_view text);

// Takes "313233", "31 32 33", "0x31, 0x32", "{0x1, 0x2}", "31:32-33" and "\x31\x32".
std::string parse_hex_bytes(std::string_view text);

}  // namespace laurentia::crc
