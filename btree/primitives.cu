#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "btree/primitives.hpp"

namespace laurentia::btree::detail {
namespace {

// CUB is called once to learn its scratch size, and again to do the work.
template <class Call>
void with_scratch(const char* action, Queue queue, Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), action);
  const auto scratch = stream_array<std::byte>(greater<std::size_t>(bytes, 1), queue);
  check(call(scratch.get(), bytes), action);
}

struct CountBefore {
  const Rank* counts;
  LAURENTIA_HD std::uint64_t operator()(std::size_t i) const { return i == 0 ? 0 : counts[i - 1]; }
};

}  // namespace

template <class K, class V>
void radix_sort(const Pairs<K, V>& pairs, K* keys, V* values, Queue queue) {
  with_scratch("sort", queue, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, pairs.keys, keys, pairs.values, values,
                                           pairs.count, 0, int{8 * sizeof(K)}, queue.stream);
  });
}

void running_totals(const Rank* counts, std::uint64_t* sums, std::size_t count, Queue queue) {
  const auto shifted =
      thrust::make_transform_iterator(thrust::counting_iterator<std::size_t>(0), CountBefore{counts});
  with_scratch("add up counts", queue, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, shifted, sums, count + 1, queue.stream);
  });
}

#define INSTANTIATE_SORT(K, V) template void radix_sort(const Pairs<K, V>&, K*, V*, Queue);
LAURENTIA_BTREE_WIDTHS(INSTANTIATE_SORT)

}  // namespace laurentia::btree::detail
