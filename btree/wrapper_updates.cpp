// The build, insert and erase cases.
#include <optional>

#include "btree/primitives.hpp"
#include "btree/tree.hpp"
#include "btree/wrapper_data.hpp"

namespace laurentia::btree {
namespace {

// The answer is the tree: all its entries, and the lower bounds of some keys, which test its index.
template <class K>
struct Update : Problem {
  explicit Update(const Workload& workload) : operation(workload.operation) {
    const KeySource<K> source(workload);
    const Random random(workload.seed, 2);
    const std::size_t added = operation == Operation::insert ? workload.batch : 0;
    before = unsorted_entries(source, 0, workload.keys);
    batch = unsorted_entries(source, workload.keys, operation == Operation::build ? 0 : workload.batch);
    expected = sorted_entries(source, workload.keys + added);
    if (operation == Operation::erase) {
      generate(batch.keys, [&](std::size_t i) { return source(random.below_at(i, workload.keys)); });
      expected = without(expected, {batch.keys.begin(), batch.keys.end()});
    }
    after = Entries<K>(expected.size());
    probes = HostBuffer<K>(std::min<std::size_t>(workload.keys, 1 << 16));
    generate(probes, [&](std::size_t i) { return source(random.below_at(~i, workload.keys + added)); });
    ranks = HostBuffer<Rank>(probes.size());
  }

  static Entries<K> without(Entries<K>& entries, std::vector<K> erased) {
    std::ranges::sort(erased);
    std::size_t kept = 0;
    auto next = erased.begin();
    for (std::size_t i = 0; i < entries.size(); ++i) {
      while (next != erased.end() && *next < entries.keys[i]) ++next;
      if (next != erased.end() && *next == entries.keys[i]) continue;
      entries.keys[kept] = entries.keys[i];
      entries.values[kept++] = entries.values[i];
    }
    Entries<K> rest(kept);
    generate(rest.keys, [&](std::size_t i) { return entries.keys[i]; });
    generate(rest.values, [&](std::size_t i) { return entries.values[i]; });
    return rest;
  }

  Rank rank_among(const HostBuffer<K>& keys, std::size_t probe) const {
    return std::ranges::lower_bound(keys, probes[probe]) - keys.begin();
  }

  // For a peer, whose answer is a sorted array with no index.
  void search_plainly() {
    generate(ranks, [&](std::size_t i) { return rank_among(after.keys, i); });
    extent = {0, after.size()};
  }

  void poison() override {
    after.poison();
    poison_all(ranks);
    poison_all(extent);
  }

  Mismatch check() const override {
    if (extent[1] != expected.size()) {
      return std::to_string(extent[1]) + " entries, expected " + std::to_string(expected.size());
    }
    if (Mismatch mismatch = after.differences_from(expected)) return mismatch;
    return compare_each(ranks, [&](std::size_t i) { return rank_among(expected.keys, i); });
  }

  Operation operation;
  Entries<K> before, batch, expected, after;
  HostBuffer<K> probes;
  HostBuffer<Rank> ranks;
  std::array<std::uint64_t, 2> extent{};  // the offsets of a scan of everything
  std::array<K, 2> all_keys{0, ~K{0}};
};

// Times the build, or else the update of a tree that is built afresh before each repeat.
template <class Tree, class Arrays>
Tree timed_update(Operation operation, const Arrays& before, const Arrays& batch, Run& run,
                  typename Tree::Where where, const typename Tree::Options& options) {
  std::optional<Tree> tree;
  const auto build = [&] { tree.emplace(before.keys, before.values, where, options); };
  if (operation == Operation::build) {
    run.kernel(build, [&] { tree.reset(); });
  } else {
    run.enter(Stage::prepare);
    build();
    const bool inserting = operation == Operation::insert;
    run.kernel(
        [&] { inserting ? tree->insert(batch.keys, batch.values, where) : tree->erase(batch.keys, where); },
        build);
  }
  return std::move(*tree);
}

template <class K>
std::size_t pool_bytes(const Update<K>& task) {
  return 2 * sizeof(K) * (9 * task.before.size() / 4 + 4 * task.batch.size());
}

template <class K>
void on_gpu(Update<K>& task, Run& run) {
  run.enter(Stage::alloc);
  const MemoryPool pool;
  pool.reserve(pool_bytes(task), run.stream());
  DeviceEntries<K> before(task.before.size());
  DeviceEntries<K> batch(task.batch.size());
  DeviceEntries<K> after(task.after.size(), run);
  DeviceBuffer<K> probes(task.probes.size());
  DeviceBuffer<K> ends(2);
  DeviceBuffer<Rank> ranks = run.output<Rank>(task.ranks.size());
  DeviceBuffer<std::uint64_t> extent = run.output<std::uint64_t>(2);

  run.enter(Stage::copy_in);
  before.upload(task.before);
  batch.upload(task.batch);

  const auto tree =
      timed_update<DeviceTree<K, K>>(task.operation, before, batch, run, run.stream(), {.pool = pool});

  run.untimed([&] {
    copy_in(probes, task.probes);
    copy_in(ends, task.all_keys);
    tree.lower_bound(probes, ranks, run.stream());
    tree.scan({ends.data(), 1}, {ends.data() + 1, 1}, extent, after.keys, after.values, run.stream());
    synchronize(run.stream());
    copy_out(task.ranks, ranks);
    copy_out(task.extent, extent);
    after.download(task.after);
  });
  run.enter(Stage::free);
}

template <class K>
void on_cpu(Update<K>& task, Run& run) {
  const auto tree = timed_update<HostTree<K, K>>(task.operation, task.before, task.batch, run, {}, {});
  run.untimed([&] {
    tree.lower_bound(task.probes, task.ranks);
    tree.scan({&task.all_keys[0], 1}, {&task.all_keys[1], 1}, task.extent, task.after.keys,
              task.after.values);
  });
  run.enter(Stage::free);
}

// radix_sort is cub::DeviceRadixSort::SortPairs and nothing else.
template <class K>
void with_cub(Update<K>& task, Run& run) {
  run.enter(Stage::alloc);
  const MemoryPool pool;
  pool.reserve(pool_bytes(task), run.stream());
  DeviceEntries<K> before(task.before.size());
  DeviceEntries<K> after(task.after.size(), run);

  run.enter(Stage::copy_in);
  before.upload(task.before);

  const detail::Pairs<K, K> pairs{before.keys.data(), before.values.data(),
                                  static_cast<Rank>(task.before.size()), 0};
  run.kernel(
      [&] { detail::radix_sort(pairs, after.keys.data(), after.values.data(), {run.stream(), pool}); });

  run.untimed([&] {
    after.download(task.after);
    task.search_plainly();
  });
  run.enter(Stage::free);
}

}  // namespace

template <class K>
Case update_case(CaseInfo info, const Workload& workload) {
  constexpr std::uint64_t entry = 2 * sizeof(K);
  const bool building = workload.operation == Operation::build;
  const std::uint64_t entries = workload.keys + (building ? 0 : workload.batch);
  info.items = building ? workload.keys : workload.batch;
  info.unit = "keys";
  info.bytes = 2 * entry * entries;
  info.host_bytes = 6 * entry * entries;
  info.device_bytes = 6 * entry * entries;
  info.checked_against = "a CPU sort, proved stable and complete";
  std::vector<Variant<Update<K>>> variants{{"gpu", Role::tuned, Backend::gpu, on_gpu<K>},
                                           {"cpu", Role::tuned, Backend::cpu, on_cpu<K>}};
  if (building) variants.push_back({"cub", Role::peer, Backend::gpu, with_cub<K>});
  return make_case(std::move(info), variants, workload);
}

template Case update_case<std::uint32_t>(CaseInfo, const Workload&);
template Case update_case<std::uint64_t>(CaseInfo, const Workload&);

}  // namespace laurentia::btree
