// The GPU engine. A batch is one ascending array in device memory. Each test of the plan zeroes the
// candidates that it rejects, and the array is closed up, in order, before the next.
#include <algorithm>
#include <cub/device/device_select.cuh>
#include <vector>

#include "polysearch/engine.hpp"
#include "polysearch/kernels.hpp"

namespace laurentia::polysearch {
namespace {

using detail::Choice;

constexpr int threads = 256;

// Survivors leave in pieces this large, since pinning memory is slow.
constexpr std::size_t staging_size = 1 << 18;

__global__ void screen_kernel(Batch batch, Goal goal, Koopman* candidates) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  if (i < batch.size) candidates[i] = batch.screened(i, goal);
}

__global__ void count_parity_kernel(const Koopman* candidates, unsigned count, unsigned* total) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  const int found = __syncthreads_count(i < count && has_parity(candidates[i]));
  if (threadIdx.x == 0 && found > 0) atomicAdd(total, found);
}

struct Alive {
  __device__ bool operator()(Koopman candidate) const { return candidate != 0; }
};

class GpuEngine : public Engine {
 public:
  explicit GpuEngine(const GpuOptions& options)
      : stream_(options.stream),
        limits_(device_limits()),
        candidates_(options.capacity),
        spare_(options.capacity),
        total_(1),
        staging_(std::min(options.capacity, staging_size) + 1, Memory::pinned),
        meeting_(options.table_bytes) {
    if (options.shared_bytes > 0) limits_.shared_bytes = std::min(limits_.shared_bytes, options.shared_bytes);
    std::size_t bytes = 0;
    select(nullptr, bytes, nullptr, options.capacity);
    select_memory_ = DeviceBuffer<std::byte>(bytes);
  }

  std::size_t capacity() const override { return candidates_.size(); }
  double speed() const override { return typical_gpu_speed; }

  void test(const Plan& plan, const Batch& batch, const Sink& sink) override {
    if (batch.size == 0) return;
    screen(plan.goal, batch);
    const bool settled = plan.openers.empty() && plan.ladders[0].empty();
    if (settled && count_ < staging_.size()) {
      close_up_into(staged());  // straight to the host: a small search synchronises once
      return sink({staged(), count_});
    }
    close_up();
    for (const Rung& rung : plan.openers) climb(plan.goal.width, rung, {Choice::all, count_});
    filter(plan.filter);
    if (climb_ladders(plan)) return deliver(sink);
    const auto cpu = cpu_engine();
    deliver([&](std::span<const Koopman> rest) {
      cpu->test(plan, {.listed = rest.data(), .size = rest.size(), .both = true}, sink);
    });
  }

 private:
  detail::Launch launch() { return {stream_, limits_, {candidates_.data(), count_}}; }

  // The first word of the pinned memory takes counts.
  Koopman* staged() { return staging_.data() + 1; }
  unsigned* staged_count() { return reinterpret_cast<unsigned*>(staging_.data()); }

  void select(void* memory, std::size_t& bytes, Koopman* to, std::size_t count) {
    check(cub::DeviceSelect::If(memory, bytes, candidates_.data(), to, staged_count(),
                                static_cast<int>(count), Alive{}, stream_),
          "compact the survivors");
  }

  void close_up_into(Koopman* to) {
    std::size_t bytes = select_memory_.size();
    select(select_memory_.data(), bytes, to, count_);
    synchronize(stream_);
    count_ = *staged_count();
  }

  void close_up() {
    close_up_into(spare_.data());
    std::swap(candidates_, spare_);
  }

  void screen(const Goal& goal, Batch batch) {
    if (batch.size > capacity()) throw std::invalid_argument("a batch is larger than the engine's capacity");
    count_ = batch.size;
    if (batch.listed) {
      candidates_.upload({batch.listed, batch.size}, stream_);
      batch.listed = candidates_.data();
    }
    screen_kernel<<<ceil_div(count_, threads), threads, 0, stream_>>>(batch, goal, candidates_.data());
    check_launch("screen candidates");
  }

  // The few that outlast a round would hold up their warps' other candidates, so they go again apart.
  void filter(const Filter& filter) {
    if (filter.rounds == 0) return;
    detail::reserve(tuples_, filter.tuples.size());
    tuples_.upload(filter.tuples, stream_);
    const int opening_rounds = std::min(filter.rounds, 2);
    for (const int rounds : {opening_rounds, filter.rounds}) {
      if (count_ == 0) return;
      detail::run_filter(launch(), filter, tuples_.data(), rounds);
      close_up();
      if (rounds == filter.rounds) return;
    }
  }

  // False if the rung needs too much memory.
  bool climb(int width, const Rung& rung, Choice choice) {
    if (choice.count == 0) return true;
    if (rung.enumerate) {
      detail::run_enumeration(launch(), width, rung, choice);
    } else if (!meeting_.run(launch(), width, rung, choice)) {
      return false;
    }
    close_up();
    return true;
  }

  std::size_t count_parity() {
    total_.fill_bytes(0, stream_);
    count_parity_kernel<<<ceil_div(count_, threads), threads, 0, stream_>>>(candidates_.data(), count_,
                                                                            total_.data());
    check_launch("count candidates");
    total_.download({staged_count(), 1}, stream_);
    synchronize(stream_);
    return *staged_count();
  }

  // Whether every candidate that is left got to the top.
  bool climb_ladders(const Plan& plan) {
    if (count_ == 0 || plan.ladders[0].empty()) return true;
    const std::size_t with_parity = count_parity();
    bool finished = true;
    for (Choice choice :
         {Choice{Choice::no_parity, count_ - with_parity}, Choice{Choice::parity, with_parity}}) {
      for (const Rung& rung : plan.ladders[choice.kind == Choice::parity]) {
        const std::size_t before = count_;
        if (!climb(plan.goal.width, rung, choice)) {
          finished = false;
          break;
        }
        choice.count -= before - count_;
      }
    }
    return finished;
  }

  void deliver(const Sink& sink) {
    for (std::size_t done = 0; done < count_;) {
      const std::size_t piece = std::min(count_ - done, staging_.size() - 1);
      check(cudaMemcpyAsync(staged(), candidates_.data() + done, piece * sizeof(Koopman),
                            cudaMemcpyDeviceToHost, stream_),
            "fetch the survivors");
      synchronize(stream_);
      sink({staged(), piece});
      done += piece;
    }
  }

  cudaStream_t stream_;
  DeviceLimits limits_;
  DeviceBuffer<Koopman> candidates_, spare_;
  std::size_t count_ = 0;
  DeviceBuffer<unsigned> total_;
  DeviceBuffer<std::byte> select_memory_;
  DeviceBuffer<std::uint32_t> tuples_;
  HostBuffer<Koopman> staging_;
  detail::Meeting meeting_;
};

}  // namespace

std::unique_ptr<Engine> gpu_engine(const GpuOptions& options) {
  if (options.capacity == 0 || options.capacity > 1 << 30) {
    throw std::invalid_argument("a GPU engine's capacity is from 1 to 2^30 candidates");
  }
  return std::make_unique<GpuEngine>(options);
}

}  // namespace laurentia::polysearch
