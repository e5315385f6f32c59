#pragma once

#include "btree/layout.hpp"
#include "common/buffer.hpp"

namespace laurentia::btree::detail {

template <class K, class V>
using HostEntries = HostBuffer<Entry<K, V>>;

// The entries in stable order, with pairs.flip applied to their keys.
template <class K, class V>
HostEntries<K, V> sort_on_cpu(const Pairs<K, V>& pairs, int threads);

}  // namespace laurentia::btree::detail
