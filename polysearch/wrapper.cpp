#include "polysearch/wrapper.hpp"

#include <algorithm>

#include "common/host.hpp"

namespace laurentia::polysearch {

std::unique_ptr<Engine> engine_for(Backend backend, std::uint64_t candidates, const Run& run) {
  if (backend == Backend::cpu) return cpu_engine();
  return gpu_engine(
      {.stream = run.stream(), .capacity = std::min<std::uint64_t>(candidates, GpuOptions{}.capacity)});
}

std::uint64_t device_bytes_for(std::uint64_t candidates) {
  const GpuOptions most;
  return 2 * sizeof(Koopman) * std::min<std::uint64_t>(candidates, most.capacity) +
         (candidates > 1 << 16 ? most.table_bytes : 0);
}

Case own_search_case(const Goal& goal, const Settings& settings) {
  constexpr double cpu_seconds = 10;
  return search_case(goal, settings.seed, cpu_seconds * thread_count(settings.threads));
}

std::vector<Case> preset_cases(const Settings& settings) {
  using namespace published;
  constexpr std::size_t ethernet_survivors = 21424;
  const auto search = [&](int width, int hd, std::uint64_t data_bits, std::optional<std::size_t> count = {}) {
    return search_case({width, data_bits, hd}, settings.seed, settings.preset == Preset::full ? 20 : 1,
                       count);
  };
  switch (settings.preset) {
    case Preset::tiny:
      return {search(10, 3, 32), search(11, 5, 26, 1), best_case(11, best_of_11, true),
              survey_case(11, best_of_11, settings.seed)};
    case Preset::standard:
      return {search(16, 3, 128),
              search(18, 5, 140),
              search(18, 6, 30),
              search(18, 7, 22),
              search(24, 6, 2026),
              best_case(16, best_of_16, true),
              profile_case("profile-crc32", crc32, crc32_profile)};
    case Preset::full:
      return {search(16, 3, 128),
              search(24, 3, 256),
              search(24, 6, 2026),
              search(28, 5, 8000),
              search(28, 7, 200),
              search(28, 8, 200),
              search(32, 6, 12112, ethernet_survivors),
              best_case(20, best_known_of_20, true),
              best_case(24, best_known_of_24, false),
              profile_case("profile-crc32", crc32, crc32_profile),
              profile_case("profile-crc32c", crc32c, crc32c_profile),
              survey_case(16, best_of_16, settings.seed)};
    case Preset::sweep:
      break;
  }
  std::vector<Case> cases;
  for (int width = 12; width <= 26; width += 2) {
    cases.push_back(search(width, 6, std::uint64_t{1} << (width / 2 - 2)));
    cases.back().info.series = "hd6";
  }
  return cases;
}

}  // namespace laurentia::polysearch
