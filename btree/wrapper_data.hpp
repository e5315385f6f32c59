// The benchmark's generated entries, and the copies that its variants share.
#pragma once

#include <stdexcept>

#include "btree/cpu_sort.hpp"
#include "btree/reference.hpp"
#include "btree/tool/transfer.hpp"
#include "btree/wrapper.hpp"
#include "util/random.hpp"

namespace laurentia::btree {

// The key of entry i, whose value is i.
template <class K>
class KeySource {
 public:
  explicit KeySource(const Workload& workload)
      : distribution_(workload.distribution),
        clusters_(workload.keys / 1024 + 1),
        entries_(workload.seed, 0),
        centres_(workload.seed, 1) {}

  K operator()(std::uint64_t i) const {
    if (distribution_ == Distribution::dense) return static_cast<K>(i);
    const std::uint64_t bits = entries_.at(i);
    if (distribution_ == Distribution::uniform) return static_cast<K>(bits);
    // Clusters hold 1024 keys on average, the largest ten times that, and are from 2^8 to 2^15 wide.
    const std::uint64_t share = (bits >> 40) * (bits >> 16 & 0xffffff) >> 24;
    const std::uint64_t cluster = share * clusters_ >> 24;
    const std::uint64_t width = std::uint64_t{256} << centres_.below_at(2 * cluster + 1, 8);
    return static_cast<K>(centres_.at(2 * cluster) + (bits & (width - 1)));
  }

 private:
  Distribution distribution_;
  std::uint64_t clusters_;
  Random entries_, centres_;
};

template <class K>
struct Entries {
  Entries() = default;
  explicit Entries(std::size_t count) : keys(count), values(count) {}
  std::size_t size() const { return keys.size(); }

  void poison() {
    poison_all(keys);
    poison_all(values);
  }
  Mismatch differences_from(const Entries& expected) const {
    if (const Mismatch mismatch = compare(keys, expected.keys)) return "keys " + *mismatch;
    if (const Mismatch mismatch = compare(values, expected.values)) return "values " + *mismatch;
    return std::nullopt;
  }

  HostBuffer<K> keys, values;
};

template <class K>
Entries<K> unsorted_entries(const KeySource<K>& source, std::size_t first, std::size_t count) {
  Entries<K> entries(count);
  generate(entries.keys, [&](std::size_t i) { return source(first + i); });
  generate(entries.values, [&](std::size_t i) { return static_cast<K>(first + i); });
  return entries;
}

// The library's own sort, for speed, and so proved right before anything is checked against it.
template <class K>
Entries<K> sorted_entries(const KeySource<K>& source, std::size_t count) {
  Entries<K> entries = unsorted_entries(source, 0, count);
  const auto sorted =
      detail::sort_on_cpu<K, K>({entries.keys.data(), entries.values.data(), static_cast<Rank>(count), 0}, 0);
  generate(entries.keys, [&](std::size_t i) { return sorted[i].key; });
  generate(entries.values, [&](std::size_t i) { return sorted[i].value; });
  if (!reference::is_stable_sort<K>(entries.keys, entries.values, source)) {
    throw std::logic_error("the CPU sort gave a wrong answer");
  }
  return entries;
}

template <class K>
struct DeviceEntries {
  explicit DeviceEntries(std::size_t count) : keys(count), values(count) {}
  DeviceEntries(std::size_t count, Run& run) : keys(run.output<K>(count)), values(run.output<K>(count)) {}

  void upload(const Entries<K>& from) {
    copy_in(keys, from.keys);
    copy_in(values, from.values);
  }
  void download(Entries<K>& to) const {
    copy_out(to.keys, keys);
    copy_out(to.values, values);
  }

  DeviceBuffer<K> keys, values;
};

}  // namespace laurentia::btree
