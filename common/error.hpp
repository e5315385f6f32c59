// The exceptions that Laurentia throws. A bad argument is a std::invalid_argument.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace laurentia {

// Out of memory or disk, or no usable device.
class ResourceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// "1.5 GiB", for messages.
std::string describe_bytes(double bytes);

}  // namespace laurentia
