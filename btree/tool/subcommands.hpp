// The tool subcommands. Each returns its exit status.
#pragma once

#include <string>

#include "util/tool.hpp"

namespace laurentia::btree {

struct Request {
  ToolOptions options;
  std::string keys;       // the file of keys
  std::string format;     // of that file: "rodinia", "list", or empty if it is evident
  std::string questions;  // the file of queries, ranges or commands
  std::string low, high;
  std::string output;
  std::size_t count = 0;

  // The output's path, or `otherwise` if none was given. An InputError if the files clash.
  std::string checked_output(const std::string& otherwise) const;
};

int find_keys(const Request& request);
int count_ranges(const Request& request);
int scan_range(const Request& request);
int generate_keys(const Request& request);
int run_commands(const Request& request);

}  // namespace laurentia::btree
