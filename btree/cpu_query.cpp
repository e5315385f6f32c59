// Batched queries on the CPU. A group of searches descends in step, each prefetching its next node while
// the others are compared, so that their cache misses overlap.
#include <numeric>

#include "btree/cpu_chunks.hpp"
#include "btree/host_store.hpp"

namespace laurentia::btree::detail {
namespace {

constexpr int searches_in_flight = 64;

struct HostAccess : PlainAccess {
  static void prefetch(const void* address) { __builtin_prefetch(address); }
};

template <int N, class K, class V, class Query>
std::size_t answer_groups(const Layout<K, V> tree, const Query query, std::size_t first, std::size_t last) {
  const Summary<K> summary = *tree.crown.summary;
  for (; first + N <= last; first += N) answer_group<N>(tree, summary, query, first, 1, last, HostAccess{});
  return first;
}

}  // namespace

template <class K, class V, class Query>
void answer(const Layout<K, V>& tree, const Query& query, std::size_t count, Threads threads) {
  for_chunks(count, query_chunk, threads.count, [&](std::size_t first, std::size_t last) {
    const std::size_t rest = answer_groups<searches_in_flight / Query::searches>(tree, query, first, last);
    answer_groups<1>(tree, query, rest, last);
  });
}

template <class K, class V>
void scan(const Layout<K, V>& tree, const Scan<K, V>& into, Threads threads) {
  HostBuffer<Rank> firsts(into.ranges);
  HostBuffer<Rank> counts(into.ranges);
  answer(tree, Locate<K, V>{into.lows, into.highs, firsts.data(), counts.data(), into.flip}, into.ranges,
         threads);
  into.offsets[0] = 0;
  std::inclusive_scan(counts.begin(), counts.end(), into.offsets + 1, std::plus{}, std::uint64_t{0});

  const std::size_t total = std::min<std::uint64_t>(into.offsets[into.ranges], into.room);
  for_chunks(total, 1 << 15, threads.count, [&, tree, into](std::size_t at, std::size_t last) {
    constexpr std::size_t ahead = 8;
    for (std::size_t range = into.range_at(at, 0, into.ranges - 1); at < last; ++range) {
      if (range + ahead < into.ranges) HostAccess::prefetch(tree.leaves + firsts[range + ahead] / leaf_size);
      std::size_t rank = firsts[range] + (at - into.offsets[range]);
      for (const std::size_t end = std::min<std::uint64_t>(into.offsets[range + 1], last); at < end; ++at) {
        into.put(at, tree.entry(rank++));
      }
    }
  });
}

#define INSTANTIATE_QUERY(K, V, Query) \
  template void answer(const Layout<K, V>&, const Query<K, V>&, std::size_t, Threads);
#define INSTANTIATE(K, V)                          \
  LAURENTIA_BTREE_QUERIES(INSTANTIATE_QUERY, K, V) \
  template void scan(const Layout<K, V>&, const Scan<K, V>&, Threads);
LAURENTIA_BTREE_WIDTHS(INSTANTIATE)

}  // namespace laurentia::btree::detail
