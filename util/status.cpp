#include "util/status.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <new>

#include "common/error.hpp"
#include "common/host.hpp"

namespace laurentia {

int exit_status_of(const std::exception& error) {
  return dynamic_cast<const std::invalid_argument*>(&error) ? exit_usage : exit_resources;
}

std::string message_of(const std::exception& error) {
  if (!dynamic_cast<const std::bad_alloc*>(&error)) return error.what();
  return "out of host memory: more is needed than the " +
         describe_bytes(static_cast<double>(free_host_bytes())) + " available";
}

void tell(const std::string& message) {
  std::string line = message;
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  std::fprintf(stderr, "%s: %s\n", program_invocation_short_name, line.c_str());
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 40;
  return '"' + std::string(text.substr(0, longest)) + (text.size() > longest ? "...\"" : "\"");
}

}  // namespace laurentia
