#include "util/sampler.hpp"

#include <omp.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "common/host.hpp"
#include "util/nvml.hpp"

namespace laurentia {
namespace {

constexpr std::size_t fewest_samples = 3;
constexpr std::size_t samples_to_trust_spread = 10;
constexpr std::size_t most_samples = 100;
constexpr double small_spread = 0.01;
constexpr double long_run_s = 1;  // a first run this long gains nothing from warming up, and is kept

class ThreadLimit {
 public:
  explicit ThreadLimit(int threads) { omp_set_num_threads(threads); }
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit() { omp_set_num_threads(before_); }

 private:
  int before_ = omp_get_max_threads();
};

// A copy that starts straight after a large cudaFree runs slower, for about three times as long as the
// call took. Without a pause, that would be charged to the next sample, and most of all to the ceilings,
// which have no check in between.
void settle_after(const StageTimes& times) {
  constexpr double longest_s = 0.02;
  std::this_thread::sleep_for(
      std::chrono::duration<double>(std::min(longest_s, 6 * times.of(Stage::free).value_or(0))));
}

}  // namespace

struct Sampler::Samples {
  std::vector<StageTimes> stages;
  std::vector<double> kernel_s, run_s, total_s;
  bool repeated = false;

  void store(Row& row) {
    if (!kernel_s.empty()) row.kernel_s = summarize(kernel_s);
    row.run_s = summarize(run_s);
    row.total_s = summarize(total_s);
    std::ranges::sort(stages, {}, &StageTimes::total_s);
    row.stages = stages[(stages.size() - 1) / 2];
    if (row.kernel_s.value_or(*row.run_s).spread > noisy_spread) row.flags.emplace_back("noisy");
  }
};

// False if the answer was wrong.
bool Sampler::sample(const Variant<Problem>& variant, Problem& problem, Row& row, Samples& into,
                     Timeline* timeline) {
  const bool checked = variant.role != Role::ceiling;
  if (checked) problem.poison();
  {
    const ThreadLimit limit(row.threads);
    Run run({variant.backend == Backend::gpu ? std::optional<cudaStream_t>(*stream_) : std::nullopt,
             settings_.once || timeline ? nullptr : &timer_, timeline});
    variant.body(problem, run);
    const StageTimes& times = into.stages.emplace_back(run.finish());
    into.kernel_s.append_range(run.kernel_samples());
    into.run_s.push_back(times.run_s());
    into.total_s.push_back(times.total_s());
    into.repeated = run.repeated();
    row.notes = run.notes();
  }
  if (variant.backend == Backend::gpu) settle_after(into.stages.back());
  const Mismatch mismatch = checked ? problem.check() : std::nullopt;
  if (mismatch) {
    row.status = Status::wrong;
    row.reason = *mismatch;
  }
  return !mismatch;
}

double Sampler::time_limit_s() const {
  const Preset preset = settings_.preset;
  return settings_.time_limit_s.value_or(preset == Preset::full       ? 0.5
                                         : preset == Preset::standard ? 0.25
                                                                      : 0.05);
}

bool Sampler::enough(const Samples& samples, double elapsed_s) const {
  const std::size_t count = samples.run_s.size();
  if (settings_.once || settings_.reps) return std::cmp_greater_equal(count, settings_.reps.value_or(1));
  if (count < fewest_samples) return count > 0 && elapsed_s > std::max(time_limit_s(), 1.5 * long_run_s);
  if (count >= most_samples || elapsed_s >= time_limit_s()) return true;
  return count >= samples_to_trust_spread && summarize(samples.run_s).spread < small_spread &&
         (samples.kernel_s.empty() || summarize(samples.kernel_s).spread < small_spread);
}

void Sampler::measure(const Variant<Problem>& variant, Problem& problem, Row& row) {
  const bool on_gpu = variant.backend == Backend::gpu;
  const bool monitored = on_gpu && !settings_.once;
  if (on_gpu && !stream_) stream_.emplace();
  row.threads = thread_count(on_gpu ? 0 : row.info.threads);

  Samples samples;
  Stopwatch clock;
  for (int i = 0; i < (settings_.once ? 0 : settings_.warmup.value_or(1)); ++i) {
    if (!sample(variant, problem, row, samples, nullptr)) return;
  }
  if (settings_.warmup || samples.run_s.empty() || samples.run_s.front() < long_run_s) {
    samples = {};
    clock.lap();
  }

  const double joules_before = monitored ? nvml::energy_joules().value_or(0) : 0;
  const Stopwatch energy_clock;
  while (!enough(samples, clock.seconds())) {
    if (!sample(variant, problem, row, samples, nullptr)) return;
  }
  Values readings;
  // The card's energy counter moves only about ten times a second.
  if (const double seconds = energy_clock.seconds(); joules_before > 0 && seconds >= 0.25) {
    const double joules = nvml::energy_joules().value_or(joules_before) - joules_before;
    readings = {{"energy_j", joules}, {"power_w", joules / seconds}};
  }
  if (const std::string reasons = monitored ? nvml::throttle_reasons() : ""; !reasons.empty()) {
    readings["throttle"] = reasons;
  }

  if (on_gpu && samples.stages.front().of(Stage::pipeline) && (!settings_.once || !settings_.trace.empty())) {
    Timeline timeline;
    Samples discarded;
    if (!sample(variant, problem, row, discarded, &timeline)) return;
    row.timeline = timeline.spans();
    if (!row.timeline.empty()) row.overlap = analyse(row.timeline);
  }

  samples.store(row);
  if (readings.contains("throttle")) row.flags.emplace_back("throttled");
  row.notes.merge(readings);
  row.cache = !samples.repeated ? "as-left" : on_gpu && !settings_.warm_cache ? "flushed" : "warm";
  row.status = variant.role == Role::ceiling ? Status::ceiling : Status::verified;
}

}  // namespace laurentia
