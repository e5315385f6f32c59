#include "common/cuda.hpp"
#include "forall/add.hpp"
#include "util/cub_transform.hpp"

#if __has_include(<cub/device/device_for.cuh>)
#include <cub/device/device_for.cuh>

void laurentia::loops::with_cub_bulk(const Add& add, cudaStream_t stream) {
  check(cub::DeviceFor::Bulk(add.count, add, stream), "run cub::DeviceFor");
}
#else
void laurentia::loops::with_cub_bulk(const Add&, cudaStream_t) { throw ResourceError(why_no_cub_loops()); }
#endif

void laurentia::loops::with_cub_transform(const Add& add, cudaStream_t stream) {
  add_with_cub_transform(add.a, add.b, add.c, add.count, stream);
}
