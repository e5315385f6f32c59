#include "common/timeline.hpp"

#include <algorithm>

namespace laurentia {

void Timeline::start(cudaStream_t stream) {
  if (host_origin_) return;
  origin_.record(stream);
  origin_.wait();
  host_origin_.emplace();
}

bool Timeline::full() const {
  const std::lock_guard lock(mutex_);
  return queued_.size() + host_spans_.size() >= most_spans;
}

double Timeline::host_seconds() const { return host_origin_->seconds(); }

std::vector<Span> Timeline::spans() const {
  const std::lock_guard lock(mutex_);
  std::vector<Span> all = host_spans_;
  for (const Queued& span : queued_) {
    all.push_back(
        {span.activity, span.lane, span.start.seconds_since(origin_), span.end.seconds_since(origin_)});
  }
  std::ranges::stable_sort(all, {}, &Span::start_s);
  return all;
}

}  // namespace laurentia
