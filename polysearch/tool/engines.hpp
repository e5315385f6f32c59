// The back end of a subcommand.
#pragma once

#include <memory>
#include <vector>

#include "polysearch/engine.hpp"
#include "polysearch/profile.hpp"
#include "util/tool.hpp"

namespace laurentia::polysearch {

// For work of this `cost` on this many candidates. A GPU engine is fitted to the memory that is free.
std::unique_ptr<Engine> choose_engine(Tool& tool, double cost, std::uint64_t candidates);

// All the threads, or the GPU if it would pay for exact tests of this `cost`.
Effort choose_effort(Tool& tool, double cost, double seconds);

}  // namespace laurentia::polysearch
