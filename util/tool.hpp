// What the tool subcommands share: the choice of back end, and --timing.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "util/benchmark.hpp"

namespace laurentia {

struct ToolOptions {
  std::optional<Backend> backend;  // none: auto
  std::optional<int> device;
  int threads = 0;
  bool timing = false;
};

class Tool {
 public:
  // Applies --threads and starts the clock.
  explicit Tool(const ToolOptions& options);

  // Takes estimates of the work on each side, and starts the GPU if it is chosen. Under auto, the
  // driver is not touched unless the GPU would win with its start-up counted.
  Backend choose_backend(double cpu_seconds, double gpu_seconds);

  // Ends a step, such as "read" or "compute". Steps of one name add up.
  void lap(const std::string& step);

  // Prints the steps, if --timing was given.
  void report() const;

 private:
  ToolOptions options_;
  bool gpu_started_ = false;
  std::vector<std::pair<std::string, double>> steps_;
  Stopwatch clock_;
};

}  // namespace laurentia
