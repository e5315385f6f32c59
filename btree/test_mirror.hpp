// A tree on either back end beside a std::multimap, with each answer of one compared with the other's.
#pragma once

#include <algorithm>
#include <limits>
#include <map>
#include <vector>

#include "btree/tree.hpp"
#include "util/testing.hpp"
#include "util/verify.hpp"

namespace laurentia::btree {

// An array where a back end can reach it.
template <class T>
class Reachable {
 public:
  Reachable(Backend backend, std::size_t size) : backend_(backend), host_(size) {
    poison_all(host_);
    upload();
  }
  Reachable(Backend backend, const std::vector<T>& items) : backend_(backend), host_(items.size()) {
    std::ranges::copy(items, host_.begin());
    upload();
  }

  std::span<T> span() { return backend_ == Backend::gpu ? std::span<T>(device_) : std::span<T>(host_); }

  std::vector<T> items() {
    if (backend_ == Backend::gpu) {
      check(cudaDeviceSynchronize(), "finish the test's work");
      device_.download(host_, nullptr);
    }
    return std::vector<T>(host_.begin(), host_.end());
  }

 private:
  void upload() {
    if (backend_ == Backend::cpu) return;
    device_ = DeviceBuffer<T>(host_.size());
    device_.upload(host_, nullptr);
    synchronize(nullptr);
  }

  Backend backend_;
  HostBuffer<T> host_;
  DeviceBuffer<T> device_;
};

template <class Key, class Value, Backend backend>
class Mirror {
 public:
  using Keys = std::vector<Key>;
  using Subject = std::conditional_t<backend == Backend::gpu, DeviceTree<Key, Value>, HostTree<Key, Value>>;

  // Each entry's value is its serial number, which shows the order of repeated keys.
  Mirror(const Keys& keys, const Tuning& tuning)
      : tree_(array(keys).span(), array(record(keys)).span(), {}, {.tuning = tuning}) {}

  void insert(const Keys& keys) { tree_.insert(array(keys).span(), array(record(keys)).span()); }

  void erase(const Keys& keys) {
    for (const Key key : keys) model_.erase(key);
    tree_.erase(array(keys).span());
  }

  Subject& tree() { return tree_; }

  // Every query on `probes`, and on the ranges from each probe to the next.
  void check(const Keys& probes) {
    keys_.clear();
    values_.clear();
    for (const auto& [key, value] : model_) {
      keys_.push_back(key);
      values_.push_back(value);
    }
    EXPECT_EQ(tree_.size(), model_.size());
    check_points(probes);
    Keys highs = probes;
    if (!highs.empty()) std::ranges::rotate(highs, highs.begin() + 1);
    check_counts(probes, highs);
    check_scan({std::numeric_limits<Key>::min()}, {std::numeric_limits<Key>::max()}, model_.size());
    highs.resize(std::min<std::size_t>(highs.size(), 200));
    check_scan({probes.begin(), probes.begin() + highs.size()}, highs, 3000);
  }

 private:
  template <class T>
  static Reachable<T> array(const std::vector<T>& items) {
    return {backend, items};
  }

  std::vector<Value> record(const Keys& keys) {
    std::vector<Value> values;
    for (const Key key : keys) values.push_back(model_.emplace(key, static_cast<Value>(++serial_))->second);
    return values;
  }

  Rank below(Key key) const { return std::ranges::lower_bound(keys_, key) - keys_.begin(); }
  Rank within(Key low, Key high) const {
    return high < low ? 0 : std::ranges::upper_bound(keys_, high) - keys_.begin() - below(low);
  }

  void check_points(const Keys& probes) {
    const auto missing = static_cast<Value>(-1);
    auto queries = array(probes);
    Reachable<Value> values(backend, probes.size());
    Reachable<Value> flagged(backend, probes.size());
    Reachable<bool> found(backend, probes.size());
    Reachable<Rank> ranks(backend, probes.size());
    tree_.find(queries.span(), values.span(), missing);
    tree_.find(queries.span(), flagged.span(), found.span());
    tree_.lower_bound(queries.span(), ranks.span());

    std::vector<Rank> right_ranks;
    std::vector<bool> present;
    for (const Key key : probes) {
      right_ranks.push_back(below(key));
      present.push_back(right_ranks.back() < keys_.size() && keys_[right_ranks.back()] == key);
    }
    const auto value_or = [&](Value absent) {
      std::vector<Value> right(probes.size());
      for (std::size_t i = 0; i < right.size(); ++i) right[i] = present[i] ? values_[right_ranks[i]] : absent;
      return right;
    };
    EXPECT_EQ(compare(ranks.items(), right_ranks), std::nullopt) << "lower_bound";
    EXPECT_EQ(compare(values.items(), value_or(missing)), std::nullopt) << "find";
    EXPECT_EQ(compare(flagged.items(), value_or(0)), std::nullopt) << "find with flags";
    EXPECT_TRUE(found.items() == present) << "the flags of find";
  }

  void check_counts(const Keys& lows, const Keys& highs) {
    Reachable<Rank> firsts(backend, lows.size());
    Reachable<Rank> located(backend, lows.size());
    Reachable<Rank> counts(backend, lows.size());
    tree_.locate(array(lows).span(), array(highs).span(), firsts.span(), located.span());
    tree_.count(array(lows).span(), array(highs).span(), counts.span());
    const std::vector<Rank> got = counts.items();
    EXPECT_EQ(compare_each(got, [&](std::size_t i) { return within(lows[i], highs[i]); }), std::nullopt);
    EXPECT_EQ(compare_each(firsts.items(), [&](std::size_t i) { return below(lows[i]); }), std::nullopt);
    EXPECT_EQ(compare(located.items(), got), std::nullopt);
  }

  // The arrays are one item longer than the room, to show a write past it.
  void check_scan(const Keys& lows, const Keys& highs, std::size_t room) {
    Reachable<std::uint64_t> offsets(backend, lows.size() + 1);
    Reachable<Key> keys(backend, room + 1);
    Reachable<Value> values(backend, room + 1);
    std::vector<std::uint64_t> right_offsets{0};
    Keys right_keys = keys.items();
    std::vector<Value> right_values = values.items();
    for (std::size_t i = 0; i < lows.size(); ++i) {
      const std::size_t start = right_offsets.back();
      right_offsets.push_back(start + within(lows[i], highs[i]));
      for (std::size_t at = start, rank = below(lows[i]); at < std::min(right_offsets.back(), room); ++at) {
        right_keys[at] = keys_[rank];
        right_values[at] = values_[rank++];
      }
    }
    tree_.scan(array(lows).span(), array(highs).span(), offsets.span(), keys.span().first(room),
               values.span().first(room));
    EXPECT_EQ(compare(offsets.items(), right_offsets), std::nullopt) << "the offsets of scan";
    EXPECT_EQ(compare(keys.items(), right_keys), std::nullopt) << "the keys of scan";
    EXPECT_EQ(compare(values.items(), right_values), std::nullopt) << "the values of scan";
  }

  std::multimap<Key, Value> model_;
  std::uint32_t serial_ = 0;
  Subject tree_;
  Keys keys_;
  std::vector<Value> values_;
};

}  // namespace laurentia::btree
