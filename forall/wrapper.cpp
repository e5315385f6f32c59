#include "forall/wrapper.hpp"

#include "forall/add.hpp"
#include "util/cub_transform.hpp"
#include "util/random.hpp"
#include "util/size.hpp"
#include "util/status.hpp"
#include "util/verify.hpp"

namespace laurentia::loops {
namespace {

struct Sum : Problem {
  Sum(const Add& size, std::uint64_t seed) : shape(size), a(size.count), b(size.count), c(size.count) {
    generate(a, [random = Random(seed, 0)](std::size_t i) { return random.real_at(i); });
    generate(b, [random = Random(seed, 1)](std::size_t i) { return random.real_at(i); });
  }

  void poison() override { poison_all(c); }
  Mismatch check() const override {
    return compare_each(c, [&](std::size_t i) { return a[i] + b[i]; });
  }

  Add shape;
  HostBuffer<float> a, b, c;
};

template <auto Launch>
void on_gpu(Sum& sum, Run& run) {
  run.enter(Stage::alloc);
  DeviceBuffer<float> a(sum.a.size());
  DeviceBuffer<float> b(sum.b.size());
  DeviceBuffer<float> c = run.output<float>(sum.c.size());

  run.enter(Stage::copy_in);
  a.upload(sum.a, run.stream());
  b.upload(sum.b, run.stream());

  run.kernel(
      [&] { Launch(Add{a.data(), b.data(), c.data(), sum.shape.sides, sum.shape.count}, run.stream()); });

  run.enter(Stage::copy_out);
  c.download(sum.c, run.stream());

  run.enter(Stage::free);  // the destructors run inside this stage
}

void on_cpu(Sum& sum, Run& run) {
  const Add add{sum.a.data(), sum.b.data(), sum.c.data(), sum.shape.sides, sum.shape.count};
  run.kernel([&] { add.visit(OnCpu{}, add); });
}

Add measure(const std::vector<std::int64_t>& shape) {
  if (shape.size() == 1 && shape[0] < std::int64_t{1} << 48) return {.count = shape[0]};
  const auto fits = [](std::int64_t side) { return side > 0 && side < 1 << 16; };
  if (shape.size() != 3 || !std::ranges::all_of(shape, fits)) {
    throw InputError("give one length below 2^48, or three sides from 1 to 65535");
  }
  return {.sides = {int(shape[0]), int(shape[1]), int(shape[2])}, .count = shape[0] * shape[1] * shape[2]};
}

}  // namespace

Case add_case(const std::string& name, const std::vector<std::int64_t>& shape, std::uint64_t seed) {
  const Add size = measure(shape);
  std::vector<Variant<Sum>> variants{
      {"baseline", Role::baseline, Backend::gpu, on_gpu<with_classic_loop>},
      {"may-alias", Role::rung, Backend::gpu, on_gpu<with_forall>},
      {"gpu", Role::tuned, Backend::gpu, on_gpu<with_forall_no_alias>},
      {"cpu", Role::tuned, Backend::cpu, on_cpu},
      {"transform", Role::ceiling, Backend::gpu, on_gpu<with_cub_transform>, why_no_cub_loops()},
  };
  if (!size.is_box())
    variants.push_back({"cub", Role::peer, Backend::gpu, on_gpu<with_cub_bulk>, why_no_cub_loops()});
  const std::uint64_t bytes = 3 * sizeof(float) * size.count;
  return make_case({.name = name,
                    .bytes = bytes,
                    .items = static_cast<std::uint64_t>(size.count),
                    .parameters = {{"n", size.count}},
                    .host_bytes = bytes,
                    .device_bytes = bytes},
                   variants, size, seed);
}

std::vector<Case> preset_cases(const Settings& settings) {
  const std::uint64_t seed = settings.seed;
  switch (settings.preset) {
    case Preset::tiny:
      return {add_case("add-1d-4K", {1 << 12}, seed), add_case("add-3d-4K", {15, 16, 17}, seed)};
    case Preset::standard:
      return {add_case("add-1d-32M", {1 << 25}, seed), add_case("add-3d-32M", {317, 323, 331}, seed)};
    case Preset::full:
      return {add_case("add-1d", {1 << 28}, seed), add_case("add-3d", {641, 643, 647}, seed)};
    case Preset::sweep:
      break;
  }
  std::vector<Case> cases;
  for (std::int64_t n = 1 << 10; n <= 1 << 26; n *= 4) {
    cases.push_back(add_case("add-1d-" + short_size(n), {n}, seed));
    cases.back().info.series = "add-1d";
  }
  return cases;
}

}  // namespace laurentia::loops
