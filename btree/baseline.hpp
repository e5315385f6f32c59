// The classic B+ tree of order 256, flattened into an array with the records beside it.
#pragma once

#include <span>
#include <vector>

#include "btree/layout.hpp"
#include "util/run.hpp"

namespace laurentia::btree {

template <class K>
struct ClassicTree {
  static constexpr Rank order = 256;

  // keys[s] is the greatest key under children[s]. In a leaf, the children are records.
  struct Node {
    K keys[order];
    Rank children[order];
    Rank used;
  };

  // The root comes last. There must be at least one key.
  static std::vector<Node> flatten(std::span<const K> sorted);

  void find(std::span<const K> queries, K missing, K* answers, cudaStream_t stream) const;
  void count(std::span<const K> lows, const K* highs, Rank* firsts, Rank* counts, cudaStream_t stream) const;

  // In device memory.
  std::span<const Node> nodes;
  std::span<const K> records;
};

}  // namespace laurentia::btree
