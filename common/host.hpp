// What the host has to offer, and copies that use all of it.
#pragma once

#include <cstddef>
#include <exception>
#include <mutex>

namespace laurentia {

// `requested` if it is positive, else what OpenMP would use.
int thread_count(int requested = 0);

// Bytes that can still be allocated, within the machine's, the cgroup's and the process's limits.
std::size_t free_host_bytes();

// Throws a ResourceError that gives both figures unless `bytes` more fit. Linux grants an allocation
// that it cannot back and kills the process later, so ask before any large one.
void require_host_bytes(double bytes);

// memcpy with stores that bypass the cache, for a destination that will not be read soon.
void copy_streaming(void* to, const void* from, std::size_t bytes);

// An exception may not leave an OpenMP region. This keeps the first one for after it.
class FirstError {
 public:
  template <class Work>
  void guard(Work&& work) noexcept {
    try {
      work();
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!error_) error_ = std::current_exception();
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::mutex mutex_;
  std::exception_ptr error_;
};

}  // namespace laurentia
