// The classic forall: blocks of 128, at most 4096 of them, and an unrolled grid-stride loop.
#include <algorithm>

#include "common/cuda.hpp"
#include "forall/add.hpp"

namespace laurentia::loops {
namespace {

constexpr int block_threads = 128;
constexpr std::int64_t most_blocks = 4096;
constexpr int unroll = 4;

template <class Functor>
__global__ void grid_stride(std::int64_t count, Functor functor) {
  const std::int64_t stride = std::int64_t{gridDim.x} * blockDim.x;
  for (std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count;
       i += unroll * stride) {
#pragma unroll
    for (int step = 0; step < unroll; ++step) {
      if (i + step * stride < count) functor(i + step * stride);
    }
  }
}

struct ByDivision {
  Add add;
  __device__ void operator()(std::int64_t i) const {
    const std::int64_t row = i / add.sides[0];
    add(Point<int, 3>{{int(i % add.sides[0]), int(row % add.sides[1]), int(row / add.sides[1])}});
  }
};

}  // namespace

void with_classic_loop(const Add& add, cudaStream_t stream) {
  const auto blocks =
      static_cast<unsigned>(std::clamp<std::int64_t>(ceil_div(add.count, block_threads), 1, most_blocks));
  if (add.is_box()) {
    grid_stride<<<blocks, block_threads, 0, stream>>>(add.count, ByDivision{add});
  } else {
    grid_stride<<<blocks, block_threads, 0, stream>>>(add.count, add);
  }
  check_launch("launch the classic loop");
}

}  // namespace laurentia::loops
