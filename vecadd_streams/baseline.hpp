
#pragma once

#include "vecadd_streams/vecadd.hpp"

namespace laurentia::vecadd {

// The textbook kernel: one thread per float, in blocks of 256.
void add_classic(const Operands& device, cudaStream_t stream);

}  // namespace laurentia::vecadd
