#pragma once

#include "polysearch/engine.hpp"

namespace laurentia::polysearch::detail {

// Hands `sink` the candidates of `batch`, which is not a list, whose bit is set in `marks`.
void deliver_marked(const Batch& batch, int width, const std::uint64_t* marks, const Sink& sink);

}  // namespace laurentia::polysearch::detail
