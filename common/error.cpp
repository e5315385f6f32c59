#include "common/error.hpp"

#include <array>
#include <cstdio>

namespace laurentia {

std::string describe_bytes(double bytes) {
  constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  std::array<char, 40> text{};
  std::snprintf(text.data(), text.size(), "%.4g %s", bytes, units[unit]);
  return text.data();
}

}  // namespace laurentia
