// A tree on the back end that a tool has chosen, driven with host arrays and timed by stage.
#pragma once

#include <optional>
#include <utility>

#include "btree/tree.hpp"
#include "common/host.hpp"
#include "common/pipeline.hpp"
#include "util/tool.hpp"

namespace laurentia::btree {

// The back end that would build a tree of `entries` and do `searches` in it first.
inline Backend choose_backend(Tool& tool, std::size_t entries, std::size_t searches) {
  const auto keys = static_cast<double>(entries);
  const auto queries = static_cast<double>(searches);
  const double on_one_thread = 70e-9 * keys + (entries > 1 << 21 ? 45e-9 : 20e-9) * queries;
  return tool.choose_backend(on_one_thread / thread_count(), 2e-9 * (keys + queries));
}

inline Run::Setup setup_for(Backend backend) {
  return {.stream = backend == Backend::gpu ? std::optional(cudaStream_t{}) : std::nullopt};
}

template <class Key>
class EitherTree {
 public:
  using Keys = std::span<const Key>;

  EitherTree(Backend backend, Keys keys, Keys values, Run& run) {
    if (backend == Backend::cpu) {
      run.enter(Stage::kernel);
      host_.emplace(keys, values);
      return;
    }
    pool_.emplace();
    on_device(
        run, [&](auto... pairs) { device_.emplace(pairs..., run.stream(), DeviceOptions{*pool_}); }, keys,
        values);
  }

  // Calls work(tree, arrays...) with the arrays where the tree can reach them. Spans of const items are
  // its input and the others its output.
  template <class Work, class... Items>
  void apply(Run& run, Work work, std::span<Items>... arrays) {
    if (device_) return on_device(run, [&](auto... copies) { work(*device_, copies...); }, arrays...);
    run.enter(Stage::kernel);
    work(*host_, arrays...);
  }

  detail::Shape shape() const { return (device_ ? device_->view() : host_->view()).layout().shape; }

 private:
  template <class T>
  static void send(std::span<T> array, void* device) {
    if constexpr (std::is_const_v<T>) upload_bytes(device, array.data(), array.size_bytes());
  }
  template <class T>
  static void fetch(std::span<T> array, const void* device) {
    if constexpr (!std::is_const_v<T>) download_bytes(array.data(), device, array.size_bytes());
  }

  template <class Work, class... Items>
  void on_device(Run& run, Work work, std::span<Items>... arrays) {
    const auto with_copies = [&](auto... copies) {
      run.enter(Stage::copy_in);
      (send(arrays, copies.get()), ...);
      run.enter(Stage::kernel);
      work(std::span<Items>(copies.get(), arrays.size())...);
      run.enter(Stage::copy_out);
      (fetch(arrays, copies.get()), ...);
      run.enter(Stage::free);
    };
    run.enter(Stage::alloc);
    with_copies(detail::stream_array<std::remove_const_t<Items>>(arrays.size(), {run.stream(), *pool_})...);
  }

  std::optional<MemoryPool> pool_;
  std::optional<DeviceTree<Key, Key>> device_;
  std::optional<HostTree<Key, Key>> host_;
};

template <class Items>
auto reading(const Items& items) {
  return std::span(std::as_const(items).data(), items.size());
}

template <class Items>
auto filling(Items& items) {
  return std::span(items.data(), items.size());
}

}  // namespace laurentia::btree
