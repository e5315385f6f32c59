// How a tree lies in memory, on the host and on the device alike.
//
// The entries are one sorted array, cut into leaves of four. Above them stand levels of small nodes with
// no child pointers, and above those the top: the exact high key of each uppermost node, behind a table
// that leads from a key's size to its place. Every level is full. Slots past the last entry repeat that
// entry, so no key is reserved.
//
// Keys here are unsigned. A signed key is stored with its sign bit flipped, which keeps the order.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "common/portable.hpp"

namespace laurentia::btree {

// An entry's place in key order, or a number of entries.
using Rank = std::uint32_t;
inline constexpr std::size_t most_entries = 4'000'000'000;

namespace detail {

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

// What a key is XORed with on its way into the tree and out of it.
template <class Key>
inline constexpr Bits<Key> flip_of = std::is_signed_v<Key> ? Bits<Key>{1} << (8 * sizeof(Key) - 1) : 0;

template <class T>
LAURENTIA_HD constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}
template <class T>
LAURENTIA_HD constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

// How far `value` must be shifted right to fit in `bits` bits.
template <class K>
LAURENTIA_HD int excess_bits(K value, int bits) {
#ifdef __CUDA_ARCH__
  return greater(64 - __clzll(static_cast<long long>(value)) - bits, 0);
#else
  return greater(static_cast<int>(std::bit_width(value)) - bits, 0);
#endif
}

// Calls DO(K, V) for each pair of widths that the library holds code for.
#define LAURENTIA_BTREE_WIDTHS(DO) \
  DO(std::uint32_t, std::uint32_t) \
  DO(std::uint32_t, std::uint64_t) \
  DO(std::uint64_t, std::uint32_t) \
  DO(std::uint64_t, std::uint64_t)

template <class K, class V>
struct Entry {
  K key;
  V value;
};

// A caller's unsorted arrays.
template <class K, class V>
struct Pairs {
  const K* keys;
  const V* values;
  Rank count;
  K flip;

  LAURENTIA_HD Entry<K, V> operator()(std::size_t index) const { return {keys[index] ^ flip, values[index]}; }
};

inline constexpr Rank leaf_size = 4;

template <class T>
struct alignas(16) Four {
  T at[leaf_size];

  LAURENTIA_HD T high() const { return at[leaf_size - 1]; }
  LAURENTIA_HD T operator[](Rank index) const {
#ifdef __CUDA_ARCH__
    // Indexing would move the four from registers to local memory.
    return index < 2 ? (index == 0 ? at[0] : at[1]) : (index == 2 ? at[2] : at[3]);
#else
    return at[index];
#endif
  }
};

template <class K, class V>
struct Leaf {
  Four<K> keys;
  Four<V> values;

  LAURENTIA_HD K high() const { return keys.high(); }
};

// The greatest key beneath it, exactly, and one byte for each child but the last: how far that child's
// high key lies below, in units of 2^shift. The last byte holds the shift.
template <class K>
struct alignas(16) Node {
  static constexpr Rank fanout = (sizeof(K) == 4 ? 16 : 32) - sizeof(K);
  static constexpr Rank words = fanout / 4;

  K high_key;
  std::uint32_t gaps[words];

  LAURENTIA_HD K high() const { return high_key; }

  // Saturates for a key far below, where no child can be ruled out.
  LAURENTIA_HD std::uint32_t gap_to(K key) const {
    return static_cast<std::uint32_t>(lesser<K>((high_key - key) >> (gaps[words - 1] >> 24), 255));
  }

  template <class HighOfChild>
  LAURENTIA_HD static Node over(HighOfChild high_of) {
    Node node{high_of(fanout - 1), {}};
    const int shift = excess_bits<K>(node.high_key - high_of(0), 8);
    for (Rank child = 0; child + 1 < fanout; ++child) {
      node.gaps[child / 4] |= static_cast<std::uint32_t>((node.high_key - high_of(child)) >> shift)
                              << child % 4 * 8;
    }
    node.gaps[words - 1] |= static_cast<std::uint32_t>(shift) << 24;
    return node;
  }
};

// What depends on the keys, and so is known only where the tree lives.
template <class K>
struct alignas(16) Summary {
  K low, high;  // the top's table divides this span evenly into buckets
  K last;       // the greatest key
  std::uint32_t shift, scale;
  Rank size;

  // Never decreases as the key grows.
  LAURENTIA_HD Rank bucket_of(K key) const {
    const K offset = lesser(greater(key, low), high) - low;
    const auto narrow = static_cast<std::uint32_t>(sizeof(K) == 4 ? offset : offset >> shift);
    return static_cast<Rank>(std::uint64_t{narrow} * scale >> 32);
  }
};

// What follows from the number of entries alone.
struct Shape {
  Rank top;    // keys in the top
  int levels;  // of nodes
  Rank nodes;
  Rank leaves;

  // A bucket's keys are searched in a window of this many, which may reach past the last.
  static constexpr Rank window = 3;

  LAURENTIA_HD Rank buckets() const { return top / 2 + 1; }
  LAURENTIA_HD std::size_t slots() const { return std::size_t{leaves} * leaf_size; }
};

// One allocation holds the leaves, the nodes from the uppermost level down, and then the crown: the
// summary, the top and its table, which a kernel copies to shared memory in one piece.
template <class K>
struct Crown {
  Summary<K>* summary;
  K* top;
  std::uint16_t* table;  // for each bucket, the number of top keys in earlier ones

  LAURENTIA_HD static std::size_t bytes(const Shape& shape) {
    return round_up(sizeof(Summary<K>) + (shape.top + Shape::window) * sizeof(K) +
                        (shape.buckets() + 1) * sizeof(std::uint16_t),
                    16);
  }

  LAURENTIA_HD static Crown at(void* memory, const Shape& shape) {
    auto* summary = static_cast<Summary<K>*>(memory);
    auto* top = reinterpret_cast<K*>(summary + 1);
    return {summary, top, reinterpret_cast<std::uint16_t*>(top + shape.top + Shape::window)};
  }
};

template <class K, class V>
struct Layout {
  Shape shape;
  Leaf<K, V>* leaves;
  Node<K>* nodes;
  Crown<K> crown;

  static std::size_t leaf_bytes(const Shape& shape) {
    return round_up(shape.leaves * sizeof(Leaf<K, V>), 32);
  }
  static std::size_t bytes(const Shape& shape) {
    return leaf_bytes(shape) + shape.nodes * sizeof(Node<K>) + Crown<K>::bytes(shape);
  }

  static Layout at(std::byte* memory, const Shape& shape) {
    auto* nodes = reinterpret_cast<Node<K>*>(memory + leaf_bytes(shape));
    return {shape, reinterpret_cast<Leaf<K, V>*>(memory), nodes, Crown<K>::at(nodes + shape.nodes, shape)};
  }

  LAURENTIA_HD K& key(std::size_t rank) const { return leaves[rank / leaf_size].keys.at[rank % leaf_size]; }
  LAURENTIA_HD V& value(std::size_t rank) const {
    return leaves[rank / leaf_size].values.at[rank % leaf_size];
  }
  LAURENTIA_HD Entry<K, V> entry(std::size_t rank) const { return {key(rank), value(rank)}; }
  LAURENTIA_HD Rank size() const { return crown.summary->size; }

  // Level 0 is the uppermost.
  LAURENTIA_HD Rank width(int level) const {
    Rank count = shape.top;
    while (level-- > 0) count *= Node<K>::fanout;
    return count;
  }
  LAURENTIA_HD Node<K>* nodes_of(int level) const {
    return nodes + (width(level) - shape.top) / (Node<K>::fanout - 1);
  }
};

}  // namespace detail

// The default suits the machine. A smaller top gives a deep tree with few keys.
struct Tuning {
  std::size_t top_bytes = 0;  // of keys in the top, from 64 bytes to 192 KiB
};

namespace detail {

// These throw a std::invalid_argument for more than most_entries, or a tuning out of range.
Rank as_rank(std::size_t entries);
Shape shape_for(std::size_t entries, std::size_t key_bytes, const Tuning& tuning);

}  // namespace detail
}  // namespace laurentia::btree
