#include "vecadd_streams/baseline.hpp"

#include "common/portable.hpp"

namespace laurentia::vecadd {
namespace {

constexpr int block_threads = 256;

__global__ void add_one_each(const float* a, const float* b, float* c, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) c[i] = a[i] + b[i];
}

}  // namespace

void add_classic(const Operands& device, cudaStream_t stream) {
  if (device.count == 0) return;
  add_one_each<<<ceil_div(device.count, block_threads), block_threads, 0, stream>>>(device.a, device.b,
                                                                                    device.c, device.count);
  check_launch("launch the classic kernel");
}

}  // namespace laurentia::vecadd
