// Any CRC of 1 to 64 bits, on the GPU. This header compiles without nvcc.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "common/pipeline.hpp"
#include "crc16/crc.hpp"

namespace laurentia::crc {

// Holds a model's tables on the device that is current when it is made, and works on that device.
// Any number of threads and streams may share one. Keep it until the work that it queued is done.
class GpuEngine {
 public:
  explicit GpuEngine(const CrcModel& model);
  explicit GpuEngine(std::string_view model_name) : GpuEngine(find_model(model_name).model) {}
  GpuEngine(GpuEngine&&) noexcept;
  GpuEngine& operator=(GpuEngine&&) noexcept;
  ~GpuEngine();

  // The same model on the CPU, for combine() and empty().
  const Engine& cpu() const { return cpu_; }

  // Each asynchronous call queues one kernel, and neither allocates nor synchronises. Everything that
  // it is given lies in device memory; the bytes may have any alignment and length.
  void checksum_async(Bytes message, std::uint64_t* result, cudaStream_t stream) const;

  // Replaces *crc, the CRC of A, with that of A followed by `more`.
  void extend_async(std::uint64_t* crc, Bytes more, cudaStream_t stream) const;

  // As Engine::checksum_batch, except that the host cannot check the offsets: bad ones give wrong
  // results, though no access outside the three arrays.
  void checksum_batch_async(Bytes bytes, std::span<const std::uint64_t> offsets,
                            std::span<std::uint64_t> results, cudaStream_t stream) const;

  // These take host or device memory, read it after the work queued on `stream`, and wait for the answer.
  std::uint64_t checksum(Bytes message, cudaStream_t stream = nullptr) const {
    return extend(cpu_.empty(), message, stream);
  }
  std::uint64_t extend(std::uint64_t crc, Bytes more, cudaStream_t stream = nullptr) const;

  // Each array that lies in host memory gets a whole copy on the device. Offsets there are checked.
  void checksum_batch(Bytes bytes, std::span<const std::uint64_t> offsets, std::span<std::uint64_t> results,
                      cudaStream_t stream = nullptr) const;

 private:
  friend class Streamer;
  class Tables;
  struct Scratch;

  Engine cpu_;
  std::shared_ptr<const Tables> tables_;
  std::unique_ptr<Scratch> scratch_;
};

// Sends host memory through the chunk pipeline, so that the copies and the kernels overlap and the
// device memory is bounded. For one thread at a time.
class Streamer {
 public:
  // Sized for calls with about `bytes` of that kind of memory; any length and kind will work.
  Streamer(const GpuEngine& engine, Memory memory, std::size_t bytes);

  std::uint64_t checksum(Bytes message, Timeline* timeline = nullptr) {
    return extend(cpu_.empty(), message, timeline);
  }
  std::uint64_t extend(std::uint64_t crc, Bytes more, Timeline* timeline = nullptr);

  const PipelinePlan& plan() const { return pipeline_.plan(); }

 private:
  Engine cpu_;
  std::shared_ptr<const GpuEngine::Tables> tables_;
  Pipeline pipeline_;
  DeviceBuffer<std::uint64_t> of_chunk_;
};

}  // namespace laurentia::crc
