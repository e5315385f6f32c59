// The obviously right answers: the standard library on a sorted array.
#pragma once

#include <algorithm>
#include <span>

#include "btree/layout.hpp"
#include "util/verify.hpp"

namespace laurentia::btree::reference {

// The number of keys for which `before` holds. The window round `near` widens until it holds the answer,
// so a good guess saves the cache misses of a whole search and a bad one costs only time.
template <class K, class Before>
Rank partition_near(std::span<const K> sorted, std::size_t near, Before before) {
  for (std::size_t reach = 2;; reach *= 8) {
    const std::size_t first = near - std::min(near, reach);
    const std::size_t last = std::min(sorted.size(), near + reach);
    const std::size_t at =
        std::partition_point(sorted.begin() + first, sorted.begin() + last, before) - sorted.begin();
    if ((at > first || first == 0) && (at < last || last == sorted.size())) return static_cast<Rank>(at);
  }
}

template <class K>
Rank lower_bound(std::span<const K> sorted, K key, std::size_t near) {
  return partition_near(sorted, near, [key](K other) { return other < key; });
}

template <class K>
Rank upper_bound(std::span<const K> sorted, K key, std::size_t near) {
  return partition_near(sorted, near, [key](K other) { return other <= key; });
}

// Whether these are the pairs (key_of(i), i) after a stable sort. Pairs that are all genuine, all
// different and as many as there should be are all of them, so no second sort is needed to know.
template <class K, class KeyOf>
bool is_stable_sort(std::span<const K> keys, std::span<const K> values, KeyOf key_of) {
  return keys.size() == first_wrong(keys.size(), [&](std::size_t i) {
           return values[i] < keys.size() && keys[i] == key_of(values[i]) &&
                  (i == 0 || std::pair(keys[i - 1], values[i - 1]) < std::pair(keys[i], values[i]));
         });
}

}  // namespace laurentia::btree::reference
