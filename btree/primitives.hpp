// The parts that come from CUB, which is slow to compile and so is instantiated in one place.
#pragma once

#include "btree/layout.hpp"
#include "btree/stream_memory.hpp"

namespace laurentia::btree::detail {

// A stable sort by the keys' bits as unsigned numbers; pairs.flip is not applied.
template <class K, class V>
void radix_sort(const Pairs<K, V>& pairs, K* keys, V* values, Queue queue);

// sums[i] becomes counts[0] + ... + counts[i - 1], for i from 0 to `count`.
void running_totals(const Rank* counts, std::uint64_t* sums, std::size_t count, Queue queue);

}  // namespace laurentia::btree::detail
