// c = a + b over device arrays, through each loop that the benchmark compares.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "common/forall.cuh"
#include "common/portable.hpp"

namespace laurentia::loops {

// The one functor that every variant but the ceiling runs. As a box, the arrays are x-fastest.
struct Add {
  const float* a;
  const float* b;
  float* c;
  Point<int, 3> sides;  // all 0 for the 1-D form
  std::int64_t count;

  bool is_box() const { return sides[0] > 0; }

  template <class Where, class Functor>
  void visit(Where where, const Functor& functor) const {
    is_box() ? forall(where, Box<int, 3>{{0, 0, 0}, sides}, functor) : forall(where, 0, count, functor);
  }

  LAURENTIA_HD void operator()(std::int64_t i) const { c[i] = a[i] + b[i]; }
  LAURENTIA_HD void operator()(Point<int, 3> p) const {
    (*this)((std::int64_t{p[2]} * sides[1] + p[1]) * sides[0] + p[0]);
  }
};

void with_classic_loop(const Add& add, cudaStream_t stream);
void with_forall(const Add& add, cudaStream_t stream);
void with_forall_no_alias(const Add& add, cudaStream_t stream);
void with_cub_bulk(const Add& add, cudaStream_t stream);
void with_cub_transform(const Add& add, cudaStream_t stream);

}  // namespace laurentia::loops
