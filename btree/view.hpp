// Single queries on a tree, for users' own kernels and loops.
#pragma once

#include <bit>
#include <concepts>

#include "btree/queries.hpp"

namespace laurentia::btree {

template <class T>
concept TreeKey = std::integral<T> && (sizeof(T) == 4 || sizeof(T) == 8);
template <class T>
concept TreeValue = std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

// The entries with ranks from `first` to first + count - 1.
struct Range {
  Rank first;
  Rank count;
};

// Trivially copyable: pass it to a kernel by value. A DeviceTree's view works in device code and a
// HostTree's on the host. It is valid until the tree is changed or destroyed.
template <TreeKey Key, TreeValue Value>
class View {
  using K = detail::Bits<Key>;
  using V = detail::Bits<Value>;

 public:
  LAURENTIA_HD explicit View(const detail::Layout<K, V>& layout) : tree_(layout) {}

  LAURENTIA_HD Rank size() const { return tree_.size(); }

  // `rank` must be below size().
  LAURENTIA_HD Key key(Rank rank) const { return static_cast<Key>(tree_.key(rank) ^ flip); }
  LAURENTIA_HD Value value(Rank rank) const { return __builtin_bit_cast(Value, tree_.value(rank)); }

  // Sets `result` to the first value stored under `key`, if there is one.
  LAURENTIA_HD bool find(Key key, Value& result) const {
    const auto place = place_of<detail::ValuedPlace<V>>(key);
    if (place.equal) result = __builtin_bit_cast(Value, place.value);
    return place.equal;
  }

  // The number of entries with a smaller key.
  LAURENTIA_HD Rank lower_bound(Key key) const { return place_of<detail::Place>(key).rank; }

  // The number of entries with this key or a smaller one.
  LAURENTIA_HD Rank upper_bound(Key key) const {
    return (static_cast<K>(key) ^ flip) == ~K{0} ? size() : lower_bound(key + 1);
  }

  // Both ends are included, and need not be present.
  LAURENTIA_HD Range locate(Key low, Key high) const {
    K sought[2];
    detail::Place places[2];
    detail::ask_range<K>(static_cast<K>(low) ^ flip, static_cast<K>(high) ^ flip, sought);
    search(sought, places);
    return {places[0].rank, detail::range_length(tree_, sought, places)};
  }
  LAURENTIA_HD Rank count(Key low, Key high) const { return locate(low, high).count; }

  const detail::Layout<K, V>& layout() const { return tree_; }

 private:
  static constexpr K flip = detail::flip_of<Key>;

  template <int N, class End>
  LAURENTIA_HD void search(const K (&sought)[N], End (&places)[N]) const {
    const detail::Summary<K> summary = *tree_.crown.summary;
    detail::search(tree_, summary, sought, places, detail::PlainAccess{});
  }

  template <class End>
  LAURENTIA_HD End place_of(Key key) const {
    End places[1];
    search({static_cast<K>(static_cast<K>(key) ^ flip)}, places);
    return places[0];
  }

  detail::Layout<K, V> tree_;
};

}  // namespace laurentia::btree
