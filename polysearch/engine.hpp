// An engine tests batches of candidates, on the CPU or on the GPU.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "polysearch/plan.hpp"

namespace laurentia::polysearch {

// One of `count` shares of the candidates. They are dealt out in short runs, so that shares cost the same.
struct Shard {
  static constexpr std::uint64_t run = 64;
  static constexpr std::uint64_t most = 1 << 20;

  std::uint64_t index = 0;
  std::uint64_t count = 1;

  // Where this share's candidate number `at` stands among all.
  LAURENTIA_HD std::uint64_t place_of(std::uint64_t at) const {
    return (at / run * count + index) * run + at % run;
  }

  // This share's part of `total` candidates.
  std::uint64_t size_of(std::uint64_t total) const {
    const std::uint64_t rest = total % (run * count);
    return total / (run * count) * run + std::min(rest - std::min(rest, index * run), run);
  }

  bool operator==(const Shard&) const = default;
};

// Ascending candidates: `listed` in host memory, or else a stretch of a shard of the whole width.
struct Batch {
  const Koopman* listed = nullptr;
  std::uint64_t first = 0;
  std::size_t size = 0;
  Shard shard;
  bool both = false;  // else the larger of each reciprocal pair is passed over

  LAURENTIA_HD Koopman at(std::size_t i, int width) const {
    return listed ? listed[i] : Koopman{1} << (width - 1) | shard.place_of(first + i);
  }

  LAURENTIA_HD bool wants(Koopman candidate) const { return both || candidate <= reciprocal_of(candidate); }
};

// Takes survivors in ascending order, some at a time.
using Sink = std::function<void(std::span<const Koopman>)>;

class Engine {
 public:
  virtual ~Engine() = default;

  // The largest batch.
  virtual std::size_t capacity() const = 0;

  // Roughly how much of cost.hpp's work it does in a second.
  virtual double speed() const = 0;

  // Hands `sink` exactly those of `batch` that meet the plan's goal, and returns when it has.
  virtual void test(const Plan& plan, const Batch& batch, const Sink& sink) = 0;
};

// Each uses OpenMP's number of threads.
std::unique_ptr<Engine> cpu_engine();
double cpu_speed();

struct GpuOptions {
  cudaStream_t stream = nullptr;
  std::size_t capacity = std::size_t{1} << 25;     // 16 bytes of device memory each
  std::size_t table_bytes = std::size_t{1} << 30;  // at most; the CPU finishes a candidate that needs more
  std::size_t shared_bytes = 0;                    // per block, if less than the device offers

  // For a search of this many candidates, within a share of the memory that is free.
  GpuOptions fitted(std::uint64_t candidates, std::size_t free_bytes) const {
    GpuOptions options = *this;
    options.capacity =
        std::max<std::uint64_t>(std::min<std::uint64_t>({capacity, candidates, free_bytes / 64}), 1);
    options.table_bytes = std::min(table_bytes, free_bytes / 2);
    return options;
  }
};

// On the calling thread's current device.
std::unique_ptr<Engine> gpu_engine(const GpuOptions& options = {});
inline constexpr double typical_gpu_speed = 5e11;

}  // namespace laurentia::polysearch
