// The CRC of one message. Each block walks a run of whole rows as one team, carries its sum past the
// bytes that follow, and XORs it into the result. The initial register is one more such term.
#include <algorithm>

#include "crc16/grid.cuh"
#include "crc16/walk.cuh"

namespace laurentia::crc::detail {
namespace {

#ifndef ST
#define ST 512
#endif
#ifndef SMALLMAX
#define SMALLMAX (32 << 10)
#endif
#ifndef ALONE
#define ALONE (16 << 10)
#endif
// A small team's block has spare threads, which fill the tables sooner and free the last warp.
template <int Team>
constexpr int block_threads = Team == large_team ? Team : ST;

// In the last warp. The warps meet in the row table, which is no longer needed.
template <int Team, class Word>
__device__ Word xor_across_team(Word value) {
  Word* of_warp = reinterpret_cast<Word*>(shared_tables + table_bytes / vector_bytes);
  if (threadIdx.x < Team) value = xor_across<warp_lanes>(value);
  __syncthreads();
  if (threadIdx.x < Team && lane() == 0) of_warp[threadIdx.x / warp_lanes] = value;
  __syncthreads();
  constexpr int warps = Team / warp_lanes;
  return threadIdx.x + warp_lanes >= blockDim.x ? xor_across<warps>(of_warp[lane() % warps]) : 0;
}

// A short message is all latency, so every load starts before anything waits, and the last warp works
// out the block's two long multiplications while the team walks.
template <int Team, class Word>
__global__ void __launch_bounds__(block_threads<Team>, 1)
    checksum_message(DeviceModel<Word> model, MessageJob job, std::uint64_t block_bytes) {
  constexpr int threads = block_threads<Team>;
  const GpuTables<Word>& tables = *model.tables;
  const Range message = range_of(job.bytes);
  const std::uintptr_t start = message.begin / line_bytes * line_bytes + blockIdx.x * block_bytes;
  const Range part{max(start, message.begin), min(start + block_bytes, message.end)};
  Walk<Team, Word> walk(tables, threadIdx.x < Team ? part : Range{}, message);

  const bool carries_sum = threadIdx.x == threads - 2;
  const bool carries_initial = threadIdx.x == threads - 1 && blockIdx.x == 0;
  const std::uint64_t distance = message.end - (carries_initial ? message.begin : part.end);
  Word carried = model.layout.reorder(1);
  if (carries_sum || carries_initial) {
#pragma unroll
    for (int place = 0; place < length_digits; ++place) prefetch(&tables.powers[place][distance >> 8 * place & 0xff]);
  }
  if (carries_initial) {
    // `previous` may be the result, so the same thread reads the one and clears the other.
    carried = job.previous ? model.layout.state(*job.previous) : model.layout.initial();
    if (gridDim.x > 1) *job.result = 0;
  }

  load_tables<threads>(tables.next_word, Team == large_team ? tables.next_large_row : tables.next_small_row);
  const Arithmetic<Word> math(model);
  GridBarrier result_cleared;
  __syncthreads();

  Word sum = walk.finish(math);
  if (carries_sum || carries_initial) carried = math.advance(carried, distance);
  sum = xor_across_team<Team>(sum);
  std::uint64_t term = carries_sum       ? model.layout.output(distance == 0 ? sum : math.multiply(sum, carried))
                       : carries_initial ? model.layout.checksum(carried)
                                         : 0;
  term = xor_across<2>(term);

  result_cleared.wait();
  if (!carries_sum) return;
  if (gridDim.x == 1) {
    *job.result = term;
  } else {
    xor_into(job.result, term);
  }
}

template <int Team, class Word>
void launch_teams(const DeviceModel<Word>& model, const MessageJob& job, std::uint64_t reach, int most_blocks,
                  cudaStream_t stream) {
  const std::uint64_t block_bytes = round_up(ceil_div(reach, most_blocks), Team * vector_bytes);
  launch_grid(checksum_message<Team, Word>, static_cast<int>(ceil_div(reach, block_bytes)), block_threads<Team>,
              stream, model, job, block_bytes);
}

}  // namespace

template <class Word>
void launch(const DeviceModel<Word>& model, const MessageJob& job, cudaStream_t stream) {
  constexpr std::uint64_t most_for_one_block = ALONE;  // it is done before several could have met
  constexpr std::uint64_t most_for_small_team = SMALLMAX;
  const std::uint64_t reach = std::max<std::uint64_t>(1, range_of(job.bytes).begin % line_bytes + job.bytes.size());
  const int blocks = reach <= most_for_one_block ? 1 : device_limits().multiprocessors;
  if (reach <= blocks * most_for_small_team) return launch_teams<small_team>(model, job, reach, blocks, stream);
  launch_teams<large_team>(model, job, reach, blocks, stream);
}

template void launch(const DeviceModel<std::uint32_t>&, const MessageJob&, cudaStream_t);
template void launch(const DeviceModel<std::uint64_t>&, const MessageJob&, cudaStream_t);

}  // namespace laurentia::crc::detail
