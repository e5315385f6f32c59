// How a vector add maps onto the shared pipeline.
#pragma once

#include "vecadd_streams/vecadd.hpp"

namespace laurentia::vecadd {

inline PipelinePlan plan_for(Schedule schedule, std::size_t segment, int streams) {
  return {{sizeof(float), sizeof(float)}, {sizeof(float)}, schedule, segment, streams};
}

inline HostArrays arrays_of(const Operands& host) { return {{host.a, host.b}, {host.c}, host.count}; }

inline Operands operands_of(const Chunk& chunk) {
  return {{chunk.input<float>(0), chunk.count},
          {chunk.input<float>(1), chunk.count},
          {chunk.output<float>(0), chunk.count}};
}

}  // namespace laurentia::vecadd
