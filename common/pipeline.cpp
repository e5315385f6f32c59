#include "common/pipeline.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <mutex>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>

#include "common/host.hpp"
#include "common/portable.hpp"

namespace laurentia {
namespace {

constexpr std::size_t KiB = 1024;
constexpr std::size_t MiB = 1024 * KiB;
constexpr std::size_t alignment = 256;
constexpr int lanes_per_thread = 2;  // one is being filled while the other is on the link
constexpr int most_staging_threads = 16;
enum Role { reader, worker, writer, roles };

// Waking a thread that sleeps on a mutex takes longer than queueing a whole chunk.
class SpinLock {
 public:
  void lock() {
    while (held_.test(std::memory_order_relaxed) || held_.test_and_set(std::memory_order_acquire))
      std::this_thread::yield();
  }
  void unlock() { held_.clear(std::memory_order_release); }

 private:
  std::atomic_flag held_;
};

std::size_t sum(const std::vector<std::size_t>& sizes) { return std::reduce(sizes.begin(), sizes.end()); }

std::size_t lane_bytes(const PipelinePlan& plan) {
  std::size_t bytes = 0;
  for (const auto* arrays : {&plan.inputs, &plan.outputs}) {
    for (const std::size_t item : *arrays) bytes += round_up(item * plan.chunk_items, alignment);
  }
  return bytes;
}

// Small chunks shorten the start and the end, where nothing overlaps; large ones spread the fixed cost
// of each copy. Staged chunks stay small, since the ring has to be pinned first.
std::size_t choose_chunk_items(const PipelinePlan& plan, std::size_t items) {
  std::size_t widest = 1;
  for (const auto* arrays : {&plan.inputs, &plan.outputs}) {
    for (const std::size_t item : *arrays) widest = std::max(widest, item);
  }
  const bool staged = plan.schedule == Schedule::staged;
  const std::size_t bytes = staged ? std::clamp(items * widest / 32, 512 * KiB, 1 * MiB)
                                   : std::clamp(items * widest / 8, 1 * MiB, 8 * MiB);
  const std::size_t room = Pipeline::most_device_bytes / plan.lanes / (sum(plan.inputs) + sum(plan.outputs));
  return std::bit_floor(std::max<std::size_t>(1, std::min(bytes / widest, room)));
}

}  // namespace

PipelinePlan Pipeline::settle(PipelinePlan plan, std::size_t items) {
  if (sum(plan.inputs) + sum(plan.outputs) == 0 ||
      std::max(plan.inputs.size(), plan.outputs.size()) > Chunk::most_arrays) {
    throw std::invalid_argument("a pipeline needs at least one array, and at most 4 inputs and 4 outputs");
  }
  if (plan.lanes < 0 || plan.lanes > Pipeline::most_lanes) {
    throw std::invalid_argument("a pipeline takes at most " + std::to_string(Pipeline::most_lanes) +
                                " streams");
  }
  const bool staged = plan.schedule == Schedule::staged;
  if (plan.lanes == 0)
    plan.lanes = staged ? lanes_per_thread * std::min(thread_count(), most_staging_threads) : 4;
  if (plan.chunk_items == 0) plan.chunk_items = choose_chunk_items(plan, items);

  items = std::max<std::size_t>(items, 1);
  plan.chunk_items = std::min(plan.chunk_items, items);
  plan.lanes = static_cast<int>(std::min<std::size_t>(plan.lanes, ceil_div(items, plan.chunk_items)));
  if (plan.chunk_items > Pipeline::most_device_bytes ||
      lane_bytes(plan) * plan.lanes > Pipeline::most_device_bytes) {
    throw std::invalid_argument(std::to_string(plan.lanes) + " streams with segments of " +
                                std::to_string(plan.chunk_items) + " items need more than the limit of " +
                                describe_bytes(Pipeline::most_device_bytes) + " of device memory");
  }
  return plan;
}

struct Pipeline::Lane {
  Chunk buffers;  // only its pointers are set
  Event copied_in, computed, copied_out;
};

// One trip of the arrays through the lanes.
class Pipeline::Pass {
 public:
  Pass(Pipeline& owner, const HostArrays& arrays, const Kernel& kernel, Timeline* timeline)
      : owner_(owner), plan_(owner.plan_), arrays_(arrays), kernel_(kernel), timeline_(timeline) {
    if (arrays.inputs.size() != plan_.inputs.size() || arrays.outputs.size() != plan_.outputs.size()) {
      throw std::invalid_argument("the arrays do not match the pipeline's plan");
    }
  }

  void issue() {
    switch (plan_.schedule) {
      case Schedule::depth_first:
        return in_rounds(1);
      case Schedule::breadth_first:
        return in_rounds(plan_.lanes);
      case Schedule::by_role:
        return by_role();
      case Schedule::staged:
        return staged();
    }
  }

 private:
  Chunk chunk(std::size_t index, int lane, int stream) const {
    Chunk result = owner_.lanes_[lane].buffers;
    result.index = index;
    result.first = index * plan_.chunk_items;
    result.count = std::min(plan_.chunk_items, arrays_.items - result.first);
    result.lane = lane;
    result.stream = owner_.streams_[stream];
    return result;
  }

  const std::byte* source(const Chunk& part, std::size_t array) const {
    return static_cast<const std::byte*>(arrays_.inputs[array]) + part.first * plan_.inputs[array];
  }
  std::byte* destination(const Chunk& part, std::size_t array) const {
    return static_cast<std::byte*>(arrays_.outputs[array]) + part.first * plan_.outputs[array];
  }
  // The ring is laid out like the device buffers.
  std::byte* pinned_twin(void* device) const {
    return owner_.ring_.data() + (static_cast<std::byte*>(device) - owner_.device_.data());
  }

  template <class Work>
  void queue(Activity activity, int stream, Work work) const {
    timeline_ ? timeline_->on_stream(activity, stream, owner_.streams_[stream], work) : work();
  }

  void copy_in(const Chunk& part, int stream) const {
    if (plan_.inputs.empty()) return;
    queue(Activity::copy_in, stream, [&] {
      for (std::size_t i = 0; i < plan_.inputs.size(); ++i) {
        const void* from = owner_.ring_.empty() ? source(part, i) : pinned_twin(part.inputs[i]);
        check(cudaMemcpyAsync(part.inputs[i], from, part.count * plan_.inputs[i], cudaMemcpyHostToDevice,
                              owner_.streams_[stream]),
              "copy to the device");
      }
    });
  }

  void compute(const Chunk& part, int stream) const {
    queue(Activity::kernel, stream, [&] { kernel_(part); });
  }

  void copy_out(const Chunk& part, int stream) const {
    if (plan_.outputs.empty()) return;
    queue(Activity::copy_out, stream, [&] {
      for (std::size_t i = 0; i < plan_.outputs.size(); ++i) {
        void* to = owner_.ring_.empty() ? destination(part, i) : pinned_twin(part.outputs[i]);
        check(cudaMemcpyAsync(to, part.outputs[i], part.count * plan_.outputs[i], cudaMemcpyDeviceToHost,
                              owner_.streams_[stream]),
              "copy to the host");
      }
    });
  }

  // A lane's stream keeps its own order, so no events are needed.
  void in_rounds(std::size_t round) const {
    const std::size_t chunks = owner_.chunks(arrays_.items);
    for (std::size_t first = 0; first < chunks; first += round) {
      for (const auto step : {&Pass::copy_in, &Pass::compute, &Pass::copy_out}) {
        for (std::size_t index = first; index < std::min(first + round, chunks); ++index) {
          const int lane = static_cast<int>(index % plan_.lanes);
          (this->*step)(chunk(index, lane, lane), lane);
        }
      }
    }
  }

  void by_role() const {
    const std::vector<Stream>& streams = owner_.streams_;
    for (std::size_t index = 0; index < owner_.chunks(arrays_.items); ++index) {
      const Chunk part = chunk(index, static_cast<int>(index % plan_.lanes), worker);
      Lane& lane = owner_.lanes_[part.lane];
      if (index >= owner_.lanes_.size()) lane.copied_out.hold_back(streams[reader]);
      copy_in(part, reader);
      lane.copied_in.record(streams[reader]);

      lane.copied_in.hold_back(streams[worker]);
      compute(part, worker);
      lane.computed.record(streams[worker]);

      lane.computed.hold_back(streams[writer]);
      copy_out(part, writer);
      lane.copied_out.record(streams[writer]);
    }
  }

  template <class Work>
  void stage(int thread, Work work) const {
    timeline_ ? timeline_->on_host(Activity::staging, thread, work) : work();
  }

  void send(const Chunk& part, int thread) {
    stage(thread, [&] {
      for (std::size_t i = 0; i < plan_.inputs.size(); ++i) {
        copy_streaming(pinned_twin(part.inputs[i]), source(part, i), part.count * plan_.inputs[i]);
      }
    });
    const std::lock_guard lock(issuing_);
    copy_in(part, part.lane);
    compute(part, part.lane);
    copy_out(part, part.lane);
    owner_.lanes_[part.lane].copied_out.record(part.stream);
  }

  void receive(const Chunk& part, int thread) const {
    owner_.lanes_[part.lane].copied_out.wait();
    stage(thread, [&] {
      for (std::size_t i = 0; i < plan_.outputs.size(); ++i) {
        copy_streaming(destination(part, i), pinned_twin(part.outputs[i]), part.count * plan_.outputs[i]);
      }
    });
  }

  // Each thread takes the next chunk for one of its lanes, after emptying that lane.
  void stage_chunks(int thread, int threads) {
    const int lanes = ceil_div(plan_.lanes - thread, threads);
    std::array<std::optional<Chunk>, lanes_per_thread> in_flight;
    for (int turn = 0, idle = 0; idle < lanes; turn = (turn + 1) % lanes) {
      std::optional<Chunk>& part = in_flight[turn];
      if (part) receive(*part, thread);
      part.reset();
      if (const std::size_t index = next_chunk_++; index < owner_.chunks(arrays_.items)) {
        const int lane = thread + turn * threads;
        part = chunk(index, lane, lane);
        send(*part, thread);
      } else {
        ++idle;
      }
    }
  }

  void staged() {
    const int threads = ceil_div(plan_.lanes, lanes_per_thread);
    const int device = current_device();
    FirstError error;
#pragma omp parallel for num_threads(threads) schedule(static, 1)
    for (int thread = 0; thread < threads; ++thread) {
      error.guard([&] {
        check(cudaSetDevice(device), "select the device");
        stage_chunks(thread, threads);
      });
    }
    error.rethrow();
  }

  Pipeline& owner_;
  const PipelinePlan& plan_;
  const HostArrays& arrays_;
  const Kernel& kernel_;
  Timeline* timeline_;
  std::atomic<std::size_t> next_chunk_ = 0;
  SpinLock issuing_;
};

Pipeline::Pipeline(PipelinePlan plan, std::size_t items)
    : plan_(settle(std::move(plan), items)),
      device_(lane_bytes(plan_) * plan_.lanes),
      ring_(plan_.schedule == Schedule::staged ? device_.size() : 0, Memory::pinned),
      streams_(plan_.schedule == Schedule::by_role ? roles : plan_.lanes),
      lanes_(plan_.lanes) {
  std::byte* next = device_.data();
  const auto carve = [&](std::size_t item) {
    return std::exchange(next, next + round_up(item * plan_.chunk_items, alignment));
  };
  for (Lane& lane : lanes_) {
    std::ranges::transform(plan_.inputs, lane.buffers.inputs.begin(), carve);
    std::ranges::transform(plan_.outputs, lane.buffers.outputs.begin(), carve);
  }
}

Pipeline::~Pipeline() = default;

std::size_t Pipeline::chunks(std::size_t items) const { return ceil_div(items, plan_.chunk_items); }

void Pipeline::finish() {
  for (const Stream& stream : streams_) synchronize(stream);
}

void Pipeline::run(const HostArrays& arrays, const Kernel& kernel, Timeline* timeline) {
  if (timeline) timeline->start(streams_.front());
  FirstError error;  // queued copies must end before the caller's arrays can go away
  error.guard([&] { Pass(*this, arrays, kernel, timeline).issue(); });
  error.guard([&] { finish(); });
  error.rethrow();
}

void Pipeline::capture(const HostArrays& arrays, const Kernel& kernel) {
  if (plan_.schedule == Schedule::staged) throw std::invalid_argument("a staged pipeline cannot be captured");
  const cudaStream_t root = streams_.front();
  Event link;
  FirstError error;
  check(cudaStreamBeginCapture(root, cudaStreamCaptureModeThreadLocal), "start a graph");
  error.guard([&] {
    link.record(root);
    for (const Stream& stream : std::span(streams_).subspan(1)) link.hold_back(stream);
    Pass(*this, arrays, kernel, nullptr).issue();
    for (const Stream& stream : std::span(streams_).subspan(1)) {
      link.record(stream);
      link.hold_back(root);
    }
  });
  cudaGraph_t recorded = nullptr;
  error.guard([&] { check(cudaStreamEndCapture(root, &recorded), "record a graph"); });
  const Owned<cudaGraph_t, cudaGraphDestroy> graph(recorded);
  error.rethrow();

  cudaGraphExec_t runnable = nullptr;
  check(cudaGraphInstantiateWithFlags(&runnable, recorded, 0), "prepare a graph");
  graph_.reset(runnable);
  check(cudaGraphUpload(runnable, root), "prepare a graph");
  synchronize(root);
}

void Pipeline::replay() {
  check(cudaGraphLaunch(graph_.get(), streams_.front()), "launch a graph");
  synchronize(streams_.front());
}

namespace {

// Below this, pinning the ring costs more than it saves.
bool worth_staging(const void* host, std::size_t bytes) {
  return bytes >= 64 * MiB && memory_of(host) == Memory::pageable;
}

void copy_and_wait(void* to, const void* from, std::size_t bytes) {
  detail::copy_async(to, bytes, from, bytes, cudaStreamPerThread);
  synchronize(cudaStreamPerThread);
}

}  // namespace

void upload_bytes(void* device, const void* host, std::size_t bytes) {
  if (!worth_staging(host, bytes)) return copy_and_wait(device, host, bytes);
  Pipeline({{1}, {}, Schedule::staged}, bytes).run({{host}, {}, bytes}, [&](const Chunk& chunk) {
    detail::copy_async(static_cast<std::byte*>(device) + chunk.first, chunk.count, chunk.inputs[0],
                       chunk.count, chunk.stream);
  });
}

void download_bytes(void* host, const void* device, std::size_t bytes) {
  if (!worth_staging(host, bytes)) return copy_and_wait(host, device, bytes);
  Pipeline({{}, {1}, Schedule::staged}, bytes).run({{}, {host}, bytes}, [&](const Chunk& chunk) {
    detail::copy_async(chunk.outputs[0], chunk.count, static_cast<const std::byte*>(device) + chunk.first,
                       chunk.count, chunk.stream);
  });
}

}  // namespace laurentia
