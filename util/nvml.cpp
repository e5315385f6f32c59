#include "util/nvml.hpp"

#include <dlfcn.h>

#include <array>
#include <utility>

namespace laurentia::nvml {
namespace {

// Loaded by name, since nvml.h is not in every toolkit and the library comes with the driver.
template <class... Arguments>
bool call(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  void* function = library ? dlsym(library, name) : nullptr;
  return function && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

// By bus address: NVML and CUDA number the devices differently.
void* find_device() {
  std::array<char, 32> address{};
  void* device = nullptr;
  check(cudaDeviceGetPCIBusId(address.data(), address.size(), current_device()), "query the device");
  return call("nvmlInit_v2") && call("nvmlDeviceGetHandleByPciBusId_v2", address.data(), &device) ? device
                                                                                                  : nullptr;
}

template <class Figure>
std::optional<Figure> ask(const char* name) {
  static void* const device = find_device();
  Figure figure{};
  return device && call(name, device, &figure) ? std::optional(figure) : std::nullopt;
}

}  // namespace

Values describe_device() {
  Values facts;
  const auto generation = ask<unsigned>("nvmlDeviceGetMaxPcieLinkGeneration");
  const auto lanes = ask<unsigned>("nvmlDeviceGetCurrPcieLinkWidth");
  if (generation && lanes)
    facts["pcie"] = "gen " + std::to_string(*generation) + " x" + std::to_string(*lanes);
  if (const auto milliwatts = ask<unsigned>("nvmlDeviceGetEnforcedPowerLimit")) {
    facts["power_limit_w"] = *milliwatts / 1e3;
  }
  if (std::array<char, 96> text{}; call("nvmlSystemGetDriverVersion", text.data(), unsigned{text.size()})) {
    facts["driver"] = std::string(text.data());
  }
  return facts;
}

std::optional<double> energy_joules() {
  const auto millijoules = ask<unsigned long long>("nvmlDeviceGetTotalEnergyConsumption");
  return millijoules ? std::optional(static_cast<double>(*millijoules) / 1e3) : std::nullopt;
}

std::string throttle_reasons() {
  constexpr std::array<std::pair<unsigned, const char*>, 5> causes{{{0x04, "power cap"},
                                                                    {0x08, "hardware slowdown"},
                                                                    {0x10, "sync boost"},
                                                                    {0x60, "thermal"},
                                                                    {0x80, "power brake"}}};
  const auto bits = ask<unsigned long long>("nvmlDeviceGetCurrentClocksThrottleReasons").value_or(0);
  std::string reasons;
  for (const auto& [mask, cause] : causes) {
    if ((bits & mask) != 0) reasons += (reasons.empty() ? "" : ", ") + std::string(cause);
  }
  return reasons;
}

}  // namespace laurentia::nvml
