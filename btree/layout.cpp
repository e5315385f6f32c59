#include "btree/layout.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace laurentia::btree::detail {

Rank as_rank(std::size_t entries) {
  if (entries > most_entries) {
    throw std::invalid_argument("a tree holds at most " + std::to_string(most_entries) + " entries, not " +
                                std::to_string(entries));
  }
  return static_cast<Rank>(entries);
}

Shape shape_for(std::size_t entries, std::size_t key_bytes, const Tuning& tuning) {
  if (tuning.top_bytes < 64 || tuning.top_bytes > 192 << 10) {
    throw std::invalid_argument("a tree's top takes from 64 bytes to 192 KiB");
  }
  const Rank fanout = key_bytes == 4 ? Node<std::uint32_t>::fanout : Node<std::uint64_t>::fanout;
  const std::size_t most_top = tuning.top_bytes / key_bytes;

  Shape shape{.top = std::max<Rank>(ceil_div(as_rank(entries), leaf_size), 1)};
  for (; shape.top > most_top; ++shape.levels) shape.top = ceil_div(shape.top, fanout);

  std::size_t width = shape.top;
  for (int level = 0; level < shape.levels; ++level, width *= fanout) shape.nodes += width;
  // Under a very small top, the padding alone can overflow a rank.
  if (width * leaf_size > UINT32_MAX) {
    throw std::invalid_argument("a tree of " + std::to_string(entries) + " entries needs a larger top");
  }
  shape.leaves = width;
  return shape;
}

}  // namespace laurentia::btree::detail
