#include "util/kernel_timer.hpp"

#include <algorithm>

#include "common/stopwatch.hpp"
#include "util/ceilings.hpp"

namespace laurentia {
namespace {

// Keeps the stream busy while the host queues what follows. It ends by itself, so a launch that
// synchronises cannot deadlock against it.
__global__ void hold_stream(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) continue;
}

}  // namespace

double KernelTimer::on_gpu(const std::function<void()>& launch, double issue_s, cudaStream_t stream) {
  if (!device_) {
    device_.emplace();
    device_->filler = DeviceBuffer<std::byte>(flush_cache_ ? 2 * device_limits().l2_bytes : 0);
    device_->filler.fill_bytes(1, stream);
  }
  // Flushing by reading leaves clean lines. Writing would leave dirty ones, for the timed kernel to evict.
  if (flush_cache_) read_async(device_->filler, stream);

  constexpr double fastest_clock_hz = 3e9;
  hold_stream<<<1, 1, 0, stream>>>(
      static_cast<long long>(std::min(2 * issue_s + 50e-6, 2e-3) * fastest_clock_hz));
  device_->start.record(stream);
  launch();
  device_->stop.record(stream);
  check_launch("launch a kernel");
  return device_->stop.seconds_since(device_->start);
}

double KernelTimer::on_cpu(const std::function<void()>& work) {
  const Stopwatch clock;
  work();
  return clock.seconds();
}

}  // namespace laurentia
