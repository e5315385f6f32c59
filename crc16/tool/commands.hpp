// The subcommands. Each returns the exit status.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crc16/tool/notation.hpp"
#include "util/tool.hpp"

namespace laurentia::crc {

struct Source {
  enum class Kind { file, hex, text };
  Kind kind;
  std::string argument;
};

struct SumOptions {
  ModelOptions model;
  ToolOptions tool;
  std::vector<Source> sources;  // in the order given; none means standard input
  bool tagged = false;

  // With `check`, the sources are lists.
  bool check = false;
  bool quiet = false;
  bool status_only = false;
  bool ignore_missing = false;
};

int sum(const SumOptions& options);
int check_lists(const SumOptions& options);

// All of them, or just those named.
int list_models(const std::vector<std::string>& names);

int identify(const std::vector<Source>& codewords);

}  // namespace laurentia::crc
