// Builds, inserts and erases on the GPU: sort the batch, find its marks, then write the new tree.
//
// Writing is one pass at the speed of memory. A block gathers a tile of entries into shared memory, sends
// it out in whole lines, and encodes the lowest nodes while it still has their keys.
// Invariant: the old tree is only read, and gives way to the new one once all the work is queued.
#include <algorithm>

#include "btree/device_store.hpp"
#include "btree/edits.hpp"
#include "btree/index.hpp"
#include "btree/primitives.hpp"
#include "common/forall.cuh"

namespace laurentia::btree::detail {
namespace {

constexpr Rank warp_lanes = 32;
constexpr Rank tile_threads = 128;
constexpr Rank thread_entries = 12;
constexpr Rank strip_entries = warp_lanes * thread_entries;  // a warp's part of a tile
constexpr Rank tile_entries = tile_threads * thread_entries;
constexpr Rank tile_leaves = tile_entries / leaf_size;

// Signed keys sorted by their bits have the negative ones last. Reading from the first of those, round
// the end, puts them in order with no further pass.
template <class K, class V>
struct SortedBatch {
  Pairs<K, V> pairs;
  const Rank* negatives;  // null for unsigned keys

  __device__ Entry<K, V> operator()(Rank index) const {
    if (negatives) index = index < *negatives ? index + (pairs.count - *negatives) : index - *negatives;
    return pairs(index);
  }
};

template <class K>
__global__ void count_negatives(const K* keys, Rank count, K sign, Rank* negatives) {
  *negatives = count - bisect<Rank>(0, count, [&](Rank i) { return keys[i] < sign; });
}

template <class K, class V>
class Sorted {
 public:
  Sorted(const Pairs<K, V>& pairs, Queue queue)
      : keys_(stream_array<K>(pairs.count, queue)),
        values_(stream_array<V>(pairs.count, queue)),
        negatives_(stream_array<Rank>(pairs.flip != 0, queue)),
        batch{{keys_.get(), values_.get(), pairs.count, pairs.flip}, negatives_.get()} {
    if (pairs.count > 0) radix_sort(pairs, keys_.get(), values_.get(), queue);
    if (!negatives_) return;
    count_negatives<<<1, 1, 0, queue.stream>>>(keys_.get(), pairs.count, pairs.flip, negatives_.get());
    check_launch("order signed keys");
  }

 private:
  StreamArray<K> keys_;
  StreamArray<V> values_;
  StreamArray<Rank> negatives_;

 public:
  const SortedBatch<K, V> batch;
};

// Slots past the last entry repeat it.
__device__ Rank rank_in_slot(std::size_t slot, Rank size) {
  return static_cast<Rank>(lesser<std::size_t>(slot, size - 1));
}

// strips[s] is the number of marks at or before the start of strip s; it is null if there are no marks.
template <class K, class V, class Edit>
__device__ void gather_tile(const Edit& edit, const Rank* strips, Leaf<K, V>* tile) {
  const Rank strip = (blockIdx.x * tile_threads + threadIdx.x) / warp_lanes;
  const Rank first = threadIdx.x / warp_lanes * strip_entries + threadIdx.x % warp_lanes;
  const Rank size = edit.size();
  const Rank most_passed = strips ? strips[strip + 1] : 0;
  Rank passed = strips ? strips[strip] : 0;

  Entry<K, V> entries[thread_entries]{};
  if (size > 0) {
#pragma unroll
    for (Rank row = 0; row < thread_entries; ++row) {
      const Rank rank = rank_in_slot(std::size_t{blockIdx.x} * tile_entries + first + row * warp_lanes, size);
      passed = edit.marks.passed(rank, passed, most_passed);
      entries[row] = edit.entry(rank, passed);
    }
  }
#pragma unroll
  for (Rank row = 0; row < thread_entries; ++row) {
    const Rank slot = first + row * warp_lanes;
    tile[slot / leaf_size].keys.at[slot % leaf_size] = entries[row].key;
    tile[slot / leaf_size].values.at[slot % leaf_size] = entries[row].value;
  }
}

template <class K, class V, class Edit>
__global__ __launch_bounds__(tile_threads) void write_tiles(Layout<K, V> tree, Node<K>* lowest, Edit edit,
                                                            const Rank* strips) {
  constexpr Rank fanout = Node<K>::fanout;
  static_assert(tile_leaves % fanout == 0, "a node may not straddle two tiles");
  __shared__ Leaf<K, V> tile[tile_leaves];
  gather_tile(edit, strips, tile);
  __syncthreads();

  const Rank first_leaf = blockIdx.x * tile_leaves;
  const Rank leaves = lesser(tile_leaves, tree.shape.leaves - first_leaf);
  auto* out = reinterpret_cast<uint4*>(tree.leaves + first_leaf);
  for (Rank i = threadIdx.x; i < leaves * Rank{sizeof(Leaf<K, V>) / sizeof(uint4)}; i += tile_threads) {
    out[i] = reinterpret_cast<const uint4*>(tile)[i];
  }

  if (lowest && threadIdx.x < leaves / fanout) {
    lowest[first_leaf / fanout + threadIdx.x] = node_over(HighKeys<K, V>{nullptr, tile}, threadIdx.x);
  }
}

template <class K, class V, class Edit>
void write_leaves(const Layout<K, V>& tree, const Edit& edit, Queue queue) {
  const Rank tiles = ceil_div(tree.shape.leaves, tile_leaves);
  const Rank bounds = edit.marks.count > 0 ? tiles * (tile_entries / strip_entries) + 1 : 0;
  const auto strips = stream_array<Rank>(bounds, queue);
  forall<1>(OnGpu{queue.stream}, 0, bounds, [edit, strips = strips.get()] __device__(std::int64_t strip) {
    strips[strip] = edit.marks.passed(rank_in_slot(strip * strip_entries, edit.size()), 0, edit.marks.count);
  });
  Node<K>* lowest = tree.shape.levels > 0 ? tree.nodes_of(tree.shape.levels - 1) : nullptr;
  write_tiles<<<tiles, tile_threads, 0, queue.stream>>>(tree, lowest, edit, strips.get());
  check_launch("write a tree's leaves");
}

template <class K, class V>
void write_upper_nodes(const Layout<K, V>& tree, cudaStream_t stream) {
  for (int level = tree.shape.levels - 2; level >= 0; --level) {
    Node<K>* nodes = tree.nodes_of(level);
    const HighKeys<K, V> children = high_keys(tree, level + 1);
    forall<1>(OnGpu{stream}, 0, tree.width(level),
              [=] __device__(std::int64_t node) { nodes[node] = node_over(children, node); });
  }
}

template <class K, class V, class Edit>
void write_tree(const Layout<K, V>& tree, const Edit& edit, Queue queue) {
  write_leaves(tree, edit, queue);
  write_upper_nodes(tree, queue.stream);
  // Searches copy the crown whole, padding included.
  check(cudaMemsetAsync(tree.crown.summary, 0, Crown<K>::bytes(tree.shape), queue.stream),
        "clear a tree's top");
  forall<1>(OnGpu{queue.stream}, 0, crown_items(tree.shape),
            [=] __device__(std::int64_t item) { write_crown(tree, edit.size(), item); });
}

template <class Edit>
void find_marks(const Edit& insertion, Rank* marks, cudaStream_t stream) {
  forall<1>(OnGpu{stream}, 0, insertion.marks.count,
            [=] __device__(std::int64_t i) { marks[i] = insertion.mark_of(i); });
}

template <class K, class V>
void find_marks(const Layout<K, V>& old, const SortedBatch<K, K>& batch, Rank* marks, std::uint64_t* removed,
                Queue queue) {
  const Rank count = batch.pairs.count;
  const auto lengths = stream_array<Rank>(count, queue);
  forall<1>(OnGpu{queue.stream}, 0, count, [=, lengths = lengths.get()] __device__(std::int64_t i) {
    const Range range = erased_by(old, batch, i);
    marks[i] = range.first;
    lengths[i] = range.count;
  });
  running_totals(lengths.get(), removed, count, queue);
  forall<1>(OnGpu{queue.stream}, 0, count, [=] __device__(std::int64_t i) { marks[i] -= removed[i]; });
}

__global__ void add_to(std::uint64_t* total, const std::uint64_t* amount) { *total += *amount; }

DeviceOptions with_defaults(DeviceOptions options) {
  const DeviceLimits limits = device_limits();
  Tuning& tuning = options.tuning;
  // The top's table takes a quarter as much again, and searches need what is left over as L1 cache.
  if (tuning.top_bytes == 0) tuning.top_bytes = std::min<std::size_t>(128 << 10, limits.shared_bytes * 3 / 4);
  return options;
}

}  // namespace

template <class K, class V>
template <class Edit>
void DeviceStore<K, V>::rewrite(const Edit& edit, std::size_t room, Queue queue) {
  const Shape shape = shape_for(room, sizeof(K), options_.tuning);
  auto memory = stream_array<std::byte>(Layout<K, V>::bytes(shape), queue);
  const auto fresh = Layout<K, V>::at(memory.get(), shape);
  write_tree(fresh, edit, queue);

  const StreamArray<std::byte> old(memory_.release(), {queue.stream});
  memory_.reset(memory.release());
  layout_ = fresh;
}

template <class K, class V>
DeviceStore<K, V>::DeviceStore(const Pairs<K, V>& pairs, cudaStream_t stream, const Options& options)
    : options_(with_defaults(options)), entered_(pairs.count) {
  const Queue queue{stream, options_.pool};
  const Sorted sorted(pairs, queue);
  rewrite(Creation<SortedBatch<K, V>>{sorted.batch, pairs.count}, pairs.count, queue);
}

template <class K, class V>
void DeviceStore<K, V>::insert(const Pairs<K, V>& pairs, cudaStream_t stream) {
  const Queue queue{stream, options_.pool};
  const Rank room = as_rank(most_size() + pairs.count);
  const Sorted sorted(pairs, queue);
  const auto marks = stream_array<Rank>(pairs.count, queue);
  const Insertion<K, V, SortedBatch<K, V>> edit{layout_, sorted.batch, {marks.get(), pairs.count}};
  find_marks(edit, marks.get(), stream);
  rewrite(edit, room, queue);
  entered_ += pairs.count;
}

template <class K, class V>
void DeviceStore<K, V>::erase(const Pairs<K, K>& pairs, cudaStream_t stream) {
  if (erased_.empty()) {
    erased_ = HostBuffer<std::uint64_t>(1, Memory::pinned);
    erased_[0] = 0;
  }
  const Queue queue{stream, options_.pool};
  const Sorted sorted(pairs, queue);
  const auto marks = stream_array<Rank>(pairs.count, queue);
  const auto removed = stream_array<std::uint64_t>(std::size_t{pairs.count} + 1, queue);
  find_marks(layout_, sorted.batch, marks.get(), removed.get(), queue);
  rewrite(Erasure<K, V>{layout_, removed.get(), {marks.get(), pairs.count}}, most_size(), queue);
  add_to<<<1, 1, 0, stream>>>(erased_.data(), removed.get() + pairs.count);
  check_launch("count the erased entries");
}

template <class K, class V>
void DeviceStore<K, V>::shrink_to_fit(cudaStream_t stream) {
  if (shape_for(size(stream), sizeof(K), options_.tuning).leaves != layout_.shape.leaves) insert({}, stream);
}

template <class K, class V>
std::size_t DeviceStore<K, V>::size(cudaStream_t stream) const {
  if (!erased_.empty()) synchronize(stream);
  return most_size();
}

template <class K, class V>
std::size_t DeviceStore<K, V>::most_size() const {
  return entered_ - (erased_.empty() ? 0 : *static_cast<const volatile std::uint64_t*>(erased_.data()));
}

#define INSTANTIATE_STORE(K, V) template class DeviceStore<K, V>;
LAURENTIA_BTREE_WIDTHS(INSTANTIATE_STORE)

}  // namespace laurentia::btree::detail
