// The CRCs of packed messages of any lengths, in one launch.
//
// The work is laid on a line, on which a message takes its bytes and then a fixed overhead. Each warp
// gets an equal stretch, finds its first message by searching the offsets, and takes 32 at a time:
//   short ones, one to a lane;
//   medium ones, sorted by length so that neighbours finish together, one to a group of eight lanes;
//   long ones with the whole warp, and only as far as they lie in its stretch.
// A message belongs to the warp in whose stretch it starts. So a huge one is shared by the whole grid,
// and is the only kind whose result is written by more than one warp.
#include <algorithm>

#include "crc16/crc.hpp"
#include "crc16/grid.cuh"
#include "crc16/walk.cuh"

namespace laurentia::crc::detail {
namespace {

template <int Team>
constexpr int team_loads = Team == 1 ? 2 : 4;

constexpr int batch_threads = 1024;
constexpr int block_warps = batch_threads / warp_lanes;
constexpr int warp_groups = warp_lanes / group_lanes;
constexpr std::uint64_t longest_short = 256;
constexpr std::uint64_t longest_medium = 16384;
constexpr std::uint64_t shortest_stretch = 2048;
constexpr std::uint64_t longest_prefetched = 96;
constexpr int fewest_short = 12;  // fewer would leave most lanes idle, and go with the medium ones

struct Message {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::uint64_t position = ~std::uint64_t{0};  // on the line
};

// Offsets that are out of order or out of range give wrong results, but no stray read.
__device__ Message message_at(const BatchJob& job, std::uint64_t index) {
  if (index >= job.results.size()) return {};
  const std::uint64_t end = min(__ldg(job.offsets + index + 1), job.bytes.size());
  const std::uint64_t offset = min(__ldg(job.offsets + index), end);
  return {offset, end - offset, offset + index * overhead_bytes};
}

// A warp's part of the line.
struct Stretch {
  std::uint64_t begin;
  std::uint64_t size;

  __device__ bool owns(const Message& message) const { return message.position - begin < size; }
  __device__ bool is_long(const Message& message) const { return message.size > min(size, longest_medium); }

  // How many of the message's bytes lie before the stretch, and before its end.
  __device__ std::uint64_t from(const Message& message) const { return before(begin, message); }
  __device__ std::uint64_t to(const Message& message) const { return before(begin + size, message); }

  __device__ static std::uint64_t before(std::uint64_t point, const Message& message) {
    return point > message.position ? min(point - message.position, message.size) : 0;
  }
};

__device__ Stretch stretch_of_warp(const BatchJob& job, unsigned warp, unsigned working_warps) {
  const std::uint64_t begin = message_at(job, 0).position;
  const Message last = message_at(job, job.results.size() - 1);
  const std::uint64_t total = max(last.position + last.size, begin) + overhead_bytes - begin;
  const std::uint64_t size = max(ceil_div(total, gridDim.x * working_warps), shortest_stretch);
  return {begin + (blockIdx.x * working_warps + warp) * size, size};
}

// The last message that starts at or before `position`, by a 32-way search.
__device__ std::uint64_t find_message(const BatchJob& job, std::uint64_t position) {
  std::uint64_t first = 0;
  for (std::uint64_t count = job.results.size(); count > 1;) {
    const std::uint64_t step = ceil_div(count, warp_lanes);
    const bool passed = lane() * step < count && message_at(job, first + lane() * step).position <= position;
    const std::uint64_t skipped = (__popc(__ballot_sync(all_lanes, passed) | 1) - 1) * step;
    first += skipped;
    count = min(step, count - min(skipped, count));
  }
  return first;
}

// A bitonic sort across the warp, smallest first.
__device__ unsigned sort_across(unsigned key) {
#pragma unroll
  for (int run = 2; run <= warp_lanes; run *= 2) {
#pragma unroll
    for (int apart = run / 2; apart > 0; apart /= 2) {
      const unsigned other = __shfl_xor_sync(all_lanes, key, apart == run / 2 ? run - 1 : apart);
      key = (lane() & apart) == 0 ? min(key, other) : max(key, other);
    }
  }
  return key;
}

template <class Word>
class Tile {
 public:
  // Lane i looks after message first + i.
  __device__ Tile(const Arithmetic<Word>& math, const BatchJob& job, std::uint64_t first)
      : math_(math), buffer_(range_of(job.bytes)), results_(job.results.data() + first) {}

  __device__ void sum_short(const Message& message) const {
    const std::uintptr_t begin = buffer_.begin + message.offset;
    // A tiny message has too few loads to hide their latency, so guess where the lane's next one lies.
    const std::uintptr_t next = begin + warp_lanes * message.size;
    if (message.size <= longest_prefetched && next < buffer_.end)
      prefetch(reinterpret_cast<const void*>(next));
    results_[lane()] = finish(walk<1>({begin, begin + message.size}), message.size);
  }

  __device__ void sum_medium(const Message& message, bool chosen) const {
    const int count = __popc(__ballot_sync(all_lanes, chosen));
    if (count == 0) return;
    const unsigned rank = chosen ? static_cast<unsigned>(message.size) / line_bytes : longest_medium;
    const unsigned source = sort_across(rank * warp_lanes + lane()) % warp_lanes;
    const std::uintptr_t begin = buffer_.begin + __shfl_sync(all_lanes, message.offset, source);
    const unsigned size = __shfl_sync(all_lanes, static_cast<unsigned>(message.size), source);

    Word sum = 0;
    for (int first = 0; first < count; first += warp_groups) {
      const int taken = first + lane() / group_lanes;
      const std::uintptr_t from = __shfl_sync(all_lanes, begin, taken);
      const std::uintptr_t to = from + __shfl_sync(all_lanes, size, taken);
      const Word of_group = xor_across<group_lanes>(taken < count ? walk<group_lanes>({from, to}) : 0);
      const Word returned = __shfl_sync(all_lanes, of_group, lane() % warp_groups * group_lanes);
      if (lane() - first < warp_groups) sum = returned;
    }
    if (lane() < count) results_[source] = finish(sum, size);
  }

  __device__ void sum_long(const Message& message, const Stretch& stretch) const {
    const std::uint64_t from = stretch.from(message);
    const std::uint64_t to = stretch.to(message);
    const bool chosen = stretch.is_long(message) && from < to;

    Word sum = 0;
    for (unsigned left = __ballot_sync(all_lanes, chosen); left != 0; left &= left - 1) {
      const int source = __ffs(left) - 1;
      const std::uintptr_t begin = __shfl_sync(all_lanes, buffer_.begin + message.offset + from, source);
      const Word part = walk_with_warp({begin, begin + __shfl_sync(all_lanes, to - from, source)});
      if (lane() == source) sum = part;
    }
    if (!chosen) return;
    sum = math_.advance(sum, message.size - to);
    const std::uint64_t term = from == 0 ? finish(sum, message.size) : math_.layout().output(sum);
    if (to - from == message.size) {
      results_[lane()] = term;
    } else {
      xor_into(results_ + lane(), term);
    }
  }

 private:
  template <int Team>
  __device__ Word walk(Range range) const {
    Walk<Team, Word, team_loads<Team>> member;
    member.start(math_.tables(), range, buffer_);
    return member.finish(math_);
  }

  // Each group takes a quarter. They are measured from the end, where round lengths are cheap to carry.
  __device__ Word walk_with_warp(Range range) const {
    const std::uint64_t size = range.end - range.begin;
    const std::uint64_t quarter = round_up(ceil_div(size, warp_groups), 256);
    const std::uint64_t after = min(lane() / group_lanes * quarter, size);
    const Range own{range.end - min(after + quarter, size), range.end - after};
    return xor_across<warp_lanes>(math_.advance(walk<group_lanes>(own), after));
  }

  // Adds what the initial register has become after `size` bytes.
  __device__ std::uint64_t finish(Word sum, std::uint64_t size) const {
    const Word initial = math_.advance(__ldg(&math_.tables().after_zeros[size % 256]), size / 256, 1);
    return math_.layout().checksum(sum ^ initial);
  }

  const Arithmetic<Word>& math_;
  Range buffer_;
  std::uint64_t* results_;
};

// A small batch is spread over every multiprocessor, so a block's later warps may only fill tables.
template <class Word>
__global__ void __launch_bounds__(batch_threads, 1)
    checksum_batch(DeviceModel<Word> model, BatchJob job, unsigned working_warps) {
  const TableLoader<batch_threads, Word> loader(model.tables->next_word, model.tables->next_group_row);
  const unsigned warp = __shfl_sync(all_lanes, threadIdx.x / warp_lanes, 0);  // now known to be uniform
  const Stretch stretch = stretch_of_warp(job, warp, working_warps);
  std::uint64_t first = 0;
  if (warp < working_warps) {
    first = find_message(job, stretch.begin);
    const Message cut = message_at(job, first);
    if (lane() == 0 && stretch.is_long(cut) && stretch.from(cut) != 0 && stretch.from(cut) != cut.size) {
      job.results[first] = 0;
    }
  }
  GridBarrier results_cleared;
  loader.store();
  const Arithmetic<Word> math(model);
  results_cleared.wait();

  for (bool more = warp < working_warps; more; first += warp_lanes) {
    const Message message = message_at(job, first + lane());
    more = __all_sync(all_lanes, message.position < stretch.begin + stretch.size);
    if (first + 2 * warp_lanes <= job.results.size()) prefetch(job.offsets + first + lane() + warp_lanes + 1);

    const bool whole = stretch.owns(message) && !stretch.is_long(message);
    bool alone = whole && message.size <= longest_short;
    alone &= __popc(__ballot_sync(all_lanes, alone)) >= fewest_short;

    const Tile<Word> tile(math, job, first);
    if (__any_sync(all_lanes, stretch.is_long(message))) tile.sum_long(message, stretch);
    if (alone) tile.sum_short(message);
    tile.sum_medium(message, whole && !alone);
  }
}

}  // namespace

template <class Word>
void launch(const DeviceModel<Word>& model, const BatchJob& job, cudaStream_t stream) {
  const std::uint64_t line = job.bytes.size() + job.results.size() * overhead_bytes;
  const int most_blocks = device_limits().multiprocessors;
  const std::uint64_t warps =
      std::min<std::uint64_t>(ceil_div(line, shortest_stretch), most_blocks * block_warps);
  const auto working_warps = static_cast<unsigned>(ceil_div(warps, most_blocks));
  launch_grid(checksum_batch<Word>, static_cast<int>(ceil_div(warps, working_warps)), batch_threads, stream,
              model, job, working_warps);
}

template void launch(const DeviceModel<std::uint32_t>&, const BatchJob&, cudaStream_t);
template void launch(const DeviceModel<std::uint64_t>&, const BatchJob&, cudaStream_t);

}  // namespace laurentia::crc::detail
