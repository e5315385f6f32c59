// Checksum lists, in sha256sum's two forms: "31c3  name" and "CRC-16/XMODEM (name) = 31c3".
//
// A line that starts with a backslash has its name exactly, with \\, \n and \r for those characters.
// In any other line, blanks around the name are not part of it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "common/catalogue.hpp"

namespace laurentia::crc {

// Each is one line, with its ending.
std::string list_line(const CrcModel& model, std::uint64_t crc, std::string_view name, bool tagged);
std::string verdict_line(std::string_view name, std::string_view verdict);

struct ListEntry {
  CrcModel model;
  std::uint64_t crc = 0;
  std::string name;

  bool operator==(const ListEntry&) const = default;
};

// Parses a list piece by piece, so that its size does not matter.
class ListReader {
 public:
  struct Handlers {
    std::function<void(const ListEntry&)> entry;
    // The message starts "NAME:LINE: ". A line is `damaged` unless it is a title above the first entry.
    std::function<void(const std::string& message, bool damaged)> other_line;
  };

  // `model` is for the lines that name none.
  ListReader(std::string name, const CrcModel& model, Handlers handlers);

  // `text` is whole lines.
  void parse(std::string_view text);

  // All of a file; "-" is standard input.
  static void read(const std::string& path, const CrcModel& model, const Handlers& handlers);

 private:
  void parse_line(std::string_view line, std::size_t number);

  std::string name_;
  CrcModel model_;
  Handlers handlers_;
  std::size_t lines_before_ = 0;
  bool in_entries_ = false;
  std::optional<std::string> last_tag_;  // most lists repeat one
  CrcModel last_model_;
};

}  // namespace laurentia::crc
