// The classic search: one block to a query and one thread to a key slot. At each level, the thread whose
// interval holds the key names the child.
#include <algorithm>

#include "btree/baseline.hpp"

namespace laurentia::btree {
namespace {

struct Record {
  Rank index;
  bool equal;
};

// The first record whose key is not below `key`, or with `past`, the first whose key is above it.
template <class K>
__device__ Record descend(const ClassicTree<K>& tree, K key, bool past) {
  __shared__ Record next;
  const auto before = [&](K other) { return past ? other <= key : other < key; };
  const Rank slot = threadIdx.x;
  const std::size_t leaves = ceil_div(tree.records.size(), tree.order);
  Rank at = tree.nodes.size() - 1;
  if (before(tree.nodes[at].keys[tree.nodes[at].used - 1]))
    return {static_cast<Rank>(tree.records.size()), false};
  while (true) {
    const auto& node = tree.nodes[at];
    if (slot < node.used && !before(node.keys[slot]) && (slot == 0 || before(node.keys[slot - 1]))) {
      next = {node.children[slot], node.keys[slot] == key};
    }
    __syncthreads();
    const Record found = next;
    __syncthreads();
    if (at < leaves) return found;
    at = found.index;
  }
}

template <class K>
__global__ void find_point(ClassicTree<K> tree, const K* queries, K missing, K* answers) {
  const Record record = descend(tree, queries[blockIdx.x], false);
  if (threadIdx.x == 0) answers[blockIdx.x] = record.equal ? tree.records[record.index] : missing;
}

template <class K>
__global__ void find_range(ClassicTree<K> tree, const K* lows, const K* highs, Rank* firsts, Rank* counts) {
  const Rank first = descend(tree, lows[blockIdx.x], false).index;
  const Rank end = descend(tree, highs[blockIdx.x], true).index;
  if (threadIdx.x != 0) return;
  firsts[blockIdx.x] = first;
  counts[blockIdx.x] = max(end, first) - first;
}

}  // namespace

template <class K>
auto ClassicTree<K>::flatten(std::span<const K> sorted) -> std::vector<Node> {
  std::vector<Node> flat;
  flat.reserve(sorted.size() / (order - 1) + 8);
  const auto add_level = [&](std::size_t first, std::size_t last, auto key_of) {
    for (std::size_t child = first; child < last; ++child) {
      if ((child - first) % order == 0) flat.emplace_back();
      Node& node = flat.back();
      node.keys[node.used] = key_of(child);
      node.children[node.used++] = static_cast<Rank>(child);
    }
  };
  add_level(0, sorted.size(), [&](std::size_t record) { return sorted[record]; });
  for (std::size_t first = 0, last = flat.size(); last - first > 1;
       first = std::exchange(last, flat.size())) {
    add_level(first, last, [&](std::size_t child) { return flat[child].keys[flat[child].used - 1]; });
  }
  return flat;
}

template <class K>
void ClassicTree<K>::find(std::span<const K> queries, K missing, K* answers, cudaStream_t stream) const {
  find_point<<<queries.size(), order, 0, stream>>>(*this, queries.data(), missing, answers);
  check_launch("launch the classic point search");
}

template <class K>
void ClassicTree<K>::count(std::span<const K> lows, const K* highs, Rank* firsts, Rank* counts,
                           cudaStream_t stream) const {
  find_range<<<lows.size(), order, 0, stream>>>(*this, lows.data(), highs, firsts, counts);
  check_launch("launch the classic range search");
}

template struct ClassicTree<std::uint32_t>;
template struct ClassicTree<std::uint64_t>;

}  // namespace laurentia::btree
