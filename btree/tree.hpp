// An ordered index from integer keys to values, with batched queries and updates.
//
// DeviceTree takes spans of device memory and queues its work on a stream. HostTree takes spans of host
// memory and a number of threads. Repeated keys are kept, in the order in which they were given.
#pragma once

#include <span>
#include <stdexcept>

#include "btree/device_store.hpp"
#include "btree/host_store.hpp"
#include "btree/view.hpp"

namespace laurentia::btree {

template <TreeKey Key, TreeValue Value, template <class, class> class Store>
class Tree {
  using K = detail::Bits<Key>;
  using V = detail::Bits<Value>;

 public:
  using Where = typename Store<K, V>::Where;  // a cudaStream_t, or Threads
  using Options = typename Store<K, V>::Options;
  using Keys = std::span<const Key>;
  using Values = std::span<const Value>;

  Tree() : Tree({}, {}) {}

  // The pairs may be in any order.
  Tree(Keys keys, Values values, Where where = {}, const Options& options = {})
      : store_(pairs(keys, values), where, options) {}

  // values[i] becomes the first value stored under keys[i], or `missing`.
  void find(Keys keys, std::span<Value> values, Value missing, Where where = {}) const {
    find(keys, values, missing, nullptr, where);
  }

  // The same where no value can be spared: found[i] says whether keys[i] is present; if not, values[i] is 0.
  void find(Keys keys, std::span<Value> values, std::span<bool> found, Where where = {}) const {
    require_equal(keys.size(), found.size());
    find(keys, values, Value{}, found.data(), where);
  }

  // ranks[i] becomes the number of entries with a key less than keys[i].
  void lower_bound(Keys keys, std::span<Rank> ranks, Where where = {}) const {
    require_equal(keys.size(), ranks.size());
    answer(store_.layout(), detail::LowerBound<K, V>{bits(keys), ranks.data(), flip}, keys.size(), where);
  }

  // counts[i] becomes the number of entries from lows[i] to highs[i], both included.
  void count(Keys lows, Keys highs, std::span<Rank> counts, Where where = {}) const {
    locate(lows, highs, nullptr, counts, where);
  }

  // The same, and firsts[i] becomes the lower bound of lows[i].
  void locate(Keys lows, Keys highs, std::span<Rank> firsts, std::span<Rank> counts, Where where = {}) const {
    require_equal(lows.size(), firsts.size());
    locate(lows, highs, firsts.data(), counts, where);
  }

  // Copies the entries of range i, in order, to [offsets[i], offsets[i + 1]) of `keys` and `values`.
  // `offsets` has one item more than there are ranges. What does not fit is left out, but the offsets are
  // always complete, so the last one is the room needed.
  void scan(Keys lows, Keys highs, std::span<std::uint64_t> offsets, std::span<Key> keys,
            std::span<Value> values, Where where = {}) const {
    require_equal(lows.size(), highs.size());
    require_equal(lows.size() + 1, offsets.size());
    require_equal(keys.size(), values.size());
    store_.scan(
        {bits(lows), bits(highs), lows.size(), offsets.data(), bits(keys), bits(values), keys.size(), flip},
        where);
  }

  // An update sorts its batch and writes the tree anew, so gather changes into large batches. If it
  // throws, the tree is as it was. It must not overlap with queries on other streams or threads.
  void insert(Keys keys, Values values, Where where = {}) {
    const detail::Pairs<K, V> batch = pairs(keys, values);
    if (batch.count > 0) store_.insert(batch, where);
  }

  // Removes every entry under each of the keys.
  void erase(Keys keys, Where where = {}) {
    const detail::Pairs<K, K> batch{bits(keys), bits(keys), detail::as_rank(keys.size()), flip};
    if (batch.count > 0) store_.erase(batch, where);
  }

  // A DeviceTree gives back the room of erased entries at a later update. This waits, and does it now.
  void shrink_to_fit(Where where = {}) { store_.shrink_to_fit(where); }

  // A DeviceTree that has had entries erased waits for the stream.
  std::size_t size(Where where = {}) const { return store_.size(where); }

  std::size_t memory_bytes() const { return detail::Layout<K, V>::bytes(store_.layout().shape); }
  View<Key, Value> view() const { return View<Key, Value>(store_.layout()); }

 private:
  static constexpr K flip = detail::flip_of<Key>;

  template <class T>
  static auto* bits(std::span<T> items) {
    using Unsigned = std::conditional_t<std::is_const_v<T>, const detail::Bits<T>, detail::Bits<T>>;
    return reinterpret_cast<Unsigned*>(items.data());
  }

  static void require_equal(std::size_t needed, std::size_t given) {
    if (needed == given) return;
    throw std::invalid_argument("an array of " + std::to_string(given) + " items where the batch needs " +
                                std::to_string(needed));
  }

  static detail::Pairs<K, V> pairs(Keys keys, Values values) {
    require_equal(keys.size(), values.size());
    return {bits(keys), bits(values), detail::as_rank(keys.size()), flip};
  }

  void find(Keys keys, std::span<Value> values, Value missing, bool* found, Where where) const {
    require_equal(keys.size(), values.size());
    const detail::Find<K, V> query{bits(keys), bits(values), found, std::bit_cast<V>(missing), flip};
    answer(store_.layout(), query, keys.size(), where);
  }

  void locate(Keys lows, Keys highs, Rank* firsts, std::span<Rank> counts, Where where) const {
    require_equal(lows.size(), highs.size());
    require_equal(lows.size(), counts.size());
    const detail::Locate<K, V> query{bits(lows), bits(highs), firsts, counts.data(), flip};
    answer(store_.layout(), query, lows.size(), where);
  }

  Store<K, V> store_;
};

template <TreeKey Key, TreeValue Value>
using DeviceTree = Tree<Key, Value, detail::DeviceStore>;

template <TreeKey Key, TreeValue Value>
using HostTree = Tree<Key, Value, detail::HostStore>;

}  // namespace laurentia::btree
