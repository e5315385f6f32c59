#include "polysearch/tool/launcher.hpp"

#include <charconv>
#include <cstdlib>

#include "util/status.hpp"

namespace laurentia::polysearch {
namespace {

struct Launcher {
  const char *rank, *size, *on_node;
};

// Slurm comes last, as mpirun inside an allocation passes its variables on. A batch script has
// SLURM_NTASKS even without srun, but has no step.
constexpr Launcher launchers[]{{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
                               {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},
                               {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"}};

std::optional<int> whole_number(std::string_view text) {
  int value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && stop == text.data() + text.size() && value >= 0 ? std::optional(value)
                                                                                 : std::nullopt;
}

std::optional<int> variable(const char* name) {
  const char* text = std::getenv(name);
  return text ? whole_number(text) : std::nullopt;
}

Shard shard_of(int index, int count) {
  return {static_cast<std::uint64_t>(index), static_cast<std::uint64_t>(count)};
}

}  // namespace

Rank rank_of(const std::string& option) {
  if (option == "auto") {
    for (const Launcher& launcher : launchers) {
      const std::optional rank = variable(launcher.rank);
      const std::optional size = variable(launcher.size);
      const std::optional on_node = variable(launcher.on_node);
      if (rank && size && on_node) return {shard_of(*rank, *size), on_node};
    }
    throw InputError("--shard auto needs mpirun or srun; without one, give --shard I/N");
  }
  const std::size_t slash = option.find('/');
  const std::optional index = whole_number(std::string_view(option).substr(0, slash));
  const std::optional count = whole_number(std::string_view(option).substr(slash + 1));
  if (slash == std::string::npos || !index || !count)
    throw InputError("--shard takes I/N or auto, not " + in_quotes(option));
  return {shard_of(*index, *count), std::nullopt};
}

}  // namespace laurentia::polysearch
