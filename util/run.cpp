#include "util/run.hpp"

#include <nvtx3/nvToolsExt.h>

#include <stdexcept>

#include "util/kernel_timer.hpp"

namespace laurentia {
namespace {

// Beyond this, the launch gap and the cache's state are lost in the noise, and a repeat is not worth its
// time.
constexpr double long_kernel_s = 0.02;

}  // namespace

double StageTimes::run_s() const {
  return of(Stage::copy_in).value_or(0) + of(Stage::kernel).value_or(0) + of(Stage::copy_out).value_or(0) +
         of(Stage::pipeline).value_or(0);
}

double StageTimes::total_s() const {
  return run_s() + of(Stage::prepare).value_or(0) + of(Stage::alloc).value_or(0) +
         of(Stage::free).value_or(0);
}

Run::Run(Setup setup) : setup_(setup) {
  nvtxRangePushA(stage_names[0]);
  clock_.lap();
}

Run::~Run() { nvtxRangePop(); }

void Run::charge() {
  if (setup_.stream) synchronize(*setup_.stream);
  const double lap = clock_.lap();
  times_.of(stage_) = times_.of(stage_).value_or(0) + lap;
}

void Run::enter(Stage stage) {
  charge();
  stage_ = stage;
  nvtxRangePop();
  nvtxRangePushA(stage_names[static_cast<std::size_t>(stage)]);
}

void Run::untimed(const std::function<void()>& work) {
  charge();
  nvtxRangePushA("untimed");
  work();
  if (setup_.stream) synchronize(*setup_.stream);
  nvtxRangePop();
  clock_.lap();
}

void Run::poison(std::span<std::byte> device_bytes) const {
  if (device_bytes.empty()) return;
  check(cudaMemsetAsync(device_bytes.data(), poison_byte, device_bytes.size(), stream()), "poison an output");
}

void Run::watch(std::span<std::byte> device_bytes) {
  outputs_.push_back(device_bytes);
  untimed([&] { poison(device_bytes); });
}

void Run::kernel(const std::function<void()>& launch, const std::function<void()>& restore) {
  if (times_.of(Stage::kernel)) throw std::logic_error("a variant may call Run::kernel only once");
  enter(Stage::kernel);
  const Stopwatch issuing;
  launch();
  const double issue_s = issuing.seconds();
  if (setup_.stream) check_launch("launch a kernel");

  untimed([&] {
    const double first_s = *times_.of(Stage::kernel);
    repeated_ = setup_.timer != nullptr && first_s < (setup_.stream ? long_kernel_s : long_kernel_s / 100);
    for (int repeat = 0; repeated_ && repeat < (first_s < long_kernel_s / 10 ? 5 : 2); ++repeat) {
      if (restore) restore();
      for (const auto& output : outputs_) poison(output);
      kernel_samples_.push_back(setup_.stream ? setup_.timer->on_gpu(launch, issue_s, stream())
                                              : KernelTimer::on_cpu(launch));
    }
  });
}

const StageTimes& Run::finish() {
  charge();
  if (kernel_samples_.empty() && times_.of(Stage::kernel))
    kernel_samples_.push_back(*times_.of(Stage::kernel));
  return times_;
}

}  // namespace laurentia
