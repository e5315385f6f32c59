// Batched queries on the GPU, one thread to a query, since lanes that share one waste their loads.
//
// A large batch runs one resident block per multiprocessor, which copies the tree's crown to shared
// memory. A small batch would not repay that, and reads the crown through the caches.
// Invariant: every thread of a block reaches the barrier; after it, threads share nothing that is written.
#include <algorithm>

#include "btree/device_store.hpp"
#include "btree/primitives.hpp"

namespace laurentia::btree::detail {
namespace {

constexpr unsigned resident_threads = 1024;
constexpr unsigned direct_threads = 128;
constexpr int searches_in_flight = 2;

struct DeviceAccess : PlainAccess {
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
__global__ __launch_bounds__(resident_threads) void answer_resident(Layout<K, V> tree, Query query,
                                                                    std::size_t count) {
  constexpr int group = searches_in_flight / Query::searches;
  tree.crown = copy_to_shared(tree.crown, tree.shape);
  const Summary<K> summary = *tree.crown.summary;
  for (std::size_t first = blockIdx.x * resident_threads * group + threadIdx.x; first < count;
       first += gridDim.x * resident_threads * group) {
    answer_group<group>(tree, summary, query, first, resident_threads, count, DeviceAccess{});
  }
}

template <class K, class V, class Query>
__global__ __launch_bounds__(direct_threads) void answer_direct(Layout<K, V> tree, Query query,
                                                                std::size_t count) {
  const std::size_t index = std::size_t{blockIdx.x} * direct_threads + threadIdx.x;
  const Summary<K> summary = *tree.crown.summary;
  if (index < count) answer_group<1>(tree, summary, query, index, 0, count, DeviceAccess{});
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
    answer_resident<<<limits.multiprocessors, resident_threads, crown_bytes, stream>>>(tree, query, count);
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
#define INSTANTIATE(K, V)                          \
  LAURENTIA_BTREE_QUERIES(INSTANTIATE_QUERY, K, V) \
  template void scan(const Layout<K, V>&, const Scan<K, V>&, Queue);
LAURENTIA_BTREE_WIDTHS(INSTANTIATE)

}  // namespace laurentia::btree::detail
