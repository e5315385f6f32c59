// What the tree is held against on the GPU. All arrays are device memory.
#pragma once

#include <span>

#include "btree/layout.hpp"
#include "util/run.hpp"

namespace laurentia::btree {

template <class K>
struct Peers {
  using Keys = std::span<const K>;

  static void thrust_lower_bound(Keys sorted, Keys queries, Rank* ranks, cudaStream_t stream);
  static void thrust_upper_bound(Keys sorted, Keys queries, Rank* ranks, cudaStream_t stream);

  // Turns lower bounds into the answers of a find, so that they can be checked.
  static void values_at(Keys sorted, const K* values, Keys queries, const Rank* ranks, K missing, K* answers,
                        cudaStream_t stream);

  static void subtract(std::span<Rank> from, const Rank* amounts, cudaStream_t stream);

  // Reads one of `table`, at a place that each query picks at random.
  static void gather(Keys table, Keys queries, K* answers, cudaStream_t stream);
};

}  // namespace laurentia::btree
