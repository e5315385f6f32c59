// The memory and the loops behind a HostTree. Users include tree.hpp.
#pragma once

#include "btree/queries.hpp"
#include "common/buffer.hpp"

namespace laurentia::btree {

// 0 is as many as OpenMP would use.
struct Threads {
  int count = 0;
};

struct HostOptions {
  Tuning tuning{};
};

namespace detail {

template <class K, class V, class Query>
void answer(const Layout<K, V>& tree, const Query& query, std::size_t count, Threads threads);

template <class K, class V>
void scan(const Layout<K, V>& tree, const Scan<K, V>& into, Threads threads);

template <class K, class V>
class HostStore {
 public:
  using Where = Threads;
  using Options = HostOptions;

  HostStore(const Pairs<K, V>& pairs, Threads threads, const Options& options);

  void insert(const Pairs<K, V>& pairs, Threads threads);
  void erase(const Pairs<K, K>& pairs, Threads threads);
  void shrink_to_fit(Threads) {}
  std::size_t size(Threads) const { return layout_.size(); }

  void scan(const Scan<K, V>& into, Threads threads) const { detail::scan(layout_, into, threads); }
  const Layout<K, V>& layout() const { return layout_; }

 private:
  template <class Edit>
  void rewrite(const Edit& edit, Threads threads);

  Tuning tuning_;
  HostBuffer<std::byte> memory_;
  Layout<K, V> layout_{};
};

}  // namespace detail
}  // namespace laurentia::btree
