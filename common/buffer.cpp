#include "common/buffer.hpp"

#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <string>

#include "common/host.hpp"
#include "common/portable.hpp"

namespace laurentia {

Memory memory_of(const void* pointer) {
  if (!have_gpu()) return Memory::pageable;
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, pointer), "inspect a pointer");
  if (attributes.type == cudaMemoryTypeUnregistered) return Memory::pageable;
  return attributes.type == cudaMemoryTypeHost ? Memory::pinned : Memory::device;
}

namespace detail {
namespace {

constexpr std::size_t alignment = 256;

// Null when there is no room.
void* try_allocate(Memory memory, std::size_t bytes) {
  if (memory == Memory::pageable) return std::aligned_alloc(alignment, round_up(bytes, alignment));
  void* pointer = nullptr;
  const cudaError_t status =
      memory == Memory::pinned ? cudaMallocHost(&pointer, bytes) : cudaMalloc(&pointer, bytes);
  if (status != cudaErrorMemoryAllocation) check(status, "allocate memory");
  if (status == cudaSuccess) return pointer;
  cudaGetLastError();
  return nullptr;
}

}  // namespace

void* allocate(Memory memory, std::size_t count, std::size_t item_bytes) {
  if (count == 0) return nullptr;
  const bool on_device = memory == Memory::device;
  const double bytes = static_cast<double>(count) * static_cast<double>(item_bytes);
  if (!on_device) require_host_bytes(bytes);
  if (count <= std::numeric_limits<std::ptrdiff_t>::max() / item_bytes) {
    if (void* pointer = try_allocate(memory, count * item_bytes)) return pointer;
  }
  const auto free = static_cast<double>(on_device ? free_device_bytes() : free_host_bytes());
  throw ResourceError(std::string("out of ") + (on_device ? "device" : "host") + " memory: " +
                      describe_bytes(bytes) + " needed, " + describe_bytes(free) + " available");
}

void Deallocate::operator()(void* pointer) const {
  if (memory == Memory::pageable) std::free(pointer);
  if (memory == Memory::pinned) cudaFreeHost(pointer);
  if (memory == Memory::device) cudaFree(pointer);
}

void copy_async(void* to, std::size_t room, const void* from, std::size_t bytes, cudaStream_t stream) {
  if (bytes > room) {
    throw std::invalid_argument("a copy of " + std::to_string(bytes) + " bytes overruns a device buffer of " +
                                std::to_string(room));
  }
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy memory");
}

}  // namespace detail
}  // namespace laurentia
