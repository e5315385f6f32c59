// Any CRC of 1 to 64 bits, on the CPU. crc16/gpu.hpp has the same for the GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "common/catalogue.hpp"

namespace laurentia::crc {

using Bytes = std::span<const std::byte>;

inline Bytes bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }

// Lookup tables, or carry-less multiplication on vectors of 128, 256 or 512 bits.
enum class CpuPath { tables, clmul128, clmul256, clmul512 };

// The paths that this processor can run, fastest last.
std::span<const CpuPath> cpu_paths();
std::string_view name_of(CpuPath path);

// Takes some tens of microseconds to make, and is cheap to copy. Any number of threads may share one.
// `threads` is an upper limit, and 0 means all: short inputs stay on the calling thread.
class Engine {
 public:
  // A model that validated() refuses, or a path that is not in cpu_paths(), is a std::invalid_argument.
  explicit Engine(const CrcModel& model, CpuPath path = cpu_paths().back());
  explicit Engine(std::string_view model_name) : Engine(find_model(model_name).model) {}

  const CrcModel& model() const;
  CpuPath path() const;

  std::uint64_t checksum(Bytes message, int threads = 0) const { return extend(empty(), message, threads); }

  // The CRC of no bytes, where a chain of extend() calls starts.
  std::uint64_t empty() const { return empty_; }

  // The CRC of A followed by `more`, from the CRC of A.
  std::uint64_t extend(std::uint64_t crc, Bytes more, int threads = 0) const;

  // The CRC of A followed by B, from the CRC of each and the length of B in bytes.
  std::uint64_t combine(std::uint64_t first, std::uint64_t second, std::uint64_t second_size) const;

  // results[i] is the CRC of bytes [offsets[i], offsets[i + 1]). There is one offset more than there are
  // results. Offsets that decrease or lie outside `bytes` are a std::invalid_argument.
  void checksum_batch(Bytes bytes, std::span<const std::uint64_t> offsets, std::span<std::uint64_t> results,
                      int threads = 0) const;

 private:
  class Core;

  std::shared_ptr<const Core> core_;
  std::uint64_t empty_;
};

namespace detail {

// What each message of a batch costs besides its bytes, for sharing a batch out evenly.
inline constexpr std::uint64_t overhead_bytes = 32;

void require_one_more_offset(std::size_t offsets, std::size_t results);
void require_ordered(std::span<const std::uint64_t> offsets, std::size_t bytes, int threads);

}  // namespace detail
}  // namespace laurentia::crc
