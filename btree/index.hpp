// Fills in a tree's index from its leaves, one item per call, so that a kernel or a loop can drive it.
#pragma once

#include "btree/search.hpp"

namespace laurentia::btree::detail {

// The high key of each item of one level: nodes or, if there are none, leaves.
template <class K, class V>
struct HighKeys {
  const Node<K>* nodes;
  const Leaf<K, V>* leaves;

  LAURENTIA_HD K operator()(Rank item) const { return nodes ? nodes[item].high() : leaves[item].high(); }
};

template <class K, class V>
LAURENTIA_HD HighKeys<K, V> high_keys(const Layout<K, V>& tree, int level) {
  return {level < tree.shape.levels ? tree.nodes_of(level) : nullptr, tree.leaves};
}

template <class K, class V>
LAURENTIA_HD Node<K> node_over(const HighKeys<K, V>& children, Rank node) {
  return Node<K>::over([&](Rank child) { return children(node * Node<K>::fanout + child); });
}

// The buckets leave out the last top key, which one stray entry could put far from the others.
template <class K, class V>
LAURENTIA_HD Summary<K> summarise(const Shape& shape, const HighKeys<K, V>& top, Rank size) {
  Summary<K> summary{top(0), top(greater<Rank>(shape.top, 2) - 2), top(shape.top - 1), 0, 0, size};
  summary.shift = excess_bits<K>(summary.high - summary.low, 32);
  const std::uint64_t span = std::uint64_t{(summary.high - summary.low) >> summary.shift} + 1;
  summary.scale = lesser<std::uint64_t>((std::uint64_t{shape.buckets()} << 32) / span, UINT32_MAX);
  return summary;
}

LAURENTIA_HD Rank crown_items(const Shape& shape) { return shape.top + Shape::window; }

// Needs every level of nodes. Call it for each item below crown_items(), in any order.
template <class K, class V>
LAURENTIA_HD void write_crown(const Layout<K, V>& tree, Rank size, Rank item) {
  const Shape& shape = tree.shape;
  const HighKeys<K, V> top = high_keys(tree, 0);
  const Summary<K> summary = summarise(shape, top, size);
  if (item == 0) *tree.crown.summary = summary;
  tree.crown.top[item] = top(lesser(item, shape.top - 1));
  if (item > shape.buckets()) return;
  tree.crown.table[item] = static_cast<std::uint16_t>(
      bisect<Rank>(0, shape.top - 1, [&](Rank i) { return summary.bucket_of(top(i)) < item; }));
}

}  // namespace laurentia::btree::detail
