// Streams host arrays through a kernel chunk by chunk, in bounded device memory, with the copies and
// the kernels overlapped. Every streamed variant in the suite runs on this.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "common/buffer.hpp"
#include "common/timeline.hpp"

namespace laurentia {

// A lane is a stream with device buffers for one chunk.
enum class Schedule {
  depth_first,    // chunks go round the lanes; each is issued whole: in, kernel, out
  breadth_first,  // for each round of the lanes: all copies in, then all kernels, then all copies out
  by_role,        // one stream copies in, one computes and one copies out; the lanes only lend buffers
  staged,         // for pageable memory: threads, two lanes each, copy through small pinned buffers
};

struct PipelinePlan {
  std::vector<std::size_t> inputs;   // bytes per item of each input array
  std::vector<std::size_t> outputs;  // and of each output array; there may be none
  Schedule schedule = Schedule::by_role;
  std::size_t chunk_items = 0;  // 0 chooses
  int lanes = 0;                // 0 chooses
};

// The best schedule for arrays in this kind of host memory.
inline Schedule schedule_for(Memory memory) {
  return memory == Memory::pageable ? Schedule::staged : Schedule::by_role;
}

// Items [first, first + count) of every array, in device memory aligned to 256 bytes.
struct Chunk {
  static constexpr std::size_t most_arrays = 4;

  std::size_t index;
  std::size_t first;
  std::size_t count;
  int lane;  // two chunks of one lane never compute at the same time, so scratch can be kept per lane
  cudaStream_t stream;
  std::array<void*, most_arrays> inputs;
  std::array<void*, most_arrays> outputs;

  template <class T>
  const T* input(std::size_t array) const {
    return static_cast<const T*>(inputs[array]);
  }
  template <class T>
  T* output(std::size_t array) const {
    return static_cast<T*>(outputs[array]);
  }
};

struct HostArrays {
  std::vector<const void*> inputs;
  std::vector<void*> outputs;
  std::size_t items;
};

class Pipeline {
 public:
  // Queues a chunk's work on chunk.stream. Calls never overlap, but under Schedule::staged they come
  // from several threads and in no fixed order.
  using Kernel = std::function<void(const Chunk&)>;

  static constexpr std::size_t most_device_bytes = std::size_t{512} << 20;
  static constexpr int most_lanes = 128;

  // Fills in a plan's choices for runs of about `items`. A plan that needs more than most_device_bytes
  // is a std::invalid_argument.
  static PipelinePlan settle(PipelinePlan plan, std::size_t items);

  // Settles the plan and allocates everything.
  Pipeline(PipelinePlan plan, std::size_t items);
  ~Pipeline();

  const PipelinePlan& plan() const { return plan_; }
  std::size_t chunks(std::size_t items) const;

  // Returns when the outputs are complete. It does not wait for work on the caller's streams.
  void run(const HostArrays& arrays, const Kernel& kernel, Timeline* timeline = nullptr);

  // Records what run() would do as a CUDA graph, which replay() launches with one call. The arrays must
  // be pinned.
  void capture(const HostArrays& arrays, const Kernel& kernel);
  void replay();

 private:
  struct Lane;
  class Pass;

  void finish();

  PipelinePlan plan_;
  DeviceBuffer<std::byte> device_;
  HostBuffer<std::byte> ring_;
  std::vector<Stream> streams_;
  std::vector<Lane> lanes_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> graph_;
};

// Copies between a device array and host memory of either kind, and returns when done. A large
// pageable array goes through the staged pipeline, several times faster than cudaMemcpy.
void upload_bytes(void* device, const void* host, std::size_t bytes);
void download_bytes(void* host, const void* device, std::size_t bytes);

}  // namespace laurentia
