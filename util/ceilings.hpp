// Hardware limits that more than one benchmark is held against.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "util/run.hpp"

namespace laurentia {

// Reads device memory once, as fast as it can be read. The bytes must be aligned to 16.
void read_async(std::span<const std::byte> device_bytes, cudaStream_t stream);

// The body of a `link` variant: copies these host arrays to the device, and nothing else.
void link_ceiling(const std::vector<std::span<const std::byte>>& inputs, Run& run);

}  // namespace laurentia
