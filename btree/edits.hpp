// An update writes a new tree in one pass. An edit says where each of its entries comes from.
//
// The keys of a sorted batch leave marks: the ranks in the new tree at which they take effect. Between
// two marks, the new tree is the old one, moved by a fixed distance. So entry(rank, passed) needs only
// the number of marks at or before `rank`. A Batch maps an index to an Entry.
#pragma once

#include "btree/view.hpp"

namespace laurentia::btree::detail {

struct Marks {
  const Rank* at;
  Rank count;

  // The marks at or before `rank`, known to number from `least` to `most`.
  LAURENTIA_HD Rank passed(Rank rank, Rank least, Rank most) const {
    return bisect(least, most, [&](Rank mark) { return at[mark] <= rank; });
  }
};

template <class Batch>
struct Creation {
  Batch batch;
  Rank count;
  Marks marks{};

  LAURENTIA_HD Rank size() const { return count; }
  LAURENTIA_HD auto entry(Rank rank, Rank) const { return batch(rank); }
};

template <class K, class V, class Batch>
struct Insertion {
  Layout<K, V> old;
  Batch batch;
  Marks marks;

  // A new entry goes after the old ones with the same key.
  LAURENTIA_HD Rank mark_of(Rank index) const {
    return View<K, V>(old).upper_bound(batch(index).key) + index;
  }

  LAURENTIA_HD Rank size() const { return old.size() + marks.count; }
  LAURENTIA_HD Entry<K, V> entry(Rank rank, Rank passed) const {
    return passed > 0 && marks.at[passed - 1] == rank ? batch(passed - 1) : old.entry(rank - passed);
  }
};

// The old entries that key `index` of a batch removes. A repeat of the key before it removes none.
template <class K, class V, class Batch>
LAURENTIA_HD Range erased_by(const Layout<K, V>& old, const Batch& batch, Rank index) {
  const K key = batch(index).key;
  const Range range = View<K, V>(old).locate(key, key);
  return index > 0 && batch(index - 1).key == key ? Range{range.first + range.count, 0} : range;
}

template <class K, class V>
struct Erasure {
  Layout<K, V> old;
  const std::uint64_t* removed;  // by the first 0, 1, ..., marks.count keys of the batch
  Marks marks;

  LAURENTIA_HD Rank size() const { return old.size() - static_cast<Rank>(removed[marks.count]); }
  LAURENTIA_HD Entry<K, V> entry(Rank rank, Rank passed) const { return old.entry(rank + removed[passed]); }
};

}  // namespace laurentia::btree::detail
