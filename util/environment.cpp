#include "util/environment.hpp"

#include <sys/utsname.h>

#include <array>
#include <ctime>
#include <fstream>

#include "common/host.hpp"
#include "util/build_info.hpp"
#include "util/nvml.hpp"
#include "util/status.hpp"

namespace laurentia {
namespace {

std::string cpu_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  utsname system{};
  uname(&system);
  return system.machine;
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

std::string cuda_version(int number) {
  return std::to_string(number / 1000) + "." + std::to_string(number % 1000 / 10);
}

int count_devices() {
  int count = 0;
  if (have_gpu()) check(cudaGetDeviceCount(&count), "count the devices");
  return count;
}

cudaDeviceProp properties_of(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "query the device");
  return properties;
}

Values describe_gpu() {
  const cudaDeviceProp properties = properties_of(current_device());
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "query the driver");
  Values facts = nvml::describe_device();
  facts.insert(
      {{"gpu", std::string(properties.name)},
       {"device", current_device()},
       {"compute_capability", std::to_string(properties.major) + "." + std::to_string(properties.minor)},
       {"multiprocessors", properties.multiProcessorCount},
       {"gpu_memory_bytes", static_cast<std::int64_t>(properties.totalGlobalMem)},
       {"l2_bytes", properties.l2CacheSize},
       {"sm_clock_mhz", device_attribute(cudaDevAttrClockRate) / 1000},
       {"memory_clock_mhz", device_attribute(cudaDevAttrMemoryClockRate) / 1000},
       {"driver", "CUDA " + cuda_version(driver)}});
  return facts;
}

}  // namespace

double start_gpu(std::optional<int> device) {
  const Stopwatch clock;
  if (!have_gpu()) {
    if (device) throw InputError("no such device: " + std::to_string(*device) + " (" + why_no_gpu() + ")");
    throw ResourceError("no usable GPU: " + why_no_gpu());
  }
  const int count = count_devices();
  if (device && (*device < 0 || *device >= count)) {
    throw InputError("no such device: " + std::to_string(*device) + " (this machine has " +
                     std::to_string(count) + ", numbered from 0)");
  }
  check(cudaSetDevice(device.value_or(0)), "start the GPU");
  return clock.seconds();
}

std::string list_devices() {
  std::string lines;
  for (int device = 0; device < count_devices(); ++device) {
    lines += std::to_string(device) + "\t" + properties_of(device).name + "\n";
  }
  return lines;
}

Values describe_environment(const Settings& settings, std::optional<double> init_s) {
  constexpr std::array preset_names{"tiny", "default", "full", "sweep"};
  Values facts = init_s ? describe_gpu() : Values{};
  if (init_s) facts["init_s"] = *init_s;
  facts.insert({{"cpu", cpu_name()},
                {"threads", thread_count()},
                {"toolkit", cuda_version(CUDART_VERSION)},
                {"compiler", std::string("g++ " __VERSION__)},
                {"flags", std::string(build_info.flags)},
                {"version", std::string(build_info.version)},
                {"commit", std::string(build_info.commit)},
                {"command", settings.command},
                {"preset", std::string(preset_names[static_cast<std::size_t>(settings.preset)])},
                {"seed", static_cast<std::int64_t>(settings.seed)},
                {"date", utc_now()}});
  return facts;
}

}  // namespace laurentia
