// A stable radix sort for the CPU, most significant digit first.
//
// Each step takes its digit from the span of the keys that it actually holds, so clustered and 64-bit
// keys need no more steps than others, and after the first step the work fits in cache.
#include "btree/cpu_sort.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "btree/cpu_chunks.hpp"

namespace laurentia::btree::detail {
namespace {

template <class K, class V>
class RadixSort {
  using Item = Entry<K, V>;

 public:
  static HostBuffer<Item> sorted(const Pairs<K, V>& pairs, int threads) {
    HostBuffer<Item> items(pairs.count);
    HostBuffer<Item> spare(pairs.count);
    if (pairs.count > 0) {
      sort_in_parallel(pairs, pairs.count, items.data(), spare.data(), true, thread_count(threads));
    }
    return items;
  }

 private:
  static constexpr int most_bits = 11;
  static constexpr std::size_t few = 24;
  static constexpr std::size_t least_share = 1 << 15;  // of one thread
  using Counts = std::array<Rank, 1 << most_bits>;

  struct Digit {
    K least;
    int shift;
    std::size_t values;

    Digit(K low, K high, std::size_t count)
        : least(low),
          shift(excess_bits<K>(high - low, std::min<int>(most_bits, std::bit_width(count)))),
          values(((high - low) >> shift) + 1) {}
    std::size_t operator()(K key) const { return (key - least) >> shift; }
  };

  static void insertion_sort(const Item* from, std::size_t count, Item* to) {
    for (std::size_t i = 0; i < count; ++i) {
      const Item item = from[i];
      std::size_t at = i;
      for (; at > 0 && item.key < to[at - 1].key; --at) to[at] = to[at - 1];
      to[at] = item;
    }
  }

  template <class Read>
  static std::pair<K, K> extremes(Read read, std::size_t first, std::size_t last) {
    K low = ~K{0};
    K high = 0;
    for (std::size_t i = first; i < last; ++i) {
      low = std::min(low, read(i).key);
      high = std::max(high, read(i).key);
    }
    return {low, high};
  }

  // Leaves the result in `items` if `in_place`, and otherwise in `spare`.
  static void sort_alone(Item* items, Item* spare, std::size_t count, bool in_place) {
    Item* result = in_place ? items : spare;
    if (count <= few) return insertion_sort(items, count, result);
    const auto [low, high] = extremes([&](std::size_t i) { return items[i]; }, 0, count);
    const Digit digit(low, high, count);
    Counts ends;
    std::fill_n(ends.begin(), digit.values, 0);
    for (std::size_t i = 0; i < count; ++i) ++ends[digit(items[i].key)];
    for (Rank value = 0, start = 0; value < digit.values; ++value) start += std::exchange(ends[value], start);
    for (std::size_t i = 0; i < count; ++i) spare[ends[digit(items[i].key)]++] = items[i];

    // Small groups are left for one pass over them all, which mispredicts less than one for each.
    Rank done = 0;
    for (Rank value = 0, start = 0; value < digit.values && digit.shift > 0; start = ends[value++]) {
      if (ends[value] - start <= few) continue;
      insertion_sort(spare + done, start - done, result + done);
      sort_alone(spare + start, items + start, ends[value] - start, !in_place);
      done = ends[value];
    }
    insertion_sort(spare + done, count - done, result + done);
  }

  struct Array {
    const Item* items;
    Item operator()(std::size_t i) const { return items[i]; }
  };

  // Groups the items by their first digit into `to`. Returns where each group ends, or nothing if that
  // digit settles their order.
  template <class Read>
  static std::vector<Rank> partition(Read read, std::size_t count, Item* to, int threads) {
    const std::size_t share = std::max(ceil_div(count, threads), least_share);
    const std::size_t shares = ceil_div(count, share);
    const auto each_share = [&](auto work) {
#pragma omp parallel for num_threads(threads) if (shares > 1)
      for (std::size_t s = 0; s < shares; ++s) work(s, s * share, std::min((s + 1) * share, count));
    };

    std::vector<K> bounds(2 * shares);
    each_share([&](std::size_t s, std::size_t first, std::size_t last) {
      std::tie(bounds[2 * s], bounds[2 * s + 1]) = extremes(read, first, last);
    });

    const Digit digit(std::ranges::min(bounds), std::ranges::max(bounds), count);
    std::vector<Counts> next(shares);
    each_share([&](std::size_t s, std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) ++next[s][digit(read(i).key)];
    });
    std::vector<Rank> ends(digit.shift > 0 ? digit.values : 0);
    for (Rank value = 0, start = 0; value < digit.values; ++value) {
      for (Counts& counts : next) start += std::exchange(counts[value], start);
      if (digit.shift > 0) ends[value] = start;
    }
    each_share([&](std::size_t s, std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) {
        const Item item = read(i);
        to[next[s][digit(item.key)]++] = item;
      }
    });
    return ends;
  }

  // `read` may look at `other`, but not at `to`. Leaves the result in `to` if `stay`, else in `other`.
  template <class Read>
  static void sort_in_parallel(Read read, std::size_t count, Item* to, Item* other, bool stay, int threads) {
    const std::vector<Rank> ends = partition(read, count, to, threads);
    if (ends.empty() && !stay) std::copy_n(to, count, other);
    const std::size_t large = std::max(count / (2 * threads), 4 * least_share);
    const auto start_of = [&](std::size_t group) { return group == 0 ? 0 : ends[group - 1]; };
    for (std::size_t group = 0; group < ends.size(); ++group) {
      const Rank start = start_of(group);
      if (ends[group] - start <= large) continue;
      sort_in_parallel(Array{to + start}, ends[group] - start, other + start, to + start, !stay, threads);
    }
    for_chunks(ends.size(), 4, count > least_share ? threads : 1, [&](std::size_t first, std::size_t last) {
      for (std::size_t group = first; group < last; ++group) {
        const Rank start = start_of(group);
        if (ends[group] - start <= large) sort_alone(to + start, other + start, ends[group] - start, stay);
      }
    });
  }
};

}  // namespace

template <class K, class V>
HostEntries<K, V> sort_on_cpu(const Pairs<K, V>& pairs, int threads) {
  return RadixSort<K, V>::sorted(pairs, threads);
}

#define INSTANTIATE(K, V) template HostEntries<K, V> sort_on_cpu(const Pairs<K, V>&, int);
LAURENTIA_BTREE_WIDTHS(INSTANTIATE)

}  // namespace laurentia::btree::detail
