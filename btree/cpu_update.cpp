// Builds, inserts and erases on the CPU, by the same steps as on the GPU.
#include <atomic>

#include "btree/cpu_chunks.hpp"
#include "btree/cpu_sort.hpp"
#include "btree/edits.hpp"
#include "btree/host_store.hpp"
#include "btree/index.hpp"

namespace laurentia::btree::detail {
namespace {

template <class K, class V>
struct SortedBatch {
  const Entry<K, V>* entries;
  Entry<K, V> operator()(Rank index) const { return entries[index]; }
};

template <class Work>
void for_each_rank(Rank count, Threads threads, Work work) {
  for_chunks(count, 4096, threads.count, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) work(static_cast<Rank>(i));
  });
}

template <class K, class V>
bool in_order(const Pairs<K, V>& pairs, Threads threads) {
  std::atomic<bool> ordered = true;
  for_chunks(pairs.count, 1 << 16, threads.count, [&](std::size_t first, std::size_t last) {
    if (!ordered) return;
    std::size_t at = greater<std::size_t>(first, 1);
    while (at < last && pairs(at - 1).key <= pairs(at).key) ++at;
    if (at < last) ordered = false;
  });
  return ordered;
}

template <class K, class V, class Edit>
void write_leaves(const Layout<K, V>& tree, const Edit& edit, Threads threads) {
  const auto put = [tree](std::size_t slot, const Entry<K, V>& entry) {
    tree.key(slot) = entry.key;
    tree.value(slot) = entry.value;
  };
  const Rank size = edit.size();
  for_chunks(size, 1 << 15, threads.count, [put, edit](std::size_t first, std::size_t last) {
    const Marks marks = edit.marks;
    for (Rank rank = first, passed = marks.passed(rank, 0, marks.count); rank < last;) {
      while (passed < marks.count && marks.at[passed] <= rank) ++passed;
      const Rank next_mark = passed < marks.count ? lesser<Rank>(marks.at[passed], last) : last;
      for (; rank < next_mark; ++rank) put(rank, edit.entry(rank, passed));
    }
  });
  const Entry<K, V> last = size > 0 ? tree.entry(size - 1) : Entry<K, V>{};
  for (std::size_t slot = size; slot < tree.shape.slots(); ++slot) put(slot, last);
}

template <class K, class V>
void write_index(const Layout<K, V>& tree, Rank size, Threads threads) {
  for (int level = tree.shape.levels - 1; level >= 0; --level) {
    Node<K>* nodes = tree.nodes_of(level);
    const HighKeys<K, V> children = high_keys(tree, level + 1);
    for_each_rank(tree.width(level), threads, [&](Rank node) { nodes[node] = node_over(children, node); });
  }
  for_each_rank(crown_items(tree.shape), threads, [&](Rank item) { write_crown(tree, size, item); });
}

Tuning with_defaults(Tuning tuning) {
  if (tuning.top_bytes == 0) tuning.top_bytes = 128 << 10;
  return tuning;
}

}  // namespace

template <class K, class V>
template <class Edit>
void HostStore<K, V>::rewrite(const Edit& edit, Threads threads) {
  const Shape shape = shape_for(edit.size(), sizeof(K), tuning_);
  HostBuffer<std::byte> memory(Layout<K, V>::bytes(shape));
  const auto fresh = Layout<K, V>::at(memory.data(), shape);
  write_leaves(fresh, edit, threads);
  write_index(fresh, edit.size(), threads);
  memory_ = std::move(memory);
  layout_ = fresh;
}

template <class K, class V>
HostStore<K, V>::HostStore(const Pairs<K, V>& pairs, Threads threads, const Options& options)
    : tuning_(with_defaults(options.tuning)) {
  if (in_order(pairs, threads)) {
    rewrite(Creation<Pairs<K, V>>{pairs, pairs.count}, threads);
    return;
  }
  const auto sorted = sort_on_cpu(pairs, threads.count);
  rewrite(Creation<SortedBatch<K, V>>{{sorted.data()}, pairs.count}, threads);
}

template <class K, class V>
void HostStore<K, V>::insert(const Pairs<K, V>& pairs, Threads threads) {
  as_rank(std::size_t{layout_.size()} + pairs.count);
  const auto sorted = sort_on_cpu(pairs, threads.count);
  HostBuffer<Rank> marks(pairs.count);
  const Insertion<K, V, SortedBatch<K, V>> edit{layout_, {sorted.data()}, {marks.data(), pairs.count}};
  for_each_rank(pairs.count, threads, [&](Rank i) { marks[i] = edit.mark_of(i); });
  rewrite(edit, threads);
}

template <class K, class V>
void HostStore<K, V>::erase(const Pairs<K, K>& pairs, Threads threads) {
  const auto sorted = sort_on_cpu(pairs, threads.count);
  HostBuffer<Rank> marks(pairs.count);
  HostBuffer<std::uint64_t> removed(std::size_t{pairs.count} + 1);
  for_each_rank(pairs.count, threads, [&](Rank i) {
    const Range range = erased_by(layout_, SortedBatch<K, K>{sorted.data()}, i);
    marks[i] = range.first;
    removed[i + 1] = range.count;
  });
  removed[0] = 0;
  for (Rank i = 0; i < pairs.count; ++i) {
    marks[i] -= removed[i];
    removed[i + 1] += removed[i];
  }
  if (removed[pairs.count] == 0) return;
  rewrite(Erasure<K, V>{layout_, removed.data(), {marks.data(), pairs.count}}, threads);
}

#define INSTANTIATE(K, V) template class HostStore<K, V>;
LAURENTIA_BTREE_WIDTHS(INSTANTIATE)

}  // namespace laurentia::btree::detail
