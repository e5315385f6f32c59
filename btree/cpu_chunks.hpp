// Shares an index range among threads, in chunks.
#pragma once

#include <algorithm>
#include <cstddef>

#include "common/host.hpp"
#include "common/portable.hpp"

namespace laurentia::btree::detail {

inline constexpr std::size_t query_chunk = 4096;

// Calls work(first, last) for each chunk of [0, count). Work of a few chunks does not repay waking threads.
template <class Work>
void for_chunks(std::size_t count, std::size_t chunk, int threads, Work work) {
  const std::size_t chunks = ceil_div(count, chunk);
  if (chunks <= 2 || threads == 1) {
    for (std::size_t first = 0; first < count; first += chunk) work(first, std::min(first + chunk, count));
    return;
  }
#pragma omp parallel for schedule(dynamic) num_threads(thread_count(threads))
  for (std::size_t i = 0; i < chunks; ++i) work(i * chunk, std::min((i + 1) * chunk, count));
}

}  // namespace laurentia::btree::detail
