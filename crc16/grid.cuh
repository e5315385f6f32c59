// Lets the blocks of one launch XOR their parts into a result, with no scratch memory and no launch to
// clear it first. So calls on different streams share nothing that they write.
#pragma once

#include <cooperative_groups.h>

#include "common/cuda.hpp"
#include "crc16/arithmetic.cuh"

namespace laurentia::crc::detail {

// What any thread stored before the constructor is visible to all after wait(), which synchronises the
// block too. Every thread must call both. Only the first warp feels the latency between them.
class GridBarrier {
 public:
#if CUDART_VERSION >= 12030
  __device__ GridBarrier() {
    if (gridDim.x > 1) token_ = cooperative_groups::this_grid().barrier_arrive();
  }
  __device__ void wait() {
    gridDim.x > 1 ? cooperative_groups::this_grid().barrier_wait(std::move(token_)) : __syncthreads();
  }

 private:
  cooperative_groups::grid_group::arrival_token token_{};
#else
  __device__ void wait() { gridDim.x > 1 ? cooperative_groups::this_grid().sync() : __syncthreads(); }
#endif
};

__device__ __forceinline__ void xor_into(std::uint64_t* result, std::uint64_t part) {
  atomicXor(reinterpret_cast<unsigned long long*>(result), part);
}

// `blocks` may not exceed the number of multiprocessors.
template <class... Arguments>
void launch_grid(void (*kernel)(Arguments...), int blocks, int threads, cudaStream_t stream,
                 Arguments... arguments) {
  allow_shared_bytes(kernel, shared_bytes);
  cudaLaunchAttribute cooperative{cudaLaunchAttributeCooperative};
  cooperative.val.cooperative = blocks > 1;
  const cudaLaunchConfig_t config{dim3(blocks), dim3(threads), shared_bytes, stream, &cooperative, 1};
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launch a CRC kernel");
}

}  // namespace laurentia::crc::detail
