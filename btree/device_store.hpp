// The memory and the kernels behind a DeviceTree. Users include tree.hpp.
#pragma once

#include "btree/queries.hpp"
#include "btree/stream_memory.hpp"
#include "common/buffer.hpp"

namespace laurentia::btree {

struct DeviceOptions {
  cudaMemPool_t pool =
      nullptr;  // for the tree and its scratch, such as a MemoryPool; it must outlive the tree
  Tuning tuning{};
};

namespace detail {

template <class K, class V, class Query>
void answer(const Layout<K, V>& tree, const Query& query, std::size_t count, cudaStream_t stream);

template <class K, class V>
void scan(const Layout<K, V>& tree, const Scan<K, V>& into, Queue queue);

template <class K, class V>
class DeviceStore {
 public:
  using Where = cudaStream_t;
  using Options = DeviceOptions;

  DeviceStore(const Pairs<K, V>& pairs, cudaStream_t stream, const Options& options);

  void insert(const Pairs<K, V>& pairs, cudaStream_t stream);
  void erase(const Pairs<K, K>& pairs, cudaStream_t stream);
  void shrink_to_fit(cudaStream_t stream);
  std::size_t size(cudaStream_t stream) const;

  void scan(const Scan<K, V>& into, cudaStream_t stream) const {
    detail::scan(layout_, into, {stream, options_.pool});
  }
  const Layout<K, V>& layout() const { return layout_; }

 private:
  // Like cudaFree on other memory, this waits for whatever may still be using the tree.
  struct FreeWhenIdle {
    void operator()(std::byte* pointer) const {
      cudaDeviceSynchronize();
      cudaFree(pointer);
    }
  };

  // Exact once every queued erase has run, and never too small before that.
  std::size_t most_size() const;

  template <class Edit>
  void rewrite(const Edit& edit, std::size_t room, Queue queue);

  Options options_;
  std::unique_ptr<std::byte, FreeWhenIdle> memory_;
  Layout<K, V> layout_{};
  std::uint64_t entered_ = 0;
  HostBuffer<std::uint64_t> erased_;  // a running total in pinned memory, which the device adds to
};

}  // namespace detail
}  // namespace laurentia::btree
