// The set of keys that Rodinia's commands work on. Each key is its own value.
//
// An update rewrites the tree, so inserts and deletes wait in a map until a command needs the tree to be
// current. A sorted array of the same keys is kept beside the tree, and every answer is checked against it.
#pragma once

#include <map>
#include <vector>

#include "btree/reference.hpp"
#include "btree/tool/either_tree.hpp"
#include "util/status.hpp"

namespace laurentia::btree {

class WrongAnswer : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class Key>
class KeySet {
 public:
  using Keys = std::span<const Key>;
  static constexpr Key missing = -1;

  // `sorted` has no repeats.
  KeySet(Backend backend, std::vector<Key> sorted, Run& run)
      : backend_(backend), sorted_(std::move(sorted)), tree_(std::in_place, backend, sorted_, sorted_, run) {}

  // Returns whether that changes anything.
  bool set(Key key, bool present) {
    const bool stored = std::ranges::binary_search(sorted_, key);
    if (present == stored) return waiting_.erase(key) > 0;
    return waiting_.emplace(key, present).second;
  }

  void clear() {
    Run run(setup_for(backend_));
    waiting_.clear();
    sorted_.clear();
    tree_.emplace(backend_, sorted_, sorted_, run);
  }

  bool contains(Key key) {
    const auto change = waiting_.find(key);
    return change != waiting_.end() ? change->second : stored_between(key, key) > 0;
  }

  std::size_t count(Key low, Key high) {
    if (high < low) return 0;
    // Once walking over the waiting changes has cost as much as an update would, they are applied.
    if (walked_ > sorted_.size() / 4) catch_up();
    std::size_t count = stored_between(low, high);
    for (auto change = waiting_.lower_bound(low); change != waiting_.end() && change->first <= high;
         ++change) {
      change->second ? ++count : --count;
      ++walked_;
    }
    return count;
  }

  // Applies the waiting changes. The calls below see only those that have been applied.
  void catch_up() {
    walked_ = 0;
    if (waiting_.empty()) return;
    std::vector<Key> added;
    std::vector<Key> removed;
    for (const auto& [key, present] : std::exchange(waiting_, {})) (present ? added : removed).push_back(key);
    const auto update = [](auto& tree, Keys leaving, Keys coming) {
      tree.erase(leaving);
      tree.insert(coming, coming);
      tree.shrink_to_fit();
    };
    Run run(setup_for(backend_));
    tree_->apply(run, update, reading(removed), reading(added));

    std::vector<Key> kept;
    kept.reserve(sorted_.size());
    std::ranges::set_difference(sorted_, removed, std::back_inserter(kept));
    sorted_.resize(kept.size() + added.size());
    std::ranges::merge(kept, added, sorted_.begin());
  }

  void find(Keys keys, std::span<Key> values, Run& run) {
    tree_->apply(run, [](auto& tree, auto... arrays) { tree.find(arrays..., missing); }, keys, values);
    verify(run, values, [&](std::size_t i) {
      const Rank rank =
          reference::lower_bound<Key>(sorted_, keys[i], std::min<std::size_t>(keys[i], sorted_.size()));
      return rank < sorted_.size() && sorted_[rank] == keys[i] ? keys[i] : missing;
    });
  }

  // No high key may be below its low key by more than one.
  void locate(Keys lows, Keys highs, std::span<Rank> firsts, std::span<Rank> counts, Run& run) {
    tree_->apply(
        run, [](auto& tree, auto... arrays) { tree.locate(arrays...); }, lows, highs, firsts, counts);
    const auto near = [&](std::size_t rank) { return std::min(rank, sorted_.size()); };
    verify(run, firsts,
           [&](std::size_t i) { return reference::lower_bound<Key>(sorted_, lows[i], near(firsts[i])); });
    verify(run, counts, [&](std::size_t i) {
      return reference::upper_bound<Key>(sorted_, highs[i], near(firsts[i] + counts[i])) - firsts[i];
    });
  }

  Keys sorted() const { return sorted_; }
  detail::Shape shape() const { return tree_->shape(); }

 private:
  Rank stored_between(Key low, Key high) {
    Run run(setup_for(backend_));
    Range range{};
    locate({&low, 1}, {&high, 1}, {&range.first, 1}, {&range.count, 1}, run);
    return range.count;
  }

  template <class Answers, class Expected>
  static void verify(Run& run, const Answers& answers, Expected expected) {
    run.untimed([&] {
      if (const Mismatch mismatch = compare_each(answers, expected)) throw WrongAnswer(*mismatch);
    });
  }

  Backend backend_;
  std::vector<Key> sorted_;
  std::optional<EitherTree<Key>> tree_;
  std::map<Key, bool> waiting_;  // whether each is to be present; the tree says the opposite
  std::size_t walked_ = 0;
};

}  // namespace laurentia::btree
