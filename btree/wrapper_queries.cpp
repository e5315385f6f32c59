// The variants of the find, count and scan cases. Each starts from sorted entries on the host.
#include "btree/baseline.hpp"
#include "btree/cpu_chunks.hpp"
#include "btree/peers.hpp"
#include "btree/tree.hpp"
#include "btree/wrapper_problems.hpp"

namespace laurentia::btree {
namespace {

template <class T>
DeviceBuffer<T> on_device(const HostBuffer<T>& items, Run& run) {
  run.enter(Stage::alloc);
  DeviceBuffer<T> buffer(items.size());
  run.enter(Stage::copy_in);
  copy_in(buffer, items);
  return buffer;
}

template <class T>
DeviceBuffer<T> output_for(const HostBuffer<T>& items, Run& run) {
  run.enter(Stage::alloc);
  return run.output<T>(items.size());
}

template <class T>
void deliver(const DeviceBuffer<T>& from, HostBuffer<T>& to, Run& run) {
  run.enter(Stage::copy_out);
  copy_out(to, from);
  run.enter(Stage::free);  // the caller's destructors run inside this stage
}

template <class K>
DeviceTree<K, K> device_tree(const Entries<K>& entries, Run& run, const DeviceOptions& options = {}) {
  const DeviceBuffer<K> keys = on_device(entries.keys, run);
  const DeviceBuffer<K> values = on_device(entries.values, run);
  run.enter(Stage::prepare);
  DeviceTree<K, K> tree(keys, values, run.stream(), options);
  run.note("index_share",
           static_cast<double>(tree.memory_bytes()) / static_cast<double>(2 * keys.size_bytes()) - 1);
  run.enter(Stage::free);
  return tree;
}

template <class K>
struct Classic {
  Classic(const Entries<K>& entries, Run& run) {
    const auto flat = ClassicTree<K>::flatten(entries.keys);
    records = on_device(entries.values, run);
    run.enter(Stage::alloc);
    nodes = decltype(nodes)(flat.size());
    run.enter(Stage::copy_in);
    copy_in(nodes, flat);
    run.enter(Stage::free);
  }
  ClassicTree<K> tree() const { return {nodes, records}; }

  DeviceBuffer<typename ClassicTree<K>::Node> nodes;
  DeviceBuffer<K> records;
};

// The std peer shares a batch among threads as the tree does.
template <class Answers, class Answer>
void answer_each(Answers& answers, Answer answer) {
  detail::for_chunks(answers.size(), detail::query_chunk, 0, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) answers[i] = answer(i);
  });
}

template <class K>
Rank std_lower_bound(const HostBuffer<K>& keys, K key) {
  return std::lower_bound(keys.begin(), keys.end(), key) - keys.begin();
}

template <class K>
Rank std_upper_bound(const HostBuffer<K>& keys, K key) {
  return std::upper_bound(keys.begin(), keys.end(), key) - keys.begin();
}

template <class K>
struct Finding {
  using Task = Finds<K>;

  template <class Launch>
  static void through(Task& task, Run& run, Launch launch) {
    const auto queries = on_device(task.queries, run);
    auto answers = output_for(task.answers, run);
    run.kernel([&] { launch(queries, answers); });
    deliver(answers, task.answers, run);
  }

  static void baseline(Task& task, Run& run) {
    const Classic classic(task.entries, run);
    through(task, run, [&](const auto& queries, auto& answers) {
      classic.tree().find(queries, Task::missing, answers.data(), run.stream());
    });
  }

  static void gpu(Task& task, Run& run) {
    const auto tree = device_tree(task.entries, run);
    through(task, run, [&](const auto& queries, auto& answers) {
      tree.find(queries, answers, Task::missing, run.stream());
    });
  }

  static void gather(Task& task, Run& run) {
    const auto table = on_device(task.entries.values, run);
    through(task, run, [&](const auto& queries, auto& answers) {
      Peers<K>::gather(table, queries, answers.data(), run.stream());
    });
  }

  // Thrust is timed for the positions alone. Fetching the values, which the tree does too, is off its clock.
  static void thrust(Task& task, Run& run) {
    const auto keys = on_device(task.entries.keys, run);
    const auto values = on_device(task.entries.values, run);
    const auto queries = on_device(task.queries, run);
    auto ranks = output_for(task.ranks, run);
    auto answers = output_for(task.answers, run);
    run.kernel([&] { Peers<K>::thrust_lower_bound(keys, queries, ranks.data(), run.stream()); });
    run.untimed([&] {
      Peers<K>::values_at(keys, values.data(), queries, ranks.data(), Task::missing, answers.data(),
                          run.stream());
    });
    deliver(answers, task.answers, run);
  }

  static void cpu(Task& task, Run& run) {
    const HostTree<K, K> tree(task.entries.keys, task.entries.values);
    run.kernel([&] { tree.find(task.queries, task.answers, Task::missing); });
    run.enter(Stage::free);
  }

  // The positions alone, as for Thrust.
  static void standard(Task& task, Run& run) {
    run.kernel([&] {
      answer_each(task.answers,
                  [&](std::size_t i) { return std_lower_bound(task.entries.keys, task.queries[i]); });
    });
    run.untimed([&] {
      generate(task.answers, [&](std::size_t i) { return task.value_at(task.answers[i], task.queries[i]); });
    });
  }
};

template <class K>
struct Counting {
  using Task = Counts<K>;

  static void baseline(Task& task, Run& run) {
    const Classic classic(task.entries, run);
    const auto lows = on_device(task.queries, run);
    const auto highs = on_device(task.highs, run);
    auto firsts = output_for(task.ranks, run);
    auto counts = output_for(task.counts, run);
    run.kernel([&] { classic.tree().count(lows, highs.data(), firsts.data(), counts.data(), run.stream()); });
    deliver(counts, task.counts, run);
  }

  static void gpu(Task& task, Run& run) {
    const auto tree = device_tree(task.entries, run);
    const auto lows = on_device(task.queries, run);
    const auto highs = on_device(task.highs, run);
    auto counts = output_for(task.counts, run);
    run.kernel([&] { tree.count(lows, highs, counts, run.stream()); });
    deliver(counts, task.counts, run);
  }

  // The subtraction is off Thrust's clock.
  static void thrust(Task& task, Run& run) {
    const auto keys = on_device(task.entries.keys, run);
    const auto lows = on_device(task.queries, run);
    const auto highs = on_device(task.highs, run);
    auto firsts = output_for(task.ranks, run);
    auto ends = output_for(task.counts, run);
    run.kernel([&] {
      Peers<K>::thrust_lower_bound(keys, lows, firsts.data(), run.stream());
      Peers<K>::thrust_upper_bound(keys, highs, ends.data(), run.stream());
    });
    run.untimed([&] { Peers<K>::subtract(ends, firsts.data(), run.stream()); });
    deliver(ends, task.counts, run);
  }

  static void cpu(Task& task, Run& run) {
    const HostTree<K, K> tree(task.entries.keys, task.entries.values);
    run.kernel([&] { tree.count(task.queries, task.highs, task.counts); });
    run.enter(Stage::free);
  }

  static void standard(Task& task, Run& run) {
    const auto& keys = task.entries.keys;
    run.kernel([&] {
      answer_each(task.counts, [&](std::size_t i) {
        return std_upper_bound(keys, task.highs[i]) - std_lower_bound(keys, task.queries[i]);
      });
    });
  }
};

template <class K>
struct Scanning {
  using Task = Scans<K>;

  static void gpu(Task& task, Run& run) {
    run.enter(Stage::alloc);
    const MemoryPool pool;
    const auto tree = device_tree(task.entries, run, {.pool = pool});
    const auto lows = on_device(task.queries, run);
    const auto highs = on_device(task.highs, run);
    auto offsets = output_for(task.offsets, run);
    DeviceEntries<K> found(task.found.size(), run);
    run.kernel([&] { tree.scan(lows, highs, offsets, found.keys, found.values, run.stream()); });
    run.enter(Stage::copy_out);
    found.download(task.found);
    deliver(offsets, task.offsets, run);
  }

  static void cpu(Task& task, Run& run) {
    const HostTree<K, K> tree(task.entries.keys, task.entries.values);
    run.kernel(
        [&] { tree.scan(task.queries, task.highs, task.offsets, task.found.keys, task.found.values); });
    run.enter(Stage::free);
  }
};

template <class Way, class K>
Case lookup_case(CaseInfo info, const Workload& workload) {
  using Task = typename Way::Task;
  std::vector<Variant<Task>> variants;
  if (workload.with_baseline) variants.push_back({"baseline", Role::baseline, Backend::gpu, Way::baseline});
  variants.push_back({"gpu", Role::tuned, Backend::gpu, Way::gpu});
  variants.push_back({"cpu", Role::tuned, Backend::cpu, Way::cpu});
  variants.push_back({"thrust", Role::peer, Backend::gpu, Way::thrust});
  if (workload.with_std) variants.push_back({"std", Role::peer, Backend::cpu, Way::standard});
  if constexpr (std::is_same_v<Task, Finds<K>>) {
    // Sorted queries do not read at random, so the ceiling does not bind them.
    if (!workload.sorted) variants.push_back({"gather", Role::ceiling, Backend::gpu, Way::gather});
  }
  return make_case(std::move(info), variants, workload);
}

}  // namespace

template <class K>
Case query_case(CaseInfo info, const Workload& workload) {
  constexpr std::uint64_t entry = 2 * sizeof(K);
  const std::uint64_t scanned =
      workload.operation == Operation::scan ? workload.batch * std::min(workload.range, workload.keys) : 0;
  info.items = workload.batch;
  info.unit = "lookups";
  info.bytes = workload.batch * entry;
  info.host_bytes = entry * (13 * workload.keys / 4 + 3 * workload.batch + scanned);
  info.device_bytes = entry * (13 * workload.keys / 4 + 3 * workload.batch + scanned);
  if (workload.operation == Operation::find) return lookup_case<Finding<K>, K>(info, workload);

  info.parameters["range"] = static_cast<std::int64_t>(workload.range);
  info.unit = "ranges";
  info.bytes += workload.batch * sizeof(Rank) + 2 * entry * scanned;
  if (workload.operation == Operation::count) return lookup_case<Counting<K>, K>(info, workload);
  return make_case<Scans<K>>(info,
                             {{"gpu", Role::tuned, Backend::gpu, Scanning<K>::gpu},
                              {"cpu", Role::tuned, Backend::cpu, Scanning<K>::cpu}},
                             workload);
}

template Case query_case<std::uint32_t>(CaseInfo, const Workload&);
template Case query_case<std::uint64_t>(CaseInfo, const Workload&);

}  // namespace laurentia::btree
