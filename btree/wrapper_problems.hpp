// The input and the right answers of each query case.
#pragma once

#include <numeric>

#include "btree/wrapper_data.hpp"

namespace laurentia::btree {

// Sorted entries, and a batch of keys drawn among them.
template <class K>
struct Lookups : Problem {
  explicit Lookups(const Workload& workload)
      : entries(sorted_entries(KeySource<K>(workload), workload.keys)),
        queries(workload.batch),
        ranks(workload.batch) {
    const Random random(workload.seed, 2);
    const std::size_t count = entries.size();
    const auto hits = static_cast<std::uint64_t>(workload.hit_rate * 0x1p32);
    generate(ranks, [&](std::size_t i) {
      return static_cast<Rank>(workload.sorted ? __uint128_t{i} * count / workload.batch
                                               : random.below_at(2 * i, count));
    });
    generate(queries, [&](std::size_t i) {
      const std::uint64_t bits = random.at(2 * i + 1);
      return bits >> 32 < hits ? entries.keys[ranks[i]]
                               : absent_after(ranks[i], static_cast<std::uint32_t>(bits));
    });
    generate(ranks,
             [&](std::size_t i) { return reference::lower_bound<K>(entries.keys, queries[i], ranks[i]); });
  }

  // A key from the next gap after an entry. Misses thus fall among the keys, where they cost as much as
  // hits, and not in the empty space between clusters.
  K absent_after(std::size_t rank, std::uint32_t fraction) const {
    constexpr int most_tries = 64;
    const auto& keys = entries.keys;
    for (int tries = 0; tries < most_tries; ++tries) {
      const std::size_t next = reference::upper_bound<K>(keys, keys[rank], rank);
      if (next == keys.size()) break;
      const K gap = keys[next] - keys[rank] - 1;
      if (gap > 0) return keys[rank] + 1 + static_cast<K>(__uint128_t{gap} * fraction >> 32);
      rank = next;
    }
    return keys[keys.size() - 1] + 1;
  }

  Entries<K> entries;
  HostBuffer<K> queries;
  HostBuffer<Rank> ranks;  // the lower bound of each query
};

template <class K>
struct Finds : Lookups<K> {
  static constexpr K missing = ~K{0};

  explicit Finds(const Workload& workload)
      : Lookups<K>(workload), expected(workload.batch), answers(workload.batch) {
    generate(expected, [&](std::size_t i) { return value_at(this->ranks[i], this->queries[i]); });
  }

  K value_at(std::size_t rank, K key) const {
    const Entries<K>& all = this->entries;
    return rank < all.size() && all.keys[rank] == key ? all.values[rank] : missing;
  }

  void poison() override { poison_all(answers); }
  Mismatch check() const override { return compare(answers, expected); }

  HostBuffer<K> expected, answers;
};

// Each query is the low end of a range.
template <class K>
struct Ranges : Lookups<K> {
  explicit Ranges(const Workload& workload)
      : Lookups<K>(workload), highs(workload.batch), lengths(workload.batch) {
    const auto& keys = this->entries.keys;
    const auto last_of = [&](std::size_t i) {
      return std::min(this->ranks[i] + workload.range, keys.size()) - 1;
    };
    generate(highs, [&](std::size_t i) { return std::max(this->queries[i], keys[last_of(i)]); });
    generate(lengths, [&](std::size_t i) {
      return reference::upper_bound<K>(keys, highs[i], last_of(i)) - this->ranks[i];
    });
  }

  HostBuffer<K> highs;
  HostBuffer<Rank> lengths;
};

template <class K>
struct Counts : Ranges<K> {
  explicit Counts(const Workload& workload) : Ranges<K>(workload), counts(workload.batch) {}

  void poison() override { poison_all(counts); }
  Mismatch check() const override { return compare(counts, this->lengths); }

  HostBuffer<Rank> counts;
};

template <class K>
struct Scans : Ranges<K> {
  explicit Scans(const Workload& workload)
      : Ranges<K>(workload), starts(workload.batch + 1), offsets(workload.batch + 1) {
    starts[0] = 0;
    std::inclusive_scan(this->lengths.begin(), this->lengths.end(), starts.begin() + 1, std::plus{},
                        std::uint64_t{0});
    found = Entries<K>(starts[workload.batch]);
  }

  void poison() override {
    poison_all(offsets);
    found.poison();
  }

  Mismatch check() const override {
    if (const Mismatch mismatch = compare(offsets, starts)) return "offsets " + *mismatch;
    const std::size_t wrong = first_wrong(this->ranks.size(), [&](std::size_t range) {
      const auto same = [&](const HostBuffer<K>& got, const HostBuffer<K>& all) {
        return std::equal(got.data() + starts[range], got.data() + starts[range + 1],
                          all.data() + this->ranks[range]);
      };
      return same(found.keys, this->entries.keys) && same(found.values, this->entries.values);
    });
    if (wrong == this->ranks.size()) return std::nullopt;
    return "the entries of range " + std::to_string(wrong);
  }

  HostBuffer<std::uint64_t> starts, offsets;
  Entries<K> found;
};

}  // namespace laurentia::btree
