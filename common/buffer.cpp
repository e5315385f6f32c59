#include "common/buffer.hpp"

#include <sys/mman.h>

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
constexpr std::size_t small_page = 4 << 10;
constexpr std::size_t huge_page = 2 << 20;

// Huge pages, where the system gives them on request, mean fewer faults and fewer TLB misses.
void* allocate_pageable(std::size_t bytes) {
  if (bytes < 2 * huge_page) return std::aligned_alloc(alignment, round_up(bytes, alignment));
  void* pointer = std::aligned_alloc(huge_page, round_up(bytes, huge_page));
  if (pointer) madvise(pointer, round_up(bytes, huge_page), MADV_HUGEPAGE);
  return pointer;
}

// cudaMallocHost clears small pages on one thread. Faulting huge pages in on all threads and then
// registering them is several times faster. Null where that cannot be done.
void* allocate_registered(std::size_t bytes) {
  if (bytes < 2 * huge_page || device_attribute(cudaDevAttrCanUseHostPointerForRegisteredMem) == 0)
    return nullptr;
  auto* pointer = static_cast<std::byte*>(allocate_pageable(bytes));
  if (!pointer) return nullptr;
#pragma omp parallel for schedule(static, huge_page / small_page)
  for (std::size_t at = 0; at < bytes; at += small_page) pointer[at] = {};
  if (cudaHostRegister(pointer, bytes, cudaHostRegisterPortable) == cudaSuccess) return pointer;
  cudaGetLastError();
  std::free(pointer);
  return nullptr;
}

void free_registered(void* pointer) {
  cudaHostUnregister(pointer);
  std::free(pointer);
}

// Null when there is no room.
Allocation try_allocate(Memory memory, std::size_t bytes) {
  if (memory == Memory::pageable)
    return {allocate_pageable(bytes), {[](void* pointer) { std::free(pointer); }}};
  const bool pinned = memory == Memory::pinned;
  void* pointer = pinned ? allocate_registered(bytes) : nullptr;
  if (pointer) return {pointer, {free_registered}};

  const cudaError_t status = pinned ? cudaMallocHost(&pointer, bytes) : cudaMalloc(&pointer, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check(status, "allocate memory");
  if (pinned) return {pointer, {[](void* host) { cudaFreeHost(host); }}};
  return {pointer, {[](void* device) { cudaFree(device); }}};
}

}  // namespace

Allocation allocate(Memory memory, std::size_t count, std::size_t item_bytes) {
  if (count == 0) return nullptr;
  const bool on_device = memory == Memory::device;
  const double bytes = static_cast<double>(count) * static_cast<double>(item_bytes);
  if (!on_device) require_host_bytes(bytes);
  if (count <= std::numeric_limits<std::ptrdiff_t>::max() / item_bytes) {
    if (Allocation allocation = try_allocate(memory, count * item_bytes)) return allocation;
  }
  const auto free = static_cast<double>(on_device ? free_device_bytes() : free_host_bytes());
  throw ResourceError(std::string("out of ") + (on_device ? "device" : "host") + " memory: " +
                      describe_bytes(bytes) + " needed, " + describe_bytes(free) + " available");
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
