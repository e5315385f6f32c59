#include "util/ceilings.hpp"

#include <algorithm>

#include "common/portable.hpp"

namespace laurentia {
namespace {

constexpr int block_threads = 512;
constexpr int loads_in_flight = 4;

__device__ unsigned sink;

__global__ void __launch_bounds__(block_threads)
    read_all(const uint4* __restrict__ words, std::size_t count, int tail) {
  const std::size_t first = std::size_t{blockIdx.x} * (block_threads * loads_in_flight) + threadIdx.x;
  uint4 loaded[loads_in_flight] = {};
#pragma unroll
  for (int i = 0; i < loads_in_flight; ++i) {
    if (first + i * block_threads < count) loaded[i] = words[first + i * block_threads];
  }
  unsigned sum = first < tail ? reinterpret_cast<const unsigned char*>(words + count)[first] : 0;
#pragma unroll
  for (const uint4& word : loaded) sum ^= word.x ^ word.y ^ word.z ^ word.w;
  // A store that may happen, or the compiler would drop the loads.
  if (sum == 0x9e3779b9) sink = sum;
}

}  // namespace

void read_async(std::span<const std::byte> device_bytes, cudaStream_t stream) {
  const std::size_t words = device_bytes.size() / sizeof(uint4);
  const std::size_t blocks = std::max<std::size_t>(1, ceil_div(words, block_threads * loads_in_flight));
  read_all<<<blocks, block_threads, 0, stream>>>(reinterpret_cast<const uint4*>(device_bytes.data()), words,
                                                 device_bytes.size() % sizeof(uint4));
  check_launch("read device memory");
}

void link_ceiling(const std::vector<std::span<const std::byte>>& inputs, Run& run) {
  // Pieces this large copy at the full rate, and an input need not fit the device.
  constexpr std::size_t piece = std::size_t{256} << 20;
  std::size_t largest = 0;
  for (const auto& input : inputs) largest = std::max(largest, input.size());

  run.enter(Stage::alloc);
  DeviceBuffer<std::byte> target(std::min(largest, piece));

  run.enter(Stage::copy_in);
  for (const auto& input : inputs) {
    for (std::size_t at = 0; at < input.size(); at += piece) {
      target.upload(input.subspan(at, std::min(piece, input.size() - at)), run.stream());
    }
  }

  run.enter(Stage::free);
}

}  // namespace laurentia
