// The batched queries. Each names the keys to search for, and turns where the searches ended into answers.
#pragma once

#include "btree/search.hpp"

namespace laurentia::btree::detail {

template <class K, class V>
struct Find {
  using End = ValuedPlace<V>;
  static constexpr int searches = 1;

  const K* keys;
  V* values;
  bool* found;  // may be null
  V missing;
  K flip;

  LAURENTIA_HD void ask(std::size_t i, K* sought, const auto& access) const {
    sought[0] = access.read(keys + i) ^ flip;
  }
  LAURENTIA_HD void answer(std::size_t i, const Layout<K, V>&, const K*, const End* place,
                           const auto& access) const {
    access.write(values + i, place->equal ? place->value : missing);
    if (found) found[i] = place->equal;
  }
};

template <class K, class V>
struct LowerBound {
  using End = Place;
  static constexpr int searches = 1;

  const K* keys;
  Rank* ranks;
  K flip;

  LAURENTIA_HD void ask(std::size_t i, K* sought, const auto& access) const {
    sought[0] = access.read(keys + i) ^ flip;
  }
  LAURENTIA_HD void answer(std::size_t i, const Layout<K, V>&, const K*, const End* place,
                           const auto& access) const {
    access.write(ranks + i, place->rank);
  }
};

// The entries from `low` to `high`, both included, start at the first search's place and end at the
// second's. Past the greatest key there is, the second wraps round to 0.
template <class K>
LAURENTIA_HD void ask_range(K low, K high, K* sought) {
  sought[0] = low;
  sought[1] = high + 1;
}

template <class K, class V>
LAURENTIA_HD Rank range_length(const Layout<K, V>& tree, const K* sought, const Place* places) {
  const Rank end = sought[1] == 0 ? tree.size() : places[1].rank;
  return greater(end, places[0].rank) - places[0].rank;
}

template <class K, class V>
struct Locate {
  using End = Place;
  static constexpr int searches = 2;

  const K* lows;
  const K* highs;
  Rank* firsts;  // may be null
  Rank* counts;
  K flip;

  LAURENTIA_HD void ask(std::size_t i, K* sought, const auto& access) const {
    ask_range<K>(access.read(lows + i) ^ flip, access.read(highs + i) ^ flip, sought);
  }
  LAURENTIA_HD void answer(std::size_t i, const Layout<K, V>& tree, const K* sought, const End* places,
                           const auto& access) const {
    if (firsts) access.write(firsts + i, places[0].rank);
    access.write(counts + i, range_length(tree, sought, places));
  }
};

// Answers queries first, first + stride, ..., N of them, but none from `count` on.
template <int N, class K, class V, class Query, class Access>
LAURENTIA_HD void answer_group(const Layout<K, V>& tree, const Summary<K>& summary, const Query& query,
                               std::size_t first, unsigned stride, std::size_t count, const Access& access) {
  constexpr int each = Query::searches;
  K sought[N * each];
  typename Query::End places[N * each];
  for (int i = 0; i < N; ++i) query.ask(lesser(first + i * stride, count - 1), sought + i * each, access);
  search(tree, summary, sought, places, access);
  for (int i = 0; i < N; ++i) {
    const std::size_t index = first + i * stride;
    if (index < count) query.answer(index, tree, sought + i * each, places + i * each, access);
  }
}

// Where a scan puts the entries of its ranges: those of range r from offsets[r] on.
template <class K, class V>
struct Scan {
  const K* lows;
  const K* highs;
  std::size_t ranges;
  std::uint64_t* offsets;
  K* keys;
  V* values;
  std::size_t room;
  K flip;

  // The range that item `at` of the output belongs to, known to be one of first..last.
  LAURENTIA_HD std::size_t range_at(std::uint64_t at, std::size_t first, std::size_t last) const {
    return bisect(first, last, [&](std::size_t range) { return offsets[range + 1] <= at; });
  }
  LAURENTIA_HD void put(std::uint64_t at, const Entry<K, V>& entry) const {
    keys[at] = entry.key ^ flip;
    values[at] = entry.value;
  }
};

#define LAURENTIA_BTREE_QUERIES(DO, K, V) DO(K, V, Find) DO(K, V, LowerBound) DO(K, V, Locate)

}  // namespace laurentia::btree::detail
