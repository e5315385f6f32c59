// A block transforms one signed histogram at a time in shared memory. Nearly all dual words weigh about
// half the length, so those are tallied in shared memory too, and only the rest in device memory.
#include <algorithm>

#include "common/buffer.hpp"
#include "polysearch/dual.hpp"

namespace laurentia::polysearch::detail {
namespace {

constexpr int spectrum_threads = 512;
constexpr int central_weights = 4096;

// So that a block's 32-bit tallies cannot overflow, and no launch is long.
constexpr std::uint64_t highs_per_launch = 1 << 18;

__global__ void __launch_bounds__(spectrum_threads)
    spectrum_kernel(const std::uint64_t* syndromes, int length, int bits, std::uint64_t first_high,
                    std::uint64_t last_high, unsigned long long* by_weight) {
  __shared__ int block[1 << gpu_transform_bits];
  __shared__ unsigned central[central_weights];
  const int size = 1 << bits;
  const int lightest_central = max(length - central_weights, 0) / 2;
  for (int i = threadIdx.x; i < central_weights; i += spectrum_threads) central[i] = 0;
  for (std::uint64_t high = first_high + blockIdx.x; high < last_high; high += gridDim.x) {
    for (int i = threadIdx.x; i < size; i += spectrum_threads) block[i] = 0;
    __syncthreads();
    for (int i = threadIdx.x; i < length; i += spectrum_threads) {
      atomicAdd(&block[syndromes[i] & (size - 1)], ones(syndromes[i] >> bits & high) % 2 ? -1 : 1);
    }
    __syncthreads();
    for (int half = 1; half < size; half *= 2) {
      for (int pair = threadIdx.x; pair < size / 2; pair += spectrum_threads) {
        const int low = pair + (pair & -half);
        const int other = block[low + half];
        block[low + half] = block[low] - other;
        block[low] += other;
      }
      __syncthreads();
    }
    for (int i = threadIdx.x; i < size; i += spectrum_threads) {
      const int weight = (length - block[i]) / 2;
      const unsigned at = weight - lightest_central;
      at < central_weights ? atomicAdd(&central[at], 1) : atomicAdd(&by_weight[weight], 1);
    }
  }
  __syncthreads();
  for (int i = threadIdx.x; i < central_weights; i += spectrum_threads) {
    if (central[i] != 0) atomicAdd(&by_weight[lightest_central + i], central[i]);
  }
}

}  // namespace

Spectrum spectrum_on_gpu(Koopman polynomial, std::uint64_t length, cudaStream_t stream) {
  const std::vector<std::uint64_t> syndromes = syndromes_of(polynomial, length);
  DeviceBuffer<std::uint64_t> on_device(length);
  DeviceBuffer<unsigned long long> tallies(length + 1);
  on_device.upload(syndromes, stream);
  tallies.fill_bytes(0, stream);

  const int bits = std::min(width_of(polynomial), gpu_transform_bits);
  const std::uint64_t highs = std::uint64_t{1} << (width_of(polynomial) - bits);
  const std::uint64_t blocks = std::min<std::uint64_t>(highs, 4 * device_limits().multiprocessors);
  for (std::uint64_t first = 0; first < highs; first += highs_per_launch) {
    spectrum_kernel<<<blocks, spectrum_threads, 0, stream>>>(
        on_device.data(), length, bits, first, std::min(first + highs_per_launch, highs), tallies.data());
    check_launch("weigh the dual code");
  }
  std::vector<unsigned long long> by_weight(length + 1);
  tallies.download(by_weight, stream);
  synchronize(stream);

  Spectrum spectrum;
  for (std::uint64_t weight = 0; weight <= length; ++weight) {
    if (by_weight[weight] != 0) spectrum[static_cast<std::int64_t>(length - 2 * weight)] = by_weight[weight];
  }
  return spectrum;
}

}  // namespace laurentia::polysearch::detail
