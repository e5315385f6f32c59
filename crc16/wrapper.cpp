#include "crc16/wrapper.hpp"

#include <algorithm>
#include <functional>

#include "crc16/gpu.hpp"
#include "crc16/reference.hpp"
#include "crc16/tool/notation.hpp"
#include "crc16/wrapper_workload.hpp"
#include "util/ceilings.hpp"
#include "util/random.hpp"
#include "util/size.hpp"
#include "util/status.hpp"

namespace laurentia::crc {
namespace {

constexpr std::uint64_t KiB = 1024;
constexpr std::uint64_t MiB = 1024 * KiB;
constexpr std::uint64_t GiB = 1024 * MiB;
constexpr std::uint64_t most_generated_bytes = std::uint64_t{1} << 48;

// Beyond these, a run takes seconds.
constexpr std::uint64_t most_bitwise_bytes = 16 * MiB;
constexpr std::uint64_t most_bytewise_bytes = 128 * MiB;

void with_bitwise(Workload& work, Run& run) {
  run.kernel([&] { work.results[0] = bitwise(work.model, work.bytes()); });
}

void with_bytewise(Workload& work, Run& run) {
  const Bytewise bytewise(work.model);
  run.kernel([&] { work.results[0] = bytewise.checksum(work.bytes()); });
}

void on_path(CpuPath path, Workload& work, Run& run) {
  const Engine engine(work.model, path);
  run.note("path", std::string(name_of(engine.path())));
  run.kernel([&] {
    if (work.is_batch()) return engine.checksum_batch(work.bytes(), work.offsets, work.results);
    work.results[0] = engine.checksum(work.bytes());
  });
}

void on_cpu(Workload& work, Run& run) { on_path(cpu_paths().back(), work, run); }

void on_gpu(Workload& work, Run& run) {
  const GpuEngine engine(work.model);

  run.enter(Stage::alloc);
  DeviceBuffer<std::byte> input(work.bytes().size());
  DeviceBuffer<std::uint64_t> offsets(work.offsets.size());
  DeviceBuffer<std::uint64_t> output = run.output<std::uint64_t>(work.results.size());

  run.enter(Stage::copy_in);
  input.upload(work.bytes(), run.stream());
  offsets.upload(work.offsets, run.stream());

  run.kernel([&] {
    if (work.is_batch()) return engine.checksum_batch_async(input, offsets, output, run.stream());
    engine.checksum_async(input, output.data(), run.stream());
  });

  run.enter(Stage::copy_out);
  output.download(work.results, run.stream());

  run.enter(Stage::free);  // the destructors run inside this stage
}

void streamed(Workload& work, Run& run) {
  const GpuEngine engine(work.model);

  run.enter(Stage::alloc);
  Streamer streamer(engine, Memory::pinned, work.bytes().size());
  run.note("segment", static_cast<std::int64_t>(streamer.plan().chunk_items));

  run.enter(Stage::pipeline);
  work.results[0] = streamer.checksum(work.bytes(), run.timeline());

  run.enter(Stage::free);
}

void read_only(Workload& work, Run& run) {
  run.enter(Stage::alloc);
  DeviceBuffer<std::byte> input(work.bytes().size());
  run.enter(Stage::copy_in);
  input.upload(work.bytes(), run.stream());
  run.kernel([&] { read_async(input, run.stream()); });
  run.enter(Stage::free);
}

void copy_only(Workload& work, Run& run) { link_ceiling({work.bytes()}, run); }

using Variants = std::vector<Variant<Workload>>;

void append(Variants& variants, std::optional<Variant<Workload>> variant) {
  if (variant) variants.push_back(std::move(*variant));
}

// Those that hold all of the data on the device.
void append_resident(Variants& variants, std::uint64_t device_bytes, std::optional<Variant<Workload>> peer) {
  const std::size_t first = variants.size();
  variants.push_back({"gpu", Role::tuned, Backend::gpu, on_gpu});
  append(variants, std::move(peer));
  variants.push_back({"read", Role::ceiling, Backend::gpu, read_only});
  for (Variant<Workload>& variant : std::span(variants).subspan(first)) variant.device_bytes = device_bytes;
}

Variants message_variants(const CrcModel& model, std::uint64_t bytes) {
  Variants variants;
  if (bytes <= most_bitwise_bytes) variants.push_back({"bitwise", Role::rung, Backend::cpu, with_bitwise});
  if (bytes <= most_bytewise_bytes) variants.push_back({"bytewise", Role::rung, Backend::cpu, with_bytewise});
  for (const CpuPath path : cpu_paths()) {
    if (bytes > MiB || path == cpu_paths().back()) break;
    variants.push_back(
        {std::string(name_of(path)), Role::rung, Backend::cpu, std::bind_front(on_path, path)});
  }
  variants.push_back({"cpu", Role::tuned, Backend::cpu, on_cpu});
  // ISA-L cannot share one message among threads, so it is a fair peer only where `cpu` takes one.
  if (bytes <= MiB) append(variants, isal_variant(model));
  std::ranges::move(classic_variants(model, bytes), std::back_inserter(variants));
  append_resident(variants, bytes, nvcomp_variant(model));
  variants.push_back({"gpu-streams", Role::tuned, Backend::gpu, streamed});
  variants.push_back({"link", Role::ceiling, Backend::gpu, copy_only});
  return variants;
}

// Pinned where a GPU will read it.
FileContents room_for(std::uint64_t bytes) {
  return {HostBuffer<std::byte>(bytes, pinned_if_possible()), bytes};
}

FileContents random_bytes(std::uint64_t bytes, std::uint64_t seed) {
  FileContents contents = room_for(bytes);
  fill_random(contents.storage, Random(seed));
  return contents;
}

// `create` is called only if the case runs.
Case case_of(const std::string& name, const CrcModel& model, std::uint64_t bytes, std::uint64_t count,
             const Variants& variants, const std::function<WorkloadData()>& create) {
  const bool has_betas = std::ranges::contains(variants, Role::baseline, &Variant<Workload>::role);
  constexpr std::uint64_t bytes_per_message = 48;  // offset, result and answer, and nvCOMP's own three
  return make_case({.name = name,
                    .bytes = bytes,
                    .items = count,
                    .parameters = {{"model", describe(model)}, {"n", static_cast<std::int64_t>(bytes)}},
                    .host_bytes = bytes * (has_betas ? 2 : 1) + count * bytes_per_message,
                    .device_bytes = std::min(bytes, 256 * MiB),
                    .checked_against = bytes <= most_checked_bitwise ? "reference" : "bytewise"},
                   variants, model, create);
}

Case seeded_message(const std::string& name, const CrcModel& model, std::uint64_t bytes, std::uint64_t seed) {
  return case_of(name, model, bytes, 1, message_variants(model, bytes),
                 [=] { return WorkloadData{random_bytes(bytes, seed)}; });
}

Case seeded_batch(const std::string& name, const CrcModel& model, const BatchShape& shape,
                  std::uint64_t seed) {
  // Neither peer shares out a huge message among tiny ones.
  const bool has_peers = shape.lengths.huge == 0;
  Variants variants{{"cpu", Role::tuned, Backend::cpu, on_cpu}};
  if (has_peers) append(variants, isal_variant(model));
  append_resident(variants, shape.bytes + 20 * shape.count, has_peers ? nvcomp_variant(model) : std::nullopt);
  return case_of(name, model, shape.bytes, shape.count, variants,
                 [=] { return WorkloadData{random_bytes(shape.bytes, seed), shape.offsets(seed)}; });
}

// "1GiB"
std::string size_name(std::uint64_t bytes) { return short_size(bytes) + (bytes % KiB == 0 ? "iB" : "B"); }

Case only(Case all, const std::vector<std::string>& names) {
  std::erase_if(all.variants,
                [&](const auto& variant) { return !std::ranges::contains(names, variant.name); });
  return all;
}

class Presets {
 public:
  explicit Presets(std::uint64_t seed) : seed_(seed) {}

  std::vector<Case> tiny() const {
    return {message("xmodem", 65537), only(message("crc64", 64 * KiB), {"cpu", "gpu"}),
            only(batch("batch-mixed-256KiB", mixed, 256 * KiB), {"cpu", "gpu"})};
  }

  std::vector<Case> standard() const {
    return {message("xmodem", 8 * MiB),     message("crc32", 256 * MiB),
            resident("crc64", 256 * MiB),   resident("crc32", 4 * KiB),
            one_thread("crc32", 256 * KiB), batch("batch-mixed-128MiB", mixed, 128 * MiB)};
  }

  std::vector<Case> full() const {
    return {message("xmodem", 8 * MiB),
            message("xmodem", GiB),
            resident("crc32", GiB),
            resident("crc64", GiB),
            resident("crc32", 4 * KiB),
            resident("crc32", MiB),
            batch("batch-4096", {4096, 4096}, GiB),
            batch("batch-1500", {1500, 1500}, GiB),
            batch("batch-mixed", mixed, GiB),
            batch("batch-64", {64, 64}, GiB),
            batch("batch-skewed", {0, 128, 3}, GiB),
            one_thread("t10dif", 256 * KiB),
            one_thread("crc32", 256 * KiB),
            one_thread("crc64", 256 * KiB)};
  }

  std::vector<Case> sweep() const {
    std::vector<Case> cases;
    for (std::uint64_t bytes = KiB; bytes <= 256 * MiB; bytes *= 4) {
      cases.push_back(resident("crc32", bytes));
      cases.back().info.series = "crc32";
    }
    for (std::uint64_t bytes = 4 * KiB; bytes <= 64 * MiB; bytes *= 4) {
      cases.push_back(only(message("xmodem", bytes), {"cpu", "baseline", "gpu", "gpu-streams"}));
      cases.back().info.series = "xmodem";
    }
    return cases;
  }

 private:
  static constexpr Lengths mixed{64, 1518};

  static CrcModel model_of(const std::string& stem) {
    return find_model(stem == "crc64" ? "CRC-64/NVME" : stem).model;
  }

  Case message(const std::string& stem, std::uint64_t bytes) const {
    return seeded_message(stem + "-" + size_name(bytes), model_of(stem), bytes, seed_);
  }

  Case resident(const std::string& stem, std::uint64_t bytes) const {
    return only(message(stem, bytes), {"cpu", "gpu", "nvcomp", "read"});
  }

  Case one_thread(const std::string& stem, std::uint64_t bytes) const {
    Case made = only(message(stem, bytes), {"bytewise", "tables", "clmul128", "clmul256", "cpu", "isal"});
    made.info.threads = 1;
    return made;
  }

  Case batch(const std::string& name, const Lengths& lengths, std::uint64_t bytes) const {
    return seeded_batch(name, model_of("crc32"), {lengths, bytes}, seed_);
  }

  std::uint64_t seed_;
};

void require_sane(std::uint64_t bytes) {
  if (bytes > most_generated_bytes) throw InputError("give a size of at most 2^48 bytes");
}

}  // namespace

std::vector<Case> preset_cases(const Settings& settings) {
  const Presets presets(settings.seed);
  if (settings.preset == Preset::tiny) return presets.tiny();
  if (settings.preset == Preset::standard) return presets.standard();
  return settings.preset == Preset::full ? presets.full() : presets.sweep();
}

Case message_case(const CrcModel& model, std::uint64_t bytes, std::uint64_t seed) {
  require_sane(bytes);
  return seeded_message("message-" + size_name(bytes), model, bytes, seed);
}

Case batch_case(const CrcModel& model, std::uint64_t bytes, std::uint64_t shortest, std::uint64_t longest,
                std::uint64_t seed) {
  require_sane(bytes);
  if (longest == 0 || shortest > longest || longest > bytes / 2) {
    throw InputError(
        "give a length, or SHORTEST,LONGEST, that is not 0 and at most half of the batch's size");
  }
  return seeded_batch("batch", model, {{shortest, longest}, bytes}, seed);
}

// The file is read at once, since only then is the size of a pipe known.
Case file_case(const CrcModel& model, const std::string& path) {
  const auto file = std::make_shared<FileContents>(read_file(path));
  const auto create = [=] {
    FileContents contents = std::move(*file);
    if (have_gpu()) {
      FileContents pinned = room_for(contents.size);
      std::ranges::copy(contents.bytes(), pinned.storage.begin());
      contents = std::move(pinned);
    }
    return WorkloadData{std::move(contents)};
  };
  Case made = case_of("input", model, file->size, 1, message_variants(model, file->size), create);
  made.info.parameters["file"] = path;
  made.info.parameters["crc"] = hex_digits(Engine(model).checksum(file->bytes()), model.width);
  made.info.host_bytes -= file->size;  // already taken
  return made;
}

}  // namespace laurentia::crc
