#include "vecadd_streams/wrapper.hpp"

#include <algorithm>
#include <array>

#include "util/ceilings.hpp"
#include "util/cub_transform.hpp"
#include "util/random.hpp"
#include "util/size.hpp"
#include "util/status.hpp"
#include "util/verify.hpp"
#include "vecadd_streams/baseline.hpp"
#include "vecadd_streams/chunks.hpp"

namespace laurentia::vecadd {
namespace {

constexpr int classic_streams = 4;
constexpr std::size_t classic_segment = 256;
constexpr std::size_t longest_classic = 1 << 24;  // about a second
constexpr std::size_t most_graph_segments = 1 << 14;

struct OnDevice {
  DeviceBuffer<float> a, b;
};

struct Sum : Problem {
  Sum(const Job& given, std::uint64_t seed)
      : job(given), a(job.count, host_memory()), b(job.count, host_memory()), c(job.count, host_memory()) {
    generate(a, [&, random = Random(seed, 0)](std::size_t i) {
      return job.inputs ? job.inputs->a[i] : random.real_at(i);
    });
    generate(b, [&, random = Random(seed, 1)](std::size_t i) {
      return job.inputs ? job.inputs->b[i] : random.real_at(i);
    });
  }

  void poison() override { poison_all(c); }
  Mismatch check() const override {
    return compare_each(c, [&](std::size_t i) { return a[i] + b[i]; });
  }

  Memory host_memory() const {
    return job.memory == Memory::pinned ? pinned_if_possible() : Memory::pageable;
  }
  Operands operands() { return {a, b, c}; }

  Job job;
  HostBuffer<float> a, b, c;
  std::optional<OnDevice> resident;
};

void serial(Sum& sum, Run& run) {
  run.enter(Stage::alloc);
  DeviceBuffer<float> a(sum.a.size());
  DeviceBuffer<float> b(sum.b.size());
  DeviceBuffer<float> c = run.output<float>(sum.c.size());

  run.enter(Stage::copy_in);
  a.upload(sum.a, run.stream());
  b.upload(sum.b, run.stream());

  run.kernel([&] { add_async({a, b, c}, run.stream()); });

  run.enter(Stage::copy_out);
  c.download(sum.c, run.stream());

  run.enter(Stage::free);
}

void classic(Sum& sum, Run& run) {
  run.enter(Stage::alloc);
  Pipeline pipeline(plan_for(Schedule::breadth_first, classic_segment, classic_streams), sum.job.count);

  run.enter(Stage::pipeline);
  pipeline.run(
      arrays_of(sum.operands()), [](const Chunk& chunk) { add_classic(operands_of(chunk), chunk.stream); },
      run.timeline());

  run.enter(Stage::free);
}

auto streamed(std::optional<Method> method) {
  return [method](Sum& sum, Run& run) {
    run.enter(Stage::alloc);
    HostAdder adder(sum.operands(), {method, sum.job.streams, sum.job.segment});

    run.enter(Stage::pipeline);
    adder.run(run.timeline());

    run.enter(Stage::free);
    if (!method) run.note("method", adder.describe());
  };
}

template <auto Launch>
void resident(Sum& sum, Run& run) {
  const std::size_t count = sum.job.count;
  DeviceBuffer<float> c;
  run.untimed([&] {
    c = DeviceBuffer<float>(count);
    if (sum.resident) return;
    OnDevice inputs{DeviceBuffer<float>(count), DeviceBuffer<float>(count)};
    upload_bytes(inputs.a.data(), sum.a.data(), sum.a.size_bytes());
    upload_bytes(inputs.b.data(), sum.b.data(), sum.b.size_bytes());
    sum.resident = std::move(inputs);
  });
  run.watch(std::as_writable_bytes(std::span(c)));

  run.kernel([&] { Launch({sum.resident->a, sum.resident->b, c}, run.stream()); });

  run.untimed([&] {
    download_bytes(sum.c.data(), c.data(), c.size_bytes());
    c = {};
  });
}

void add_with_cub(const Operands& device, cudaStream_t stream) {
  add_with_cub_transform(device.a, device.b, device.c, device.count, stream);
}

void on_cpu(Sum& sum, Run& run) {
  run.kernel([&] { add_on_cpu(sum.operands()); });
}

void link(Sum& sum, Run& run) {
  link_ceiling({std::as_bytes(std::span(sum.a)), std::as_bytes(std::span(sum.b))}, run);
}

std::vector<Variant<Sum>> variants_of(const Job& job, std::uint64_t bytes) {
  const Variant<Sum> cpu{"cpu", Role::tuned, Backend::cpu, on_cpu};
  if (job.memory == Memory::device) {
    return {{"baseline", Role::baseline, Backend::gpu, resident<add_classic>},
            {"gpu", Role::tuned, Backend::gpu, resident<add_async>},
            cpu,
            {"cub", Role::peer, Backend::gpu, resident<add_with_cub>, why_no_cub_loops()}};
  }
  const auto rung = [](const char* name, Method method, const char* unavailable = "") {
    return Variant<Sum>{name, Role::rung, Backend::gpu, streamed(method), unavailable};
  };
  const Variant<Sum> plain{"serial", Role::peer, Backend::gpu, serial, "", bytes};
  const Variant<Sum> gpu{"gpu", Role::tuned, Backend::gpu, streamed(std::nullopt)};
  if (job.memory == Memory::pageable) return {plain, rung("depth-first", Method::depth_first), gpu, cpu};

  const bool huge_graph = job.segment > 0 && job.count / job.segment > most_graph_segments;
  std::vector variants{plain,
                       rung("depth-first", Method::depth_first),
                       rung("breadth-first", Method::breadth_first),
                       rung("by-role", Method::by_role),
                       rung("graph", Method::graph, huge_graph ? "more than 16384 segments" : ""),
                       rung("zero-copy", Method::zero_copy),
                       gpu,
                       cpu,
                       {"link", Role::ceiling, Backend::gpu, link}};
  if (job.count <= longest_classic) {
    variants.insert(variants.begin() + 1, {"baseline", Role::baseline, Backend::gpu, classic});
  }
  return variants;
}

// Streams against segment size, for the heat map.
void add_grid(std::vector<Case>& cases, std::uint64_t seed) {
  for (const int streams : {1, 2, 4, 8}) {
    for (const std::size_t segment : {1 << 14, 1 << 16, 1 << 18, 1 << 20}) {
      Case& cell = cases.emplace_back(case_of({Memory::pinned, 1 << 23, streams, segment}, seed));
      std::erase_if(cell.variants,
                    [](const auto& each) { return each.name != "depth-first" && each.name != "by-role"; });
    }
  }
}

std::vector<Case> sweep_cases(std::uint64_t seed) {
  std::vector<Case> cases;
  for (const Memory memory : {Memory::pinned, Memory::pageable}) {
    for (std::size_t count = 1 << 10; count <= 1 << 26; count *= 4) {
      Case& point = cases.emplace_back(case_of({memory, count}, seed));
      point.info.series = memory_name(memory);
      std::erase_if(point.variants,
                    [](const auto& each) { return each.role == Role::rung || each.role == Role::baseline; });
    }
  }
  add_grid(cases, seed);
  return cases;
}

}  // namespace

std::string memory_name(Memory memory) {
  return std::array{"pageable", "pinned", "resident"}[static_cast<std::size_t>(memory)];
}

Case case_of(const Job& job, std::uint64_t seed) {
  if (job.count >= std::size_t{1} << 48) throw InputError("a vector holds fewer than 2^48 values");
  const std::uint64_t bytes = 3 * sizeof(float) * job.count;
  CaseInfo info{
      .name = memory_name(job.memory) + "-" + short_size(job.count),
      .bytes = bytes,
      .items = job.count,
      .parameters = {{"n", static_cast<std::int64_t>(job.count)}, {"memory", memory_name(job.memory)}},
      .host_bytes = bytes,
      .device_bytes = job.memory == Memory::device ? bytes : std::min(bytes, Pipeline::most_device_bytes)};
  if (job.streams > 0) {
    info.name += "-streams" + std::to_string(job.streams);
    info.parameters["streams"] = job.streams;
  }
  if (job.segment > 0) {
    info.name += "-segment" + short_size(job.segment);
    info.parameters["segment"] = static_cast<std::int64_t>(job.segment);
  }
  return make_case(info, variants_of(job, bytes), job, seed);
}

std::vector<Case> preset_cases(const Settings& settings) {
  if (settings.preset == Preset::sweep) return sweep_cases(settings.seed);
  const std::size_t count = settings.preset == Preset::tiny   ? 1 << 12
                            : settings.preset == Preset::full ? 1 << 28
                                                              : 1 << 25;
  std::vector<Case> cases;
  if (settings.preset != Preset::tiny) cases.push_back(case_of({Memory::pinned, 1 << 22}, settings.seed));
  for (const Memory memory : {Memory::pinned, Memory::pageable, Memory::device}) {
    cases.push_back(case_of({memory, count}, settings.seed));
  }
  return cases;
}

}  // namespace laurentia::vecadd
