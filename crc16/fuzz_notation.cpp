#include <stdexcept>

#include "crc16/tool/notation.hpp"

// The first byte chooses the parser: looking a name up is slow, and would starve the others.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  if (size == 0) return 0;
  const int choice = static_cast<unsigned char>(data[0]);
  const std::string text(data + 1, size - 1);
  try {
    if (choice == 'n') {
      laurentia::find_model(text);
    } else if (choice <= 65) {
      laurentia::crc::choose_model({.width = choice, .poly = text});
    } else {
      laurentia::crc::parse_hex_bytes(text);
    }
  } catch (const std::invalid_argument&) {
    return 0;
  }
  return 0;
}
