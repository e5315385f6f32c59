// Read-only facts from NVIDIA's management library, where the driver provides it.
#pragma once

#include <optional>
#include <string>

#include "util/run.hpp"

namespace laurentia::nvml {

// Driver version, PCIe link and power limit of the current device; whichever are known.
Values describe_device();

// Used by the whole card since the driver was loaded.
std::optional<double> energy_joules();

// What holds the clocks down now, such as "power cap, thermal"; empty if nothing does or it is unknown.
std::string throttle_reasons();

}  // namespace laurentia::nvml
