#include <array>
#include <stdexcept>

#include "vecadd_streams/chunks.hpp"

namespace laurentia::vecadd {
namespace {

bool all_pinned(const Operands& host) {
  return memory_of(host.a) == Memory::pinned && memory_of(host.b) == Memory::pinned &&
         memory_of(host.c) == Memory::pinned;
}

Method choose_method(const Operands& host, const Options& options) {
  if (host.count == 0) return Method::zero_copy;
  if (!all_pinned(host)) {
    if (options.method == Method::graph || options.method == Method::zero_copy) {
      throw std::invalid_argument("a graph and zero-copy both need pinned memory");
    }
    return options.method.value_or(Method::staged);
  }
  const bool segmented = options.streams > 0 || options.segment > 0;
  return options.method.value_or(segmented ? Method::by_role : Method::zero_copy);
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
  if (method_ == Method::zero_copy) {
    stream_.emplace();
    return;
  }
  pipeline_.emplace(plan_for(schedule_of(method_), options.segment, options.streams), host.count);
  if (method_ == Method::graph) pipeline_->capture(arrays_of(host), add_chunk);
}

void HostAdder::run(Timeline* timeline) {
  if (method_ == Method::zero_copy) {
    // The kernel's own loads and stores cross the link, in both directions at once.
    const auto launch = [&] { add_async(host_, *stream_); };
    if (timeline) timeline->start(*stream_);
    timeline ? timeline->on_stream(Activity::kernel, 0, *stream_, launch) : launch();
    synchronize(*stream_);
  } else if (method_ == Method::graph) {
    pipeline_->replay();
  } else {
    pipeline_->run(arrays_of(host_), add_chunk, timeline);
  }
}

std::string HostAdder::describe() const {
  constexpr std::array names{"depth first", "breadth first", "by role", "graph", "zero-copy", "staged"};
  std::string text = names[static_cast<std::size_t>(method_)];
  if (!pipeline_) return text;
  return text + ", " + std::to_string(pipeline_->plan().lanes) + " segments of " +
         std::to_string(pipeline_->plan().chunk_items) + " floats in flight";
}

}  // namespace laurentia::vecadd
