// The launchers of the tuned kernels. Word is std::uint32_t for widths up to 32, and else std::uint64_t.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "crc16/gpu_tables.hpp"

namespace laurentia::crc::detail {

template <class Word>
struct DeviceModel {
  Layout<Word> layout;
  const GpuTables<Word>* tables;
};

struct MessageJob {
  std::span<const std::byte> bytes;
  const std::uint64_t* previous;  // the CRC of what came before, or null
  std::uint64_t* result;
};

struct BatchJob {
  std::span<const std::byte> bytes;
  const std::uint64_t* offsets;
  std::span<std::uint64_t> results;
};

template <class Word>
void launch(const DeviceModel<Word>& model, const MessageJob& job, cudaStream_t stream);
template <class Word>
void launch(const DeviceModel<Word>& model, const BatchJob& job, cudaStream_t stream);

}  // namespace laurentia::crc::detail
