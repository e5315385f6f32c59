#include "btree/stream_memory.hpp"

#include <cstdint>
#include <stdexcept>

namespace laurentia::btree {

MemoryPool::MemoryPool(std::size_t most_bytes) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = current_device();
#if CUDART_VERSION >= 12020
  properties.maxSize = most_bytes;
#else
  if (most_bytes != 0) throw std::invalid_argument("a limit on a memory pool needs CUDA 12.2 or later");
#endif
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "create a memory pool");
  handle_.reset(pool);
  std::uint64_t everything = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &everything), "set up a memory pool");
}

void MemoryPool::reserve(std::size_t bytes, cudaStream_t stream) const {
  detail::stream_array<std::byte>(bytes, {stream, *this});
}

void* detail::allocate_in_order(std::size_t bytes, Queue queue) {
  if (bytes == 0) return nullptr;
  void* pointer = nullptr;
  const cudaError_t status = queue.pool ? cudaMallocFromPoolAsync(&pointer, bytes, queue.pool, queue.stream)
                                        : cudaMallocAsync(&pointer, bytes, queue.stream);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw ResourceError("out of device memory: " + describe_bytes(static_cast<double>(bytes)) + " needed, " +
                        describe_bytes(static_cast<double>(free_device_bytes())) + " available");
  }
  check(status, "allocate memory");
  return pointer;
}

}  // namespace laurentia::btree
