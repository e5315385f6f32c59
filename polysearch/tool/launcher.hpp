// Which share of a search this process takes.
#pragma once

#include <optional>
#include <string>

#include "polysearch/engine.hpp"

namespace laurentia::polysearch {

struct Rank {
  Shard shard;
  std::optional<int> on_node;  // under a launcher: its number among the processes of this machine
};

// From "I/N", or for "auto" from the environment that mpirun or srun has set.
Rank rank_of(const std::string& option);

}  // namespace laurentia::polysearch
