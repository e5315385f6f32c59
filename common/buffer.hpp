// Owning arrays in host and device memory. Their contents start undefined.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "common/cuda.hpp"

namespace laurentia {

enum class Memory { pageable, pinned, device };

// Where a pointer points. Managed memory counts as device memory. Starts the driver.
Memory memory_of(const void* pointer);

namespace detail {

struct Deallocate {
  void (*release)(void*) = nullptr;
  void operator()(void* pointer) const { release(pointer); }
};
using Allocation = std::unique_ptr<void, Deallocate>;

// Aligned to 256 bytes. A failure is a ResourceError that says what was needed and what there is.
Allocation allocate(Memory memory, std::size_t count, std::size_t item_bytes);

void copy_async(void* to, std::size_t room, const void* from, std::size_t bytes, cudaStream_t stream);

template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  Buffer(std::size_t size, Memory memory) : items_(allocate(memory, size, sizeof(T))), size_(size) {}
  Buffer(Buffer&& other) noexcept : items_(std::move(other.items_)), size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    items_ = std::move(other.items_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  T* data() { return static_cast<T*>(items_.get()); }
  const T* data() const { return static_cast<const T*>(items_.get()); }
  std::size_t size() const { return size_; }
  std::size_t size_bytes() const { return size_ * sizeof(T); }
  bool empty() const { return size_ == 0; }

  // With these a buffer converts to a std::span.
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }

 private:
  Allocation items_;
  std::size_t size_ = 0;
};

}  // namespace detail

template <class T>
class HostBuffer : public detail::Buffer<T> {
 public:
  HostBuffer() = default;
  explicit HostBuffer(std::size_t size, Memory memory = Memory::pageable) : detail::Buffer<T>(size, memory) {}

  T& operator[](std::size_t index) { return this->data()[index]; }
  const T& operator[](std::size_t index) const { return this->data()[index]; }
};

// Copies are queued on the stream: synchronise it before reading what was downloaded.
template <class T>
class DeviceBuffer : public detail::Buffer<T> {
 public:
  DeviceBuffer() = default;
  explicit DeviceBuffer(std::size_t size) : detail::Buffer<T>(size, Memory::device) {}

  // Fills the start of the buffer.
  void upload(std::span<const T> from, cudaStream_t stream) {
    detail::copy_async(this->data(), this->size_bytes(), from.data(), from.size_bytes(), stream);
  }

  // Fills `to` from the start of the buffer.
  void download(std::span<T> to, cudaStream_t stream) const {
    detail::copy_async(to.data(), this->size_bytes(), this->data(), to.size_bytes(), stream);
  }

  void fill_bytes(unsigned char byte, cudaStream_t stream) {
    if (!this->empty()) check(cudaMemsetAsync(this->data(), byte, this->size_bytes(), stream), "fill memory");
  }
};

}  // namespace laurentia
