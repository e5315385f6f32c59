#include "polysearch/tool/engines.hpp"

#include <algorithm>

#include "common/cuda.hpp"
#include "common/host.hpp"

namespace laurentia::polysearch {

std::unique_ptr<Engine> choose_engine(Tool& tool, double cost, std::uint64_t candidates) {
  // An endless cost must still favour the faster side.
  cost = std::min(cost, 1e30);
  if (tool.choose_backend(cost / cpu_speed(), cost / typical_gpu_speed) == Backend::cpu) return cpu_engine();
  return gpu_engine(GpuOptions{}.fitted(candidates, free_device_bytes()));
}

Effort choose_effort(Tool& tool, double cost, double seconds) {
  // One polynomial's tables outgrow the caches on either side, and on the CPU one thread fills them.
  constexpr double slowdown = 8;
  const double core_speed = cpu_speed() / thread_count();
  const double cpu_seconds = std::min(slowdown * cost / core_speed, seconds);
  const bool gpu =
      tool.choose_backend(cpu_seconds, cpu_seconds * core_speed / typical_gpu_speed) == Backend::gpu;
  return {.seconds = seconds,
          .bytes = std::min(Effort{}.bytes, free_host_bytes() / 2),
          .threads = thread_count(),
          .device_bytes = gpu ? free_device_bytes() / 2 : 0};
}

}  // namespace laurentia::polysearch
