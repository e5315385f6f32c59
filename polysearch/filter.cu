// The filters: one warp per candidate, with its tables in shared memory.
//
// Atomic exchanges order the lanes, so a warp needs no barrier between steps, and it stops at the first
// collision. No set of bits is formed twice in a round, so a collision is always between different sets.
#include <algorithm>

#include "polysearch/collisions.hpp"
#include "polysearch/kernels.hpp"
#include "polysearch/windows.cuh"

namespace laurentia::polysearch::detail {
namespace {

constexpr int in_flight = Filter::step / warp_size;

struct Shape {
  int rounds, key_bits, positions, left, right;
  const std::uint32_t* tuples;
};

__device__ void start_round(Collisions& tables, std::uint32_t* memory, int key_bits) {
  __syncwarp();
  if (!tables.start_round()) return;
  for (int i = threadIdx.x; i < Collisions::words(key_bits); i += warp_size) memory[i] = 0;
  __syncwarp();
}

__device__ bool any_repeats(const Collisions& tables, const std::uint32_t (&sums)[in_flight]) {
  bool found = false;
#pragma unroll
  for (const std::uint32_t sum : sums) found |= tables.repeats(sum);
  return __any_sync(whole_warp, found);
}

// Each round goes on along the output: the same errors, shifted, under other keys.
__device__ bool pairs_collide(Koopman candidate, const Shape& shape, Collisions& tables,
                              std::uint32_t* memory) {
  Windows<std::uint32_t> windows(candidate);
  for (int round = 0; round < shape.rounds; ++round) {
    start_round(tables, memory, shape.key_bits);
    for (int position = 0; position < shape.positions; position += Filter::step) {
      std::uint32_t sums[in_flight];
#pragma unroll
      for (std::uint32_t& sum : sums) sum = tables.replace(Collisions::scatter(windows.next()));
      if (any_repeats(tables, sums)) return true;
    }
  }
  return false;
}

__device__ bool tuples_collide(Koopman candidate, const Shape& shape, Collisions& tables,
                               std::uint32_t* memory) {
  std::uint32_t* syndromes = memory + Collisions::words(shape.key_bits);
  Windows<std::uint32_t> windows(candidate);
  __syncwarp();
  for (int base = 0; base <= shape.positions; base += warp_size) {
    const std::uint32_t window = windows.next();
    syndromes[base + threadIdx.x] = base + threadIdx.x == 0 ? 0 : window;
  }
  const std::uint32_t* tuples = shape.tuples + threadIdx.x;
  for (int round = 0; round < shape.rounds; ++round) {
    start_round(tables, memory, shape.key_bits);
    for (int done = 0; done < shape.left; done += Filter::step, tuples += Filter::step) {
#pragma unroll
      for (int i = 0; i < in_flight; ++i) {
        const std::uint32_t tuple = __ldg(tuples + i * warp_size);
        if (tuple != 0) tables.replace(tuple_sum(syndromes, tuple));
      }
    }
    __syncwarp();
    for (int done = 0; done < shape.right; done += Filter::step, tuples += Filter::step) {
      std::uint32_t sums[in_flight];
#pragma unroll
      for (int i = 0; i < in_flight; ++i) {
        const std::uint32_t tuple = __ldg(tuples + i * warp_size);
        sums[i] = tables.match(tuple_sum(syndromes, tuple)) | (tuple == 0 ? ~0U : 0);
      }
      if (any_repeats(tables, sums)) return true;
    }
  }
  return false;
}

template <bool with_tuples>
__global__ void __launch_bounds__(warp_size) filter_kernel(Koopman* candidates, unsigned count, Shape shape) {
  extern __shared__ std::uint32_t memory[];
  Collisions tables(memory, shape.key_bits);
  Koopman next = candidates[blockIdx.x];
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) {
    const Koopman candidate = next;
    if (i + gridDim.x < count) next = candidates[i + gridDim.x];
    const bool rejected = with_tuples ? tuples_collide(candidate, shape, tables, memory)
                                      : pairs_collide(candidate, shape, tables, memory);
    if (rejected && threadIdx.x == 0) candidates[i] = 0;
  }
}

}  // namespace

void run_filter(const Launch& launch, const Filter& filter, const std::uint32_t* tuples, int rounds) {
  const bool with_tuples = !filter.tuples.empty();
  const auto kernel = with_tuples ? filter_kernel<true> : filter_kernel<false>;
  const std::size_t words =
      Collisions::words(filter.key_bits) + (with_tuples ? round_up(filter.positions + 1, warp_size) : 0);
  const std::size_t shared_bytes = words * sizeof(std::uint32_t);
  // Several waves, as candidates differ in cost.
  const std::size_t blocks =
      std::min(launch.candidates.size(), 8 * resident_blocks(kernel, warp_size, shared_bytes, launch.limits));
  kernel<<<blocks, warp_size, shared_bytes, launch.stream>>>(
      launch.candidates.data(), launch.candidates.size(),
      {rounds, filter.key_bits, filter.positions, filter.left, filter.right, tuples});
  check_launch("run a filter");
}

}  // namespace laurentia::polysearch::detail
