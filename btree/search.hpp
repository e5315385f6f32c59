// The steps of a search, shared by the GPU kernels, the CPU path and users' kernels.
//
// A search costs one scattered load per level, so nodes are small enough for one load and their
// separators are cut to a byte. A byte can tie with the key sought. The search then takes the leftmost
// child that may be right, and the child's own exact high key says whether to move on.
//
// Invariant: at each level, everything left of the current item is less than the key, and the item
// sought is among its siblings.
#pragma once

#if defined(__SSE2__) && !defined(__CUDA_ARCH__)
#include <emmintrin.h>
#endif

#include "btree/layout.hpp"

namespace laurentia::btree::detail {

// The first index in [first, last) at which `before` is false, or `last`.
template <class Index, class Before>
LAURENTIA_HD Index bisect(Index first, Index last, Before before) {
  while (first < last) {
    const Index middle = first + (last - first) / 2;
    const bool right = before(middle);
    first = right ? middle + 1 : first;
    last = right ? last : middle;
  }
  return first;
}

// The number of top keys less than `key`, which must not exceed summary.last.
template <class K>
LAURENTIA_HD Rank search_top(const Crown<K>& crown, const Summary<K>& summary, K key) {
  const Rank bucket = summary.bucket_of(key);
  Rank first = crown.table[bucket];
  for (Rank count = crown.table[bucket + 1] - first; count > Shape::window;) {
    const Rank half = count / 2 | 1;  // odd, so that the probes of a warp spread over the banks
    const bool right = crown.top[first + half - 1] < key;
    first += right ? half : 0;
    count = right ? count - half : half - 1;
  }
  first += crown.top[first + 1] < key ? 2 : 0;
  return first + (crown.top[first] < key);
}

// The number of children that are surely less than `key`, which must not exceed the node's high key.
template <class K>
LAURENTIA_HD Rank children_below(const Node<K>& node, K key) {
  constexpr Rank words = Node<K>::words;
  const std::uint32_t gap = node.gap_to(key);
#if defined(__SSE2__) && !defined(__CUDA_ARCH__)
  // The gaps never grow from child to child, so the answer is the first that does not exceed the key's.
  std::uint64_t within = 0;
  for (std::size_t part = 0; part < sizeof(node) / 16; ++part) {
    const __m128i bytes = _mm_load_si128(reinterpret_cast<const __m128i*>(&node) + part);
    const __m128i excess = _mm_subs_epu8(bytes, _mm_set1_epi32(static_cast<int>(gap * 0x01010101U)));
    within |= std::uint64_t(_mm_movemask_epi8(_mm_cmpeq_epi8(excess, _mm_setzero_si128()))) << 16 * part;
  }
  return std::countr_zero(within >> sizeof(K) | 1U << (4 * words - 1));
#else
  // A byte exceeds the key's gap if adding 255 - gap carries out of it.
  const std::uint32_t rest = ~(gap * 0x01010101U);
  std::uint32_t carries = 0;
  for (Rank word = 0; word < words; ++word) {
    const std::uint32_t bytes = node.gaps[word];
    const std::uint32_t sum = (bytes & 0x7f7f7f7fU) + (rest & 0x7f7f7f7fU);
    const std::uint32_t carry = (bytes & rest) | ((bytes | rest) & sum);
    carries |= (carry & (word + 1 < words ? 0x80808080U : 0x00808080U)) >> word;
  }
#ifdef __CUDA_ARCH__
  return __popc(carries);
#else
  return std::popcount(carries);
#endif
#endif
}

// A whole node or leaf, or just a leaf's keys.
template <class Item, class Stored>
LAURENTIA_HD const Item& front(const Stored* stored) {
  if constexpr (std::is_same_v<Item, Stored>) {
    return *stored;
  } else {
    return stored->keys;
  }
}

// Moves right from `item`, a copy of all[index], to the first item whose high key is at least `key`.
// That is nearly always the same item or the next; where many bytes tie, it is found by bisection.
template <class K, class Item, class Stored>
LAURENTIA_HD void settle(K key, Rank siblings, Rank width, Rank& index, Item& item, const Stored* all) {
  constexpr int single_steps = 3;
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
  for (int step = 0; item.high() < key; ++step) {
    ++index;
    if (step == single_steps) {
      index = bisect(index, lesser(index + siblings, width - 1), [&](Rank i) { return all[i].high() < key; });
    }
    item = front<Item>(all + index);
  }
}

template <class K>
LAURENTIA_HD Rank keys_below(const Four<K>& keys, K key) {
  return (keys.at[0] < key) + (keys.at[1] < key) + (keys.at[2] < key);
}

// Where a search ended: at the first entry whose key is at least the one sought.
struct Place {
  Rank rank;
  bool equal;
};

// The same with that entry's value, which is taken from the leaf while it is at hand. Going back for it
// would cost as much as another level.
template <class V>
struct ValuedPlace : Place {
  V value;
};

// How a search touches memory. Each back end overrides the parts that it can do better. Every lane of a
// warp calls nodes() and leaves() together.
struct PlainAccess {
  template <int N, class Item, class Stored>
  LAURENTIA_HD void nodes(const Stored* all, const Rank (&at)[N], Item (&items)[N]) const {
    for (int i = 0; i < N; ++i) items[i] = front<Item>(all + at[i]);
  }
  LAURENTIA_HD void leaves(const auto* all, const auto& at, auto& items) const { nodes(all, at, items); }
  // For a batch's keys and answers, which are touched once.
  template <class T>
  LAURENTIA_HD T read(const T* from) const {
    return *from;
  }
  template <class T>
  LAURENTIA_HD void write(T* to, T value) const {
    *to = value;
  }
  LAURENTIA_HD void prefetch(const void*) const {}
};

// Searches for N keys in step, so that their loads overlap. End is a Place or a ValuedPlace.
template <int N, class K, class V, class End, class Access>
LAURENTIA_HD void search(const Layout<K, V>& tree, const Summary<K>& summary, const K (&sought)[N],
                         End (&places)[N], const Access& access) {
  constexpr Rank fanout = Node<K>::fanout;
  K keys[N];
  Rank at[N];
  for (int i = 0; i < N; ++i) {
    keys[i] = lesser(sought[i], summary.last);
    at[i] = search_top(tree.crown, summary, keys[i]);
  }

  const Node<K>* level = tree.nodes;
  Rank width = tree.shape.top;
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
  for (int depth = 0; depth < tree.shape.levels; ++depth, level += width, width *= fanout) {
    Node<K> nodes[N];
    access.nodes(level, at, nodes);
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
    for (int i = 0; i < N; ++i) {
      settle(keys[i], fanout, width, at[i], nodes[i], level);
      at[i] = at[i] * fanout + children_below(nodes[i], keys[i]);
      const void* leaf = tree.leaves + at[i];
      access.prefetch(depth + 1 < tree.shape.levels ? level + width + at[i] : leaf);
    }
  }

  constexpr bool valued = !std::is_same_v<End, Place>;
  using Item = std::conditional_t<valued, Leaf<K, V>, Four<K>>;
  Item leaves[N];
  access.leaves(tree.leaves, at, leaves);
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
  for (int i = 0; i < N; ++i) {
    settle(keys[i], fanout, width, at[i], leaves[i], tree.leaves);
    const auto& four = front<Four<K>>(leaves + i);
    const Rank slot = keys_below(four, sought[i]);
    places[i].rank = sought[i] > summary.last ? summary.size : at[i] * leaf_size + slot;
    places[i].equal = summary.size > 0 && four[slot] == sought[i];
    if constexpr (valued) places[i].value = leaves[i].values[slot];
  }
}

}  // namespace laurentia::btree::detail
