// Records when each copy and kernel of an overlapped run started and ended.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "common/cuda.hpp"
#include "common/stopwatch.hpp"

namespace laurentia {

enum class Activity { copy_in, kernel, copy_out, staging };

struct Span {
  Activity activity;
  int lane;  // the stream; for staging, the host thread
  double start_s;
  double end_s;
};

// Recording costs two events per operation, so trace in a pass of its own and time another.
// Any thread may record. A long run keeps only its first `most_spans` operations.
class Timeline {
 public:
  static constexpr std::size_t most_spans = 1 << 14;

  // The first call sets time zero.
  void start(cudaStream_t stream);

  template <class Work>
  void on_stream(Activity activity, int lane, cudaStream_t stream, Work&& work) {
    if (full()) return work();
    Queued span{activity, lane};
    span.start.record(stream);
    work();
    span.end.record(stream);
    const std::lock_guard lock(mutex_);
    queued_.push_back(std::move(span));
  }

  template <class Work>
  void on_host(Activity activity, int lane, Work&& work) {
    if (full()) return work();
    const double start_s = host_seconds();
    work();
    const double end_s = host_seconds();
    const std::lock_guard lock(mutex_);
    host_spans_.push_back({activity, lane, start_s, end_s});
  }

  bool full() const;

  // In order of start. Waits for the recorded work.
  std::vector<Span> spans() const;

 private:
  struct Queued {
    Activity activity;
    int lane;
    Event start{Event::Use::timing};
    Event end{Event::Use::timing};
  };

  double host_seconds() const;

  mutable std::mutex mutex_;
  Event origin_{Event::Use::timing};
  std::optional<Stopwatch> host_origin_;
  std::vector<Queued> queued_;
  std::vector<Span> host_spans_;
};

}  // namespace laurentia
