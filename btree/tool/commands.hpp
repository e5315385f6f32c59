// Rodinia's command files.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "util/text.hpp"

namespace laurentia::btree {

struct Command {
  char letter;  // in lower case
  std::array<std::int64_t, 2> operands;
};

// The commands up to `q` or the end. An InputError gives the line of one that is unknown or incomplete.
std::vector<Command> parse_commands(TextReader& text);

}  // namespace laurentia::btree
