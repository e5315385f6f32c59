// The command line that every program shares. CLI11 is slow to compile: include this in main.cpp only.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>

#include "util/benchmark.hpp"
#include "util/tool.hpp"

namespace laurentia {

class Program {
 public:
  // `examples` ends the --help text.
  Program(const std::string& name, const std::string& summary, const std::string& examples);

  // Holds the benchmark's options already. Add the program's own, and subcommands.
  CLI::App& app() { return app_; }
  const Settings& settings() const { return settings_; }

  // Parses, calls `body`, and returns its exit status. An exception becomes one line on standard error
  // and the status that belongs to it. A benchmark option given with a subcommand is refused.
  int main(int argc, char** argv, const std::function<int()>& body);

 private:
  CLI::App app_;
  Settings settings_;
};

// For ->transform(): lets an integer option take 1e6, 64Ki and the like.
CLI::Validator as_size();

// --backend, --device, --threads and --timing, for a tool subcommand.
void add_tool_options(CLI::App& command, ToolOptions& options);

}  // namespace laurentia
