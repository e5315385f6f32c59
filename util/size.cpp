#include "util/size.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <format>

#include "util/status.hpp"

namespace laurentia {
namespace {

// What a suffix multiplies by, or 0 if it is unknown.
long double scale_of(std::string suffix) {
  std::ranges::transform(suffix, suffix.begin(), [](unsigned char c) { return std::tolower(c); });
  if (suffix.ends_with('b')) suffix.pop_back();
  if (suffix.empty()) return 1;
  const std::size_t power = std::string_view("kmgt").find(suffix[0]) + 1;
  if (power == 0 || (suffix.size() > 1 && suffix.substr(1) != "i")) return 0;
  return std::pow(suffix.size() > 1 ? 1024.0L : 1000.0L, power);
}

}  // namespace

std::uint64_t parse_size(const std::string& text) {
  long double number = 0;
  const char* end = text.c_str() + text.size();  // libstdc++ needs the zero byte there
  const auto [rest, error] = std::from_chars(text.c_str(), end, number);
  const long double scale = scale_of({rest, end});
  const long double size = std::round(number * scale);
  if (error == std::errc::invalid_argument || scale == 0 || number < 0 || std::isnan(number) ||
      std::abs(size - number * scale) > 1e-6L) {
    throw InputError(in_quotes(text) +
                     " is not a size: write a whole number such as 4096, 1e6, 64Ki or 1GiB");
  }
  if (error != std::errc{} || size >= 0x1p63L)
    throw InputError(in_quotes(text) + " is too large: the limit is 2^63");
  return static_cast<std::uint64_t>(size);
}

std::string short_size(std::uint64_t size) {
  constexpr std::array suffixes{"", "K", "M", "G", "T"};
  std::size_t power = 0;
  for (; size > 0 && size % 1024 == 0 && power + 1 < suffixes.size(); size /= 1024) ++power;
  return std::to_string(size) + suffixes[power];
}

std::string describe_seconds(double seconds) {
  if (seconds >= 999.5) return std::format("{:.0f} s", seconds);
  constexpr std::array units{"s", "ms", "us", "ns"};
  std::size_t unit = 0;
  for (; seconds > 0 && seconds < 0.9995 && unit + 1 < units.size(); ++unit) seconds *= 1000;
  return std::format("{:.3g} {}", seconds, units[unit]);
}

std::string describe_rate(double per_second, std::string_view unit) {
  constexpr std::array prefixes{"", "k", "M", "G", "T", "P"};
  std::size_t power = 0;
  for (; per_second >= 999.5 && power + 1 < prefixes.size(); ++power) per_second /= 1000;
  return std::format("{:.3g} {}{}{}/s", per_second, prefixes[power], power > 0 && unit != "B" ? " " : "",
                     unit);
}

}  // namespace laurentia
