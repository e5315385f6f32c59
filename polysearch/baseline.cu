// The classic search: a thread per candidate, which long-divides every error pattern. The candidates are
// split among host threads, each with a stream of its own, and a flag for each comes back to be scanned.
#include "polysearch/baseline.hpp"

#include <omp.h>

#include "common/host.hpp"

namespace laurentia::polysearch {
namespace {

constexpr int threads = 256;
constexpr int words = most_classic_length / 32;

__device__ void flip(std::uint32_t* bits, int at) { bits[at / 32] ^= 1U << at % 32; }
__device__ bool bit_of(const std::uint32_t* bits, int at) { return bits[at / 32] >> at % 32 & 1; }

// Schoolbook division: bring down a bit, and subtract the polynomial whenever it goes.
__device__ bool divides(std::uint64_t polynomial, int width, const std::uint32_t* error, int length) {
  std::uint64_t remainder = 0;
  for (int at = length - 1; at >= 0; --at) {
    remainder = remainder << 1 | bit_of(error, at);
    if (remainder >> width) remainder ^= polynomial;
  }
  return remainder == 0;
}

__device__ bool detects_all(std::uint64_t polynomial, int width, int length, int hd) {
  std::uint32_t error[words] = {};
  for (int i = 0; i < length && hd > 2; ++i) {
    flip(error, i);
    for (int j = i + 1; j < length; ++j) {
      flip(error, j);
      if (divides(polynomial, width, error, length)) return false;
      for (int k = j + 1; k < length && hd > 3; ++k) {
        flip(error, k);
        if (divides(polynomial, width, error, length)) return false;
        flip(error, k);
      }
      flip(error, j);
    }
    flip(error, i);
  }
  return true;
}

__global__ void classic_kernel(Koopman first, unsigned count, Goal goal, unsigned char* flags) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) flags[i] = detects_all((first + i) << 1 | 1, goal.width, goal.length(), goal.hd);
}

}  // namespace

void classic_search(const Goal& goal, std::vector<Koopman>& survivors, Run& run) {
  run.enter(Stage::alloc);
  const std::size_t count = std::size_t{1} << (goal.width - 1);
  const Koopman first = count;
  const int device = current_device();
  const std::vector<Stream> streams(std::min(thread_count(), 8));
  DeviceBuffer<unsigned char> device_flags = run.output<unsigned char>(count);
  HostBuffer<unsigned char> flags(count, Memory::pinned);

  run.enter(Stage::pipeline);
  const std::size_t share = ceil_div(count, streams.size());
  FirstError error;
#pragma omp parallel for num_threads(streams.size())
  for (std::size_t part = 0; part < streams.size(); ++part) {
    error.guard([&] {
      const std::size_t start = part * share;
      if (start >= count) return;
      const std::size_t size = std::min(share, count - start);
      check(cudaSetDevice(device), "choose the device");
      classic_kernel<<<ceil_div(size, threads), threads, 0, streams[part]>>>(first + start, size, goal,
                                                                             device_flags.data() + start);
      check_launch("run the classic search");
      check(cudaMemcpyAsync(&flags[start], device_flags.data() + start, size, cudaMemcpyDeviceToHost,
                            streams[part]),
            "fetch the flags");
      synchronize(streams[part]);
    });
  }
  error.rethrow();
  survivors.clear();
  for (std::size_t i = 0; i < count; ++i) {
    if (flags[i] && first + i <= reciprocal_of(first + i)) survivors.push_back(first + i);
  }

  run.enter(Stage::free);  // the destructors run inside this stage
}

}  // namespace laurentia::polysearch
