// The search kernels, for the GPU engine. Each writes 0 over the candidates that it rejects.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "common/buffer.hpp"
#include "polysearch/engine.hpp"

namespace laurentia::polysearch::detail {

struct Launch {
  cudaStream_t stream;
  DeviceLimits limits;
  std::span<Koopman> candidates;  // in device memory
};

// The first `rounds` of the filter, whose tuples and places are in device memory. Does nothing if its tables
// do not fit in shared memory.
void run_filter(const Launch& launch, int width, const Filter& filter, const std::uint32_t* tuples,
                const std::uint32_t* places, int rounds);

// Which candidates a rung is for, and how many there are of them.
struct Choice {
  enum Kind { no_parity, parity, all } kind;
  std::size_t count;

  LAURENTIA_HD bool takes(Koopman candidate) const {
    return candidate != 0 && (kind == all || has_parity(candidate) == (kind == parity));
  }
};

void run_enumeration(const Launch& launch, int width, const Rung& rung, Choice choice);

// Keeps its device memory from one rung to the next.
class Meeting {
 public:
  explicit Meeting(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  // False, with nothing done, if one candidate's tables would take more than `most_bytes`.
  bool run(const Launch& launch, int width, const Rung& rung, Choice choice);

 private:
  template <class Word>
  bool run_with(const Launch& launch, const Rung& rung, Choice choice);

  std::size_t most_bytes_;
  DeviceBuffer<std::byte> tables_;
  DeviceBuffer<std::uint32_t> numbers_;
};

// Makes `buffer` hold at least `size` items; it may lose its contents.
template <class T>
void reserve(DeviceBuffer<T>& buffer, std::size_t size) {
  if (buffer.size() >= size) return;
  buffer = {};
  buffer = DeviceBuffer<T>(std::max<std::size_t>(size, 1 << 16));
}

// How many blocks the device runs at once.
template <class Kernel>
std::size_t resident_blocks(Kernel* kernel, int threads, std::size_t shared_bytes,
                            const DeviceLimits& limits) {
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reinterpret_cast<const void*>(kernel), threads,
                                                      shared_bytes),
        "size a launch");
  return static_cast<std::size_t>(blocks) * limits.multiprocessors;
}

}  // namespace laurentia::polysearch::detail
