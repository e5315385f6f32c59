// The GPU engine. A batch is one ascending array in device memory. Each test of the plan zeroes the
// candidates that it rejects, and the array is closed up, in order, before the next.
#include <algorithm>
#include <cub/device/device_select.cuh>
#include <vector>

#include "polysearch/engine.hpp"
#include "polysearch/kernels.hpp"
#include "polysearch/marks.hpp"

namespace laurentia::polysearch {
namespace {

using detail::Choice;

constexpr int screen_threads = 256;

// Survivors leave in pieces this large, since pinning memory is slow.
constexpr std::size_t most_staged = 1 << 18;

// Candidate `i` if it passes the screen, or 0.
__device__ Koopman screened(const Batch& batch, unsigned i, const Goal& goal) {
  Koopman candidate[]{batch.at(i, goal.width)};
  if (!batch.wants(candidate[0])) return 0;
  screen(candidate, goal);
  return candidate[0];
}

__global__ void screen_kernel(Batch batch, Goal goal, Koopman* candidates) {
  const unsigned i = blockIdx.x * screen_threads + threadIdx.x;
  if (i < batch.size) candidates[i] = screened(batch, i, goal);
}

// A bit for each candidate. A block writes one whole cache line, as each write to the host is slow.
constexpr int marks_per_block = 512;
__global__ void __launch_bounds__(marks_per_block) mark_kernel(Batch batch, Goal goal, std::uint32_t* marks) {
  constexpr int words = marks_per_block / 32;
  __shared__ std::uint32_t line[words];
  const unsigned i = blockIdx.x * marks_per_block + threadIdx.x;
  const std::uint32_t passed = __ballot_sync(~0U, i < batch.size && screened(batch, i, goal) != 0);
  if (i % 32 == 0) line[threadIdx.x / 32] = passed;
  __syncthreads();
  if (threadIdx.x < words) marks[blockIdx.x * words + threadIdx.x] = line[threadIdx.x];
}

__global__ void count_parity_kernel(const Koopman* candidates, unsigned count, unsigned* total) {
  const unsigned i = blockIdx.x * screen_threads + threadIdx.x;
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
        staging_size_(round_up(std::min(options.capacity, most_staged), screen_threads)),
        staging_(staging_size_ + 1, Memory::pinned),
        meeting_(options.table_bytes) {
    if (options.shared_bytes > 0) limits_.shared_bytes = std::min(limits_.shared_bytes, options.shared_bytes);
    std::size_t bytes = 0;
    select(nullptr, bytes, options.capacity);
    select_memory_ = DeviceBuffer<std::byte>(bytes);
    // New memory is slow at its first use, by more than a small search takes.
    write_marks({}, {});
  }

  std::size_t capacity() const override { return candidates_.size(); }
  double speed() const override { return typical_gpu_speed; }

  void test(const Plan& plan, const Batch& batch, const Sink& sink) override {
    if (batch.size == 0) return;
    if (batch.size > capacity()) throw std::invalid_argument("a batch is larger than the engine's capacity");
    if (!batch.listed && plan.empty()) return mark(plan.goal, batch, sink);
    load(plan.goal, batch);
    close_up();
    for (const Rung& rung : plan.openers) climb(plan.goal.width, rung, {Choice::all, count_});
    for (const Filter& each : plan.filters) filter(plan.goal.width, each);
    if (climb_ladders(plan)) return deliver(sink);
    const auto cpu = cpu_engine();
    deliver([&](std::span<const Koopman> rest) {
      cpu->test(plan, {.listed = rest.data(), .size = rest.size(), .both = true}, sink);
    });
  }

 private:
  detail::Launch launch() { return {stream_, limits_, {candidates_.data(), count_}}; }

  // The last word of the pinned memory takes counts.
  Koopman* staged() { return staging_.data(); }
  unsigned* staged_count() { return reinterpret_cast<unsigned*>(staging_.data() + staging_size_); }

  void select(void* memory, std::size_t& bytes, std::size_t count) {
    check(cub::DeviceSelect::If(memory, bytes, candidates_.data(), spare_.data(), staged_count(),
                                static_cast<int>(count), Alive{}, stream_),
          "compact the survivors");
  }

  void close_up() {
    std::size_t bytes = select_memory_.size();
    select(select_memory_.data(), bytes, count_);
    synchronize(stream_);
    count_ = *staged_count();
    std::swap(candidates_, spare_);
  }

  void write_marks(const Goal& goal, const Batch& batch) {
    const std::size_t blocks = std::max<std::size_t>(ceil_div(batch.size, marks_per_block), 1);
    mark_kernel<<<blocks, marks_per_block, 0, stream_>>>(batch, goal,
                                                         reinterpret_cast<std::uint32_t*>(staged()));
    check_launch("screen candidates");
    synchronize(stream_);
  }

  // Where the screen is the whole test, most candidates may pass it, and a bit each is the shortest way to
  // say which. One kernel writes them straight to the host.
  void mark(const Goal& goal, Batch batch, const Sink& sink) {
    for (const std::uint64_t end = batch.first + batch.size; batch.first < end; batch.first += batch.size) {
      batch.size = std::min<std::uint64_t>(end - batch.first, 64 * staging_size_);
      write_marks(goal, batch);
      detail::deliver_marked(batch, goal.width, staged(), sink);
    }
  }

  void load(const Goal& goal, Batch batch) {
    count_ = batch.size;
    if (batch.listed) {
      candidates_.upload({batch.listed, batch.size}, stream_);
      batch.listed = candidates_.data();
    }
    screen_kernel<<<ceil_div(count_, screen_threads), screen_threads, 0, stream_>>>(batch, goal,
                                                                                    candidates_.data());
    check_launch("screen candidates");
  }

  // The few that outlast a round would hold up their warps' other candidates, so they go again apart.
  void filter(int width, const Filter& filter) {
    if (filter.rounds == 0 || count_ == 0) return;
    detail::reserve(places_, filter.places.size());
    places_.upload(filter.places, stream_);
    detail::reserve(tuples_, filter.tuples.size());
    tuples_.upload(filter.tuples, stream_);
    const int opening_rounds = std::min(filter.rounds, 2);
    for (const int rounds : {opening_rounds, filter.rounds}) {
      if (count_ == 0) return;
      detail::run_filter(launch(), width, filter, tuples_.data(), places_.data(), rounds);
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
    count_parity_kernel<<<ceil_div(count_, screen_threads), screen_threads, 0, stream_>>>(
        candidates_.data(), count_, total_.data());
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
      const std::size_t piece = std::min(count_ - done, staging_size_);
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
  DeviceBuffer<std::uint32_t> tuples_, places_;
  std::size_t staging_size_;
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
