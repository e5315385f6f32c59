#include "util/cub_transform.hpp"

#include "common/cuda.hpp"

#if __has_include(<cub/device/device_transform.cuh>)
#include <cub/device/device_transform.cuh>
#include <cuda/std/functional>

const char* laurentia::why_no_cub_loops() { return ""; }

void laurentia::add_with_cub_transform(const float* a, const float* b, float* c, std::size_t count,
                                       cudaStream_t stream) {
  check(cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), c, static_cast<std::int64_t>(count),
                                        cuda::std::plus<>{}, stream),
        "run cub::DeviceTransform");
}
#else
const char* laurentia::why_no_cub_loops() { return "needs CUB 2.8, from CUDA 12.9"; }

void laurentia::add_with_cub_transform(const float*, const float*, float*, std::size_t, cudaStream_t) {
  throw ResourceError(why_no_cub_loops());
}
#endif
