// Times device work alone: no launch gap, and a known cache state.
#pragma once

#include <functional>
#include <optional>

#include "common/buffer.hpp"

namespace laurentia {

class KernelTimer {
 public:
  explicit KernelTimer(bool flush_cache) : flush_cache_(flush_cache) {}

  // `issue_s` is how long the host takes to queue the work.
  double on_gpu(const std::function<void()>& launch, double issue_s, cudaStream_t stream);
  static double on_cpu(const std::function<void()>& work);

 private:
  struct OnDevice {
    DeviceBuffer<std::byte> filler;
    Event start{Event::Use::timing};
    Event stop{Event::Use::timing};
  };

  bool flush_cache_;
  std::optional<OnDevice> device_;
};

}  // namespace laurentia
