// Device memory that is allocated and freed in stream order, so that an update need not wait for the GPU.
#pragma once

#include <cstddef>
#include <memory>

#include "common/cuda.hpp"

namespace laurentia::btree {

// Keeps freed memory for reuse. The device's own pool hands it back to the driver at every
// synchronisation, and the next update pays to have it mapped again.
class MemoryPool {
 public:
  // It never grows beyond `most_bytes`, unless that is 0. A limit needs CUDA 12.2.
  explicit MemoryPool(std::size_t most_bytes = 0);
  operator cudaMemPool_t() const { return handle_.get(); }

  // Maps this much now, and not during the first updates.
  void reserve(std::size_t bytes, cudaStream_t stream) const;

 private:
  Owned<cudaMemPool_t, cudaMemPoolDestroy> handle_;
};

namespace detail {

// Where work and its memory are queued. A null pool is the device's own.
struct Queue {
  cudaStream_t stream;
  cudaMemPool_t pool;
};

struct FreeInOrder {
  cudaStream_t stream;
  void operator()(void* pointer) const { cudaFreeAsync(pointer, stream); }
};

template <class T>
using StreamArray = std::unique_ptr<T[], FreeInOrder>;

// A failure is a ResourceError that says what was needed and what there is.
void* allocate_in_order(std::size_t bytes, Queue queue);

template <class T>
StreamArray<T> stream_array(std::size_t count, Queue queue) {
  return {static_cast<T*>(allocate_in_order(count * sizeof(T), queue)), {queue.stream}};
}

}  // namespace detail
}  // namespace laurentia::btree
