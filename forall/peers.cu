#include <cub/device/device_for.cuh>
#include <cub/device/device_transform.cuh>
#include <cuda/std/functional>

#include "common/cuda.hpp"
#include "forall/add.hpp"

namespace laurentia::loops {

void with_cub_bulk(const Add& add, cudaStream_t stream) {
  check(cub::DeviceFor::Bulk(add.count, add, stream), "run cub::DeviceFor");
}

void with_cub_transform(const Add& add, cudaStream_t stream) {
  check(cub::DeviceTransform::Transform(cuda::std::make_tuple(add.a, add.b), add.c, add.count,
                                        cuda::std::plus<>{}, stream),
        "run cub::DeviceTransform");
}

}  // namespace laurentia::loops
