#include "util/tool.hpp"

#include <omp.h>

#include <algorithm>

#include "util/environment.hpp"
#include "util/size.hpp"
#include "util/status.hpp"

namespace laurentia {

Tool::Tool(const ToolOptions& options) : options_(options) {
  if (options.threads > 0) omp_set_num_threads(options.threads);
}

Backend Tool::choose_backend(double cpu_seconds, double gpu_seconds) {
  constexpr double start_and_stop_s = 0.5;
  // Naming a device is asking for it.
  const bool insisted = options_.backend ? *options_.backend == Backend::gpu : options_.device.has_value();
  const bool worth_it =
      !options_.backend && gpu_seconds + (gpu_started_ ? 0 : start_and_stop_s) < cpu_seconds;
  if (!insisted && !worth_it) return Backend::cpu;
  if (gpu_started_) return Backend::gpu;
  try {
    start_gpu(options_.device);
  } catch (const ResourceError&) {
    if (insisted) throw;
    return Backend::cpu;
  }
  gpu_started_ = true;
  lap("init");
  return Backend::gpu;
}

void Tool::lap(const std::string& step) {
  auto found = std::ranges::find(steps_, step, &std::pair<std::string, double>::first);
  if (found == steps_.end()) found = steps_.emplace(found, step, 0);
  found->second += clock_.lap();
}

void Tool::report() const {
  if (!options_.timing) return;
  std::string line = gpu_started_ ? "on the GPU: " : "on the CPU: ";
  double total = 0;
  for (const auto& [step, seconds] : steps_) {
    line += step + " " + describe_seconds(seconds) + ", ";
    total += seconds;
  }
  tell(line + "total " + describe_seconds(total));
}

}  // namespace laurentia
