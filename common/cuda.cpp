#include "common/cuda.hpp"

namespace laurentia {

CudaError::CudaError(cudaError_t code, const char* action)
    : ResourceError(std::string("CUDA could not ") + action + ": " + cudaGetErrorString(code)), code_(code) {
  cudaGetLastError();  // or the next launch would be blamed for it
}

const std::string& why_no_gpu() {
  static const std::string reason = []() -> std::string {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess) return count > 0 ? "" : "no CUDA device is present";
    cudaGetLastError();
    int driver = 0;
    cudaDriverGetVersion(&driver);
    return driver == 0 ? "no NVIDIA driver is installed" : cudaGetErrorString(status);
  }();
  return reason;
}

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "find the current device");
  return device;
}

int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, current_device()), "query the device");
  return value;
}

DeviceLimits device_limits() {
  return {device_attribute(cudaDevAttrMultiProcessorCount),
          static_cast<std::size_t>(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)),
          static_cast<std::size_t>(device_attribute(cudaDevAttrL2CacheSize))};
}

std::size_t free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "query device memory");
  return free;
}

Stream::Stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  handle_.reset(stream);
}

Event::Event(Use use) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, use == Use::timing ? cudaEventDefault : cudaEventDisableTiming),
        "create an event");
  handle_.reset(event);
}

void Event::record(cudaStream_t stream) { check(cudaEventRecord(handle_.get(), stream), "record an event"); }

void Event::hold_back(cudaStream_t stream) const {
  check(cudaStreamWaitEvent(stream, handle_.get(), 0), "order two streams");
}

void Event::wait() const { check(cudaEventSynchronize(handle_.get()), "finish queued work"); }

double Event::seconds_since(const Event& start) const {
  wait();
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.handle_.get(), handle_.get()), "read a timer");
  return milliseconds * 1e-3;
}

}  // namespace laurentia
