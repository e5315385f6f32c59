// Whole arrays to the device and back. Call these in a stage of their own, when the stream is idle.
#pragma once

#include <span>

#include "common/pipeline.hpp"
#include "util/run.hpp"

namespace laurentia::btree {

template <class T, class Items>
void copy_in(DeviceBuffer<T>& to, const Items& from) {
  upload_bytes(to.data(), std::span<const T>(from).data(), to.size_bytes());
}

template <class T, class Items>
void copy_out(Items&& to, const DeviceBuffer<T>& from) {
  download_bytes(std::span<T>(to).data(), from.data(), from.size_bytes());
}

}  // namespace laurentia::btree
