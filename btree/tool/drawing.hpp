// A tree as text. Its structure follows from its shape and its sorted keys, since every level is full.
#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "btree/layout.hpp"
#include "util/output.hpp"

namespace laurentia::btree {

template <class Key>
class Drawing {
 public:
  // With `detail`, each node and leaf has its number in front.
  Drawing(std::span<const Key> sorted, const detail::Shape& shape, bool detail, Output& output)
      : keys_(sorted), shape_(shape), detail_(detail), output_(output) {}

  void leaves() const { row(shape_.levels); }

  void tree() const {
    for (int level = -1; level <= shape_.levels && !keys_.empty(); ++level) {
      output_.write(level < 0 ? "top: " : level < shape_.levels ? "nodes: " : "leaves: ");
      row(level);
    }
    if (keys_.empty()) leaves();
  }

  // The span of keys under each node that a search passes, and then its leaf.
  void path(Key key) const {
    if (keys_.empty()) return leaves();
    const std::size_t rank =
        std::min<std::size_t>(std::ranges::lower_bound(keys_, key) - keys_.begin(), keys_.size() - 1);
    for (int level = -1; level < shape_.levels; ++level) {
      const std::size_t index = rank / entries_under(level);
      output_.write(level < 0 ? "top " : "node ");
      label(index);
      output_.number(keys_[index * entries_under(level)]);
      output_.write("..");
      output_.number(high_key(index * entries_under(level), entries_under(level)));
      output_.write(" -> ");
    }
    output_.write("leaf ");
    item(shape_.levels, rank / detail::leaf_size);
    output_.put('\n');
  }

 private:
  // Level -1 is the top, and level shape_.levels the leaves.
  std::size_t entries_under(int level) const {
    if (level < 0) return shape_.slots();
    if (level >= shape_.levels) return detail::leaf_size;
    return children_span(level) * detail::Node<detail::Bits<Key>>::fanout;
  }
  std::size_t children_span(int level) const { return level == shape_.levels ? 1 : entries_under(level + 1); }

  Key high_key(std::size_t first, std::size_t count) const {
    return keys_[std::min(first + count, keys_.size()) - 1];
  }

  void label(std::size_t index) const {
    if (detail_) output_.write("#" + std::to_string(index) + " ");
  }

  // The high key of each child.
  void item(int level, std::size_t index) const {
    label(index);
    const std::size_t first = index * entries_under(level);
    const std::size_t last = std::min(first + entries_under(level), keys_.size());
    const std::size_t span = children_span(level);
    for (std::size_t child = first; child < last; child += span) {
      if (child > first) output_.put(' ');
      output_.number(high_key(child, span));
    }
  }

  void row(int level) const {
    if (keys_.empty()) output_.write("empty tree");
    for (std::size_t index = 0; index * entries_under(level) < keys_.size(); ++index) {
      if (index > 0) output_.write(" | ");
      item(level, index);
    }
    output_.put('\n');
  }

  std::span<const Key> keys_;
  detail::Shape shape_;
  bool detail_;
  Output& output_;
};

}  // namespace laurentia::btree
