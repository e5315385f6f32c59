// One 16-byte access per array and thread, through forall. Floats before the first aligned address and
// after the last whole vector go to the thread after the last vector, so one launch does it all.
#include <algorithm>
#include <cstdint>

#include "common/forall.cuh"
#include "vecadd_streams/vecadd.hpp"

namespace laurentia::vecadd {
namespace {

constexpr std::size_t width = sizeof(float4) / sizeof(float);

struct AddOne {
  Operands v;
  __device__ void operator()(std::size_t i) const { v.c[i] = v.a[i] + v.b[i]; }
};

struct AddVector {
  Operands v;
  std::size_t head;
  std::size_t vectors;

  __device__ void operator()(std::size_t i) const {
    if (i == vectors) return add_ends();
    const float4 a = reinterpret_cast<const float4*>(v.a + head)[i];
    const float4 b = reinterpret_cast<const float4*>(v.b + head)[i];
    reinterpret_cast<float4*>(v.c + head)[i] = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
  }

  __device__ void add_ends() const {
    for (std::size_t i = 0; i < head; ++i) AddOne{v}(i);
    for (std::size_t i = head + vectors * width; i < v.count; ++i) AddOne{v}(i);
  }
};

std::size_t floats_to_alignment(const float* pointer) {
  return -reinterpret_cast<std::uintptr_t>(pointer) % sizeof(float4) / sizeof(float);
}

}  // namespace

void add_async(const Operands& device, cudaStream_t stream) {
  const std::size_t head = floats_to_alignment(device.c);
  if (device.count <= head || floats_to_alignment(device.a) != head ||
      floats_to_alignment(device.b) != head) {
    return forall(OnGpu{stream}, 0, device.count, AddOne{device});
  }
  const std::size_t vectors = (device.count - head) / width;
  forall<1>(OnGpu{stream}, 0, vectors + 1, AddVector{device, head, vectors});
}

}  // namespace laurentia::vecadd
