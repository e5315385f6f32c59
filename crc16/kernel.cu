// The CRC of one message. Each block walks a run of whole rows as one team, carries its sum past the
// bytes that follow, and XORs it into the result. The initial register is one more such term.
#include <algorithm>

#include "crc16/grid.cuh"
#include "crc16/walk.cuh"

namespace laurentia::crc::detail {
namespace {

constexpr int loads_in_flight = 4;
constexpr int factor_lanes = 8;
static_assert(length_digits < factor_lanes);

// A short message is all latency, so a small team has a spare warp on either side, and the three overlap.
// A block's first warp waits on the grid's barrier; its last carries the sum and the initial register.
template <int Team>
constexpr int block_threads = std::min(warp_lanes + Team + warp_lanes, 1024);

// x^(8 * distance) is the product over a run of factor_lanes, which take a digit each. The last has 1.
template <class Word>
__device__ Word factor_of_lane(const DeviceModel<Word>& model, std::uint64_t distance) {
  const unsigned place = lane() % factor_lanes;
  if (place >= length_digits) return model.layout.reorder(1);
  return __ldg(&model.tables->powers[place][distance >> 8 * place & 0xff]);
}

template <class Word>
__device__ Word product_across(const Arithmetic<Word>& math, Word factor) {
#pragma unroll 1
  for (int apart = factor_lanes / 2; apart > 0; apart /= 2) {
    factor = math.multiply(factor, __shfl_xor_sync(all_lanes, factor, apart));
  }
  return factor;
}

template <int Team, class Word>
__global__ void __launch_bounds__(block_threads<Team>, 1)
    checksum_message(DeviceModel<Word> model, MessageJob job, std::uint64_t block_bytes) {
  const GpuTables<Word>& tables = *model.tables;
  const Range message = range_of(job.bytes);
  const std::uintptr_t start = message.begin / line_bytes * line_bytes + blockIdx.x * block_bytes;
  const Range part{max(start, message.begin), min(start + block_bytes, message.end)};
  constexpr unsigned team_warps = Team / warp_lanes;
  constexpr bool has_spares = block_threads<Team> != Team;
  const unsigned team_warp = threadIdx.x / warp_lanes - has_spares;
  const bool in_team = !has_spares || team_warp < team_warps;
  const bool carries = threadIdx.x >= block_threads<Team> - warp_lanes;
  const bool carries_initial = carries && lane() == 2 * factor_lanes - 1 && blockIdx.x == 0;

  // In the last warp, one run of lanes finds the factor for the block's sum, and the next carries `initial`.
  Word initial = 0;
  if (carries_initial) {
    // `previous` may be the result, so the same thread reads the one and clears the other.
    initial = job.previous ? model.layout.state(*job.previous) : model.layout.initial();
    if (gridDim.x > 1) *job.result = 0;
  }
  GridBarrier result_cleared;

  Walk<Team, Word, loads_in_flight> walk;
  if (in_team) {
    const TableLoader<Team, Word> loader(tables.next_word,
                                         Team == large_team ? tables.next_large_row : tables.next_small_row);
    walk.start(tables, part, message);
    loader.store();
  }
  const std::uintptr_t carried_from = lane() < factor_lanes ? part.end : message.begin;
  Word factor = carries ? factor_of_lane(model, message.end - carried_from) : 0;
  const Arithmetic<Word> math(model);
  __syncthreads();

  Word sum = 0;
  if (in_team) sum = xor_across<warp_lanes>(walk.finish(math));
  if (carries) factor = product_across(math, lane() == 2 * factor_lanes - 1 ? initial : factor);
  result_cleared.wait();

  // The warps meet in the row table, which is no longer needed.
  Word* of_warp = reinterpret_cast<Word*>(shared_tables + table_bytes / vector_bytes);
  if (in_team && lane() == 0) of_warp[team_warp] = sum;
  __syncthreads();
  if (!carries) return;
  sum = xor_across<warp_lanes>(lane() < team_warps ? of_warp[lane()] : 0);
  sum = math.multiply(sum, factor) ^ __shfl_sync(all_lanes, factor, factor_lanes);
  if (lane() != 0) return;
  if (gridDim.x == 1) {
    *job.result = model.layout.checksum(sum);
  } else {
    xor_into(job.result, blockIdx.x == 0 ? model.layout.checksum(sum) : model.layout.output(sum));
  }
}

template <int Team, class Word>
void launch_teams(const DeviceModel<Word>& model, const MessageJob& job, std::uint64_t reach, int most_blocks,
                  cudaStream_t stream) {
  const std::uint64_t block_bytes = round_up(ceil_div(reach, most_blocks), Team * vector_bytes);
  launch_grid(checksum_message<Team, Word>, static_cast<int>(ceil_div(reach, block_bytes)),
              block_threads<Team>, stream, model, job, block_bytes);
}

}  // namespace

template <class Word>
void launch(const DeviceModel<Word>& model, const MessageJob& job, cudaStream_t stream) {
  constexpr std::uint64_t most_for_one_block = 8 << 10;  // it is done before several could have met
  constexpr std::uint64_t most_for_small_team = 32 << 10;
  const std::uint64_t reach =
      std::max<std::uint64_t>(1, range_of(job.bytes).begin % line_bytes + job.bytes.size());
  const int blocks = reach <= most_for_one_block ? 1 : device_limits().multiprocessors;
  if (reach <= blocks * most_for_small_team)
    return launch_teams<small_team>(model, job, reach, blocks, stream);
  launch_teams<large_team>(model, job, reach, blocks, stream);
}

template void launch(const DeviceModel<std::uint32_t>&, const MessageJob&, cudaStream_t);
template void launch(const DeviceModel<std::uint64_t>&, const MessageJob&, cudaStream_t);

}  // namespace laurentia::crc::detail
