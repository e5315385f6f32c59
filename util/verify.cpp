#include "util/verify.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

namespace laurentia {

void poison_bytes(std::span<std::byte> bytes) {
  constexpr std::size_t piece = 1 << 20;
#pragma omp parallel for if (bytes.size() > 4 * piece)
  for (std::size_t at = 0; at < bytes.size(); at += piece) {
    std::memset(&bytes[at], poison_byte, std::min(piece, bytes.size() - at));
  }
}

std::string exact_text(float value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), value).ptr};
}

}  // namespace laurentia
