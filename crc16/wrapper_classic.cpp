// The classic GPU ladder, stage by stage.
#include "common/pipeline.hpp"
#include "crc16/baseline.hpp"
#include "crc16/wrapper_workload.hpp"

namespace laurentia::crc {
namespace {

using classic::Reduction;

constexpr int streams = 4;
constexpr std::size_t segment_words = std::size_t{1} << 18;

// Overlap needs the betas pinned, which takes half a second for each GiB, on every run.
constexpr std::uint64_t most_streamed_bytes = std::uint64_t{128} << 20;

HostBuffer<std::uint16_t> prepare_betas(const Workload& work, Memory memory, Run& run) {
  run.enter(Stage::alloc);
  HostBuffer<std::uint16_t> betas(work.bytes().size() / 2, memory);
  run.enter(Stage::prepare);
  classic::fill_betas(work.model, betas);
  return betas;
}

void collect(const DeviceBuffer<std::uint16_t>& partials, Workload& work, Run& run) {
  std::vector<std::uint16_t> on_host(partials.size());
  partials.download(on_host, run.stream());
  synchronize(run.stream());
  work.results[0] = classic::finish(work.model, work.bytes(), on_host);
}

template <Reduction How>
void in_one_piece(Workload& work, Run& run) {
  const HostBuffer<std::uint16_t> host_betas = prepare_betas(work, Memory::pageable, run);
  const std::size_t count = host_betas.size();

  run.enter(Stage::alloc);
  DeviceBuffer<std::byte> words(2 * count);
  DeviceBuffer<std::uint16_t> betas(count);
  DeviceBuffer<std::uint16_t> partials = run.output<std::uint16_t>(ceil_div(count, classic::block_words));

  run.enter(Stage::copy_in);
  words.upload(classic::whole_words(work.bytes()), run.stream());
  betas.upload(host_betas, run.stream());

  const classic::Segment all{reinterpret_cast<const std::uint16_t*>(words.data()), betas.data(), count,
                             partials.data()};
  run.kernel([&] { classic::launch(work.model, How, all, run.stream()); });

  run.enter(Stage::copy_out);
  collect(partials, work, run);

  run.enter(Stage::free);
}

void in_segments(Workload& work, Run& run) {
  const HostBuffer<std::uint16_t> betas = prepare_betas(work, Memory::pinned, run);
  const std::size_t count = betas.size();

  run.enter(Stage::alloc);
  Pipeline pipeline({{2, 2}, {}, Schedule::depth_first, segment_words, streams}, count);
  DeviceBuffer<std::uint16_t> partials = run.output<std::uint16_t>(ceil_div(count, classic::block_words));

  run.enter(Stage::pipeline);
  const auto multiply = [&](const Chunk& chunk) {
    const classic::Segment segment{chunk.input<std::uint16_t>(0), chunk.input<std::uint16_t>(1), chunk.count,
                                   partials.data() + chunk.first / classic::block_words};
    classic::launch(work.model, Reduction::tree, segment, chunk.stream);
  };
  pipeline.run({{classic::whole_words(work.bytes()).data(), betas.data()}, {}, count}, multiply,
               run.timeline());
  collect(partials, work, run);

  run.enter(Stage::free);
}

}  // namespace

std::vector<Variant<Workload>> classic_variants(const CrcModel& model, std::uint64_t bytes) {
  if (model.width != classic::width) return {};
  const std::uint64_t device_bytes = 2 * bytes + bytes / classic::block_words;
  std::vector<Variant<Workload>> variants{
      {"baseline", Role::baseline, Backend::gpu, in_one_piece<Reduction::serial>, "", device_bytes},
      {"baseline-tree", Role::rung, Backend::gpu, in_one_piece<Reduction::tree>, "", device_bytes}};
  if (bytes <= most_streamed_bytes)
    variants.push_back({"baseline-streams", Role::rung, Backend::gpu, in_segments});
  return variants;
}

}  // namespace laurentia::crc
