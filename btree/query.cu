// Batched queries on the GPU, one thread to a query. The cost is the number of sectors asked for, so two
// lanes fetch each 32 bytes between them, in one request.
//
// A large batch runs one resident block per multiprocessor, which copies the tree's crown to shared
// memory. A small batch would not repay that, and reads the crown through the caches.
// Invariant: the lanes of a warp search together; those past the batch's end repeat its last query.
#include <algorithm>

#include "btree/device_store.hpp"
#include "btree/primitives.hpp"

namespace laurentia::btree::detail {
namespace {

constexpr unsigned resident_threads = 1024;
constexpr unsigned direct_threads = 128;
constexpr int searches_in_flight = 2;

__device__ std::uint32_t from_partner(std::uint32_t word) { return __shfl_xor_sync(~0U, word, 1); }

// Two lanes load 32 bytes for the even one and then for the odd one, and swap the second halves.
template <int N, class Item, class Stored, class Load>
__device__ void load_in_pairs(const Stored* all, const Rank (&at)[N], Item (&items)[N], Load load) {
  constexpr int parts = sizeof(Item) / sizeof(uint4);
  constexpr bool paired = parts % 2 == 0;
  const bool odd = threadIdx.x % 2 == 1;
  uint4 loaded[N][parts];
  for (int i = 0; i < N; ++i) {
    const Rank partners = paired ? from_partner(at[i]) : 0;
    for (int part = 0; part < parts; ++part) {
      const bool own = !paired || odd == (part % 2 == 1);
      const auto* item = reinterpret_cast<const uint4*>(all + (own ? at[i] : partners));
      loaded[i][part] = load(item + (paired ? part / 2 * 2 + !own : part));
    }
  }
  for (int i = 0; paired && i < N; ++i) {
    for (int part = 0; part + 1 < parts; part += 2) {
      const uint4 half = odd ? loaded[i][part] : loaded[i][part + 1];
      if (odd) loaded[i][part] = loaded[i][part + 1];
      loaded[i][part + 1] = {from_partner(half.x), from_partner(half.y), from_partner(half.z),
                             from_partner(half.w)};
    }
  }
  memcpy(items, loaded, sizeof(items));
}

struct DeviceAccess : PlainAccess {
  bool leaves_pass_through = false;  // so that they do not push the nodes out of L2

  __device__ void nodes(const auto* all, const auto& at, auto& items) const {
    load_in_pairs(all, at, items, [](const uint4* from) { return __ldg(from); });
  }
  __device__ void leaves(const auto* all, const auto& at, auto& items) const {
    if (!leaves_pass_through) return nodes(all, at, items);
    load_in_pairs(all, at, items, [](const uint4* from) { return __ldcs(from); });
  }
  template <class T>
  __device__ T read(const T* from) const {
    return __ldcs(from);
  }
  template <class T>
  __device__ void write(T* to, T value) const {
    __stcs(to, value);
  }
};

template <class K>
__device__ Crown<K> copy_to_shared(const Crown<K>& crown, const Shape& shape) {
  extern __shared__ uint4 shared[];
  const auto* from = reinterpret_cast<const uint4*>(crown.summary);
  const auto vectors = static_cast<unsigned>(Crown<K>::bytes(shape) / sizeof(uint4));
  for (unsigned i = threadIdx.x; i < vectors; i += resident_threads) shared[i] = from[i];
  __syncthreads();
  return Crown<K>::at(shared, shape);
}

template <class K, class V, class Query>
__global__ __launch_bounds__(resident_threads, 1) void answer_resident(Layout<K, V> tree, Query query,
                                                                       std::size_t count,
                                                                       DeviceAccess access) {
  constexpr int group = searches_in_flight / Query::searches;
  tree.crown = copy_to_shared(tree.crown, tree.shape);
  const Summary<K> summary = *tree.crown.summary;
  for (std::size_t first = blockIdx.x * resident_threads * group; first < count;
       first += gridDim.x * resident_threads * group) {
    answer_group<group>(tree, summary, query, first + threadIdx.x, resident_threads, count, access);
  }
}

template <class K, class V, class Query>
__global__ __launch_bounds__(direct_threads) void answer_direct(Layout<K, V> tree, Query query,
                                                                std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * direct_threads + threadIdx.x;
  const Summary<K> summary = *tree.crown.summary;
  answer_group<1>(tree, summary, query, index, 0, count, DeviceAccess{});
}

// The work is divided by output, so one long range is copied as fast as many short ones.
template <class K, class V>
__global__ __launch_bounds__(direct_threads) void copy_ranges(Layout<K, V> tree, Scan<K, V> into,
                                                              const Rank* firsts) {
  constexpr unsigned lanes = 32;
  constexpr unsigned strip = 16 * lanes;
  const std::uint64_t total = lesser<std::uint64_t>(into.offsets[into.ranges], into.room);
  const std::uint64_t warps = gridDim.x * (direct_threads / lanes);
  for (std::uint64_t start = std::uint64_t{(blockIdx.x * direct_threads + threadIdx.x) / lanes} * strip;
       start < total; start += warps * strip) {
    const std::uint64_t end = lesser(start + strip, total);
    const std::size_t bound = into.range_at(threadIdx.x % 2 == 0 ? start : end - 1, 0, into.ranges - 1);
    std::size_t range = __shfl_sync(~0U, bound, 0);
    const std::size_t last = __shfl_sync(~0U, bound, 1);
    for (std::uint64_t at = start + threadIdx.x % lanes; at < end; at += lanes) {
      range = into.range_at(at, range, last);
      into.put(at, tree.entry(firsts[range] + (at - into.offsets[range])));
    }
  }
}

}  // namespace

template <class K, class V, class Query>
void answer(const Layout<K, V>& tree, const Query& query, std::size_t count, cudaStream_t stream) {
  if (count == 0) return;
  const DeviceLimits limits = device_limits();
  const std::size_t crown_bytes = Crown<K>::bytes(tree.shape);
  const bool repays_copying = count >= std::size_t{4} * resident_threads * limits.multiprocessors;
  if (repays_copying && crown_bytes <= limits.shared_bytes) {
    allow_shared_bytes(answer_resident<K, V, Query>, limits.shared_bytes);
    const DeviceAccess access{{}, Layout<K, V>::leaf_bytes(tree.shape) > 4 * limits.l2_bytes};
    answer_resident<<<limits.multiprocessors, resident_threads, crown_bytes, stream>>>(tree, query, count,
                                                                                       access);
  } else {
    answer_direct<<<ceil_div(count, direct_threads), direct_threads, 0, stream>>>(tree, query, count);
  }
  check_launch("search a tree");
}

template <class K, class V>
void scan(const Layout<K, V>& tree, const Scan<K, V>& into, Queue queue) {
  const auto firsts = stream_array<Rank>(2 * into.ranges, queue);
  Rank* counts = firsts.get() + into.ranges;
  answer(tree, Locate<K, V>{into.lows, into.highs, firsts.get(), counts, into.flip}, into.ranges,
         queue.stream);
  running_totals(counts, into.offsets, into.ranges, queue);
  if (into.ranges == 0 || into.room == 0) return;
  const std::size_t most_blocks = std::size_t{64} * device_limits().multiprocessors;
  copy_ranges<<<std::min(ceil_div(into.room, 1024), most_blocks), direct_threads, 0, queue.stream>>>(
      tree, into, firsts.get());
  check_launch("scan a tree");
}

#define INSTANTIATE_QUERY(K, V, Query) \
  template void answer(const Layout<K, V>&, const Query<K, V>&, std::size_t, cudaStream_t);
#define INSTANTIATE_QUERIES(K, V)                  \
  LAURENTIA_BTREE_QUERIES(INSTANTIATE_QUERY, K, V) \
  template void scan(const Layout<K, V>&, const Scan<K, V>&, Queue);
LAURENTIA_BTREE_WIDTHS(INSTANTIATE_QUERIES)

}  // namespace laurentia::btree::detail
