// cub::DeviceTransform: a peer in one benchmark and a ceiling in another, compiled once.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace laurentia {

// Empty if this toolkit's CUB has DeviceFor and DeviceTransform, else a reason for Variant::unavailable.
const char* why_no_cub_loops();

void add_with_cub_transform(const float* a, const float* b, float* c, std::size_t count, cudaStream_t stream);

}  // namespace laurentia
