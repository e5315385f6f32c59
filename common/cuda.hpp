// Checked CUDA calls, facts about the device, and owning streams and events.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>

#include "common/error.hpp"

namespace laurentia {

class CudaError : public ResourceError {
 public:
  CudaError(cudaError_t code, const char* action);
  cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

// `action` completes "CUDA could not ...".
inline void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) throw CudaError(status, action);
}

// Call straight after a <<<...>>> launch.
inline void check_launch(const char* action) { check(cudaGetLastError(), action); }

// Why no GPU can be used, or empty if one can. The first call starts the driver, which takes about 0.25 s.
const std::string& why_no_gpu();
inline bool have_gpu() { return why_no_gpu().empty(); }

struct DeviceLimits {
  int multiprocessors;
  std::size_t shared_bytes;  // the most that one block may opt in to
  std::size_t l2_bytes;
};

// Of the calling thread's current device; cheap enough to ask before every launch.
DeviceLimits device_limits();
int current_device();
int device_attribute(cudaDeviceAttr attribute);
std::size_t free_device_bytes();

// Lets a kernel be launched with more than 48 KiB of dynamic shared memory. All threads share the setting,
// so give the most that any launch of the kernel takes.
template <class Kernel>
void allow_shared_bytes(Kernel* kernel, std::size_t bytes) {
  check(cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel),
                             cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes)),
        "reserve shared memory");
}

inline void synchronize(cudaStream_t stream) { check(cudaStreamSynchronize(stream), "finish queued work"); }

// Owns a CUDA handle, which `Destroy` releases.
template <auto Destroy>
struct Release {
  void operator()(auto* handle) const { Destroy(handle); }
};
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release<Destroy>>;

// Does not synchronise with the default stream.
class Stream {
 public:
  Stream();
  operator cudaStream_t() const { return handle_.get(); }

 private:
  Owned<cudaStream_t, cudaStreamDestroy> handle_;
};

class Event {
 public:
  enum class Use { ordering, timing };
  explicit Event(Use use = Use::ordering);

  void record(cudaStream_t stream);
  void hold_back(cudaStream_t stream) const;  // later work on `stream` waits for this event
  void wait() const;                          // the host waits
  double seconds_since(const Event& start) const;

 private:
  Owned<cudaEvent_t, cudaEventDestroy> handle_;
};

}  // namespace laurentia
