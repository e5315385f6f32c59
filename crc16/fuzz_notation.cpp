#include <stdexcept>

#include "crc16/tool/notation.hpp"

namespace {

void read_hex(const std::string& text) { laurentia::crc::parse_hex_bytes(text); }
void read_name(const std::string& text) { laurentia::find_model(text); }
void read_polynomial(const std::string& text) {
  laurentia::crc::choose_model({.width = 64 - static_cast<int>(text.size() % 19), .poly = text});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  for (const auto read : {read_hex, read_name, read_polynomial}) {
    try {
      read({data, size});
    } catch (const std::invalid_argument&) {
      continue;
    }
  }
  return 0;
}
