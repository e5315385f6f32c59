#include <array>
#include <stdexcept>

#include "common/stopwatch.hpp"
#include "vecadd_streams/chunks.hpp"

namespace laurentia::vecadd {
namespace {

bool all_pinned(const Operands& host) {
  return memory_of(host.a) == Memory::pinned && memory_of(host.b) == Memory::pinned &&
         memory_of(host.c) == Memory::pinned;
}

std::optional<Method> choose_method(const Operands& host, const Options& options) {
  if (host.count == 0) return Method::zero_copy;
  if (!all_pinned(host)) {
    if (options.method == Method::graph || options.method == Method::zero_copy) {
      throw std::invalid_argument("a graph and zero-copy both need pinned memory");
    }
    return options.method.value_or(Method::staged);
  }
  if (options.method) return options.method;
  if (options.streams > 0 || options.segment > 0) return Method::by_role;
  // One launch beats any pipeline's start and end until the vectors are long.
  constexpr std::size_t worth_a_race = 1 << 26;
  return host.count < worth_a_race ? std::optional(Method::zero_copy) : std::nullopt;
}

Schedule schedule_of(Method method) {
  switch (method) {
    case Method::breadth_first:
      return Schedule::breadth_first;
    case Method::by_role:
    case Method::graph:
      return Schedule::by_role;
    case Method::staged:
      return Schedule::staged;
    default:
      return Schedule::depth_first;
  }
}

void add_chunk(const Chunk& chunk) { add_async(operands_of(chunk), chunk.stream); }

}  // namespace

Operands::Operands(std::span<const float> left, std::span<const float> right, std::span<float> sum)
    : a(left.data()), b(right.data()), c(sum.data()), count(left.size()) {
  if (right.size() != count || sum.size() != count) {
    throw std::invalid_argument("the vectors differ in length: a has " + std::to_string(count) +
                                " values, b has " + std::to_string(right.size()) + " and c has " +
                                std::to_string(sum.size()));
  }
}

HostAdder::HostAdder(const Operands& host, const Options& options)
    : host_(host), method_(choose_method(host, options)) {
  if (method_.value_or(Method::zero_copy) == Method::zero_copy) stream_.emplace();
  if (method_ == Method::zero_copy) return;
  pipeline_.emplace(
      plan_for(schedule_of(method_.value_or(Method::by_role)), options.segment, options.streams), host.count);
  if (method_ == Method::graph) pipeline_->capture(arrays_of(host), add_chunk);
}

void HostAdder::add_part(Method method, std::size_t first, std::size_t count, Timeline* timeline) {
  const Operands part({host_.a + first, count}, {host_.b + first, count}, {host_.c + first, count});
  if (method == Method::graph) return pipeline_->replay();
  if (method != Method::zero_copy) return pipeline_->run(arrays_of(part), add_chunk, timeline);

  if (timeline) {
    // The kernel's own loads and stores cross the link, so all three activities last as long as it does.
    timeline->start(*stream_);
    timeline->on_stream(Activity::copy_in, 0, *stream_, [&] {
      timeline->on_stream(Activity::copy_out, 2, *stream_, [&] {
        timeline->on_stream(Activity::kernel, 1, *stream_, [&] { add_async(part, *stream_); });
      });
    });
  } else {
    add_async(part, *stream_);
  }
  synchronize(*stream_);
}

// Whether a kernel or the copy engines use the link better depends on the host. Each adds the next
// slice of the real vectors, and the faster is kept. Returns the floats done.
std::size_t HostAdder::race(Timeline* timeline) {
  constexpr std::size_t segments = 8;
  const std::size_t slice = segments * pipeline_->plan().chunk_items;
  const auto time = [&](Method method, std::size_t first) {
    const Stopwatch clock;
    add_part(method, first, slice, timeline);
    return clock.seconds();
  };
  const auto direct = time(Method::zero_copy, 0);
  // The last copy out, half as long as a segment's copy in, overlaps nothing; a long run pays that only once.
  const auto copied = time(Method::by_role, slice) * segments / (segments + 0.5);
  method_ = copied < direct ? Method::by_role : Method::zero_copy;
  return 2 * slice;
}

void HostAdder::run(Timeline* timeline) {
  const std::size_t done = method_ ? 0 : race(timeline);
  add_part(*method_, done, host_.count - done, timeline);
}

std::string HostAdder::describe() const {
  constexpr std::array names{"depth first", "breadth first", "by role", "graph", "zero-copy", "staged"};
  if (!method_) return "not yet chosen";
  std::string text = names[static_cast<std::size_t>(*method_)];
  if (method_ == Method::zero_copy) return text;
  return text + ", " + std::to_string(pipeline_->plan().lanes) + " segments of " +
         std::to_string(pipeline_->plan().chunk_items) + " floats in flight";
}

}  // namespace laurentia::vecadd
