// Starting the GPU, and describing the machine for the record.
#pragma once

#include <optional>

#include "util/benchmark.hpp"

namespace laurentia {

// Starts the driver and a context on `device` (default: the first), and returns the seconds that took.
// No usable GPU is a ResourceError; a device number that the machine lacks, an InputError.
double start_gpu(std::optional<int> device = std::nullopt);

// One "index<TAB>name" line for each GPU.
std::string list_devices();

// `init_s` is what start_gpu returned, if there is a GPU.
Values describe_environment(const Settings& settings, std::optional<double> init_s);

}  // namespace laurentia
