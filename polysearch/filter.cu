// The filters: one warp per candidate, with its tables in shared memory.
//
// Atomic exchanges order the lanes, so a warp needs no barrier between steps, and it stops at the first
// collision. No set of bits is formed twice in a round, so a collision is always between different sets.
#include <algorithm>

#include "polysearch/collisions.hpp"
#include "polysearch/kernels.hpp"
#include "polysearch/windows.cuh"

namespace laurentia::polysearch::detail {
namespace {

constexpr int in_flight = Filter::step / warp_size;

struct Shape {
  TableBits bits;
  int rounds, positions, left, right, probes;
  const std::uint32_t* tuples;
  const std::uint32_t* places;
};

template <class Word>
class WarpFilter {
 public:
  __device__ WarpFilter(const Shape& shape, Word* memory)
      : shape_(shape),
        memory_(memory),
        syndromes_(memory + shape.bits.words()),
        tables_(memory, shape.bits) {}

  // Each round goes on along the output: the same errors, shifted, under other keys.
  template <bool with_tuples>
  __device__ bool rejects(Koopman candidate) {
    if (with_tuples && shape_.probes > 0 && has_parity(candidate)) return false;
    Windows<Word> windows(candidate);
    for (int round = 0; round < shape_.rounds; ++round) {
      __syncwarp();
      if (tables_.start_round()) {
        for (int i = threadIdx.x; i < shape_.bits.words(); i += warp_size) memory_[i] = 0;
        __syncwarp();
      }
      if (with_tuples ? tuples_collide(windows, round) : pairs_collide(windows)) return true;
    }
    return false;
  }

 private:
  static __device__ bool any_zero(const Word (&values)[in_flight]) {
    bool found = false;
#pragma unroll
    for (const Word value : values) found |= value == 0;
    return __any_sync(whole_warp, found);
  }

  // The tables leave room for few warps, so each hides its own waits: it makes the next windows while its
  // exchanges are under way.
  __device__ bool pairs_collide(Windows<Word>& windows) const {
    Word fresh[in_flight];
#pragma unroll
    for (Word& window : fresh) window = windows.next();
#pragma unroll 1
    for (int position = 0; position < shape_.positions; position += Filter::step) {
      Word sums[in_flight];
#pragma unroll
      for (int i = 0; i < in_flight; ++i) sums[i] = tables_.replace(tables_.scatter(fresh[i]));
#pragma unroll
      for (int i = 0; i < in_flight; ++i) {
        fresh[i] = windows.next();
        sums[i] = tables_.remember(sums[i]);
      }
      if (any_zero(sums)) return true;
    }
    return false;
  }

  __device__ bool tuples_collide(Windows<Word>& windows, int round) const {
    const std::uint32_t* places = shape_.places + round * shape_.positions;
    if (threadIdx.x == 0) syndromes_[0] = 0;
    for (int base = 0; base < shape_.positions; base += warp_size) {
      const Word window = windows.next();
      if (base + threadIdx.x < shape_.positions) syndromes_[__ldg(places + base + threadIdx.x)] = window;
    }
    __syncwarp();
    for (int i = threadIdx.x; i < shape_.left; i += warp_size) {
      if (const std::uint32_t tuple = __ldg(shape_.tuples + i)) tables_.replace(tuple_sum(syndromes_, tuple));
    }
    return any_match(shape_.left, shape_.right, [&](Word sum) { return tables_.remember(sum); }) ||
           any_match(shape_.left + shape_.right, shape_.probes,
                     [&](Word sum) { return tables_.recall(sum); });
  }

  // Whether `judge` gives zero for one of these tuples, joined with the left tuple that has its key.
  template <class Judge>
  __device__ bool any_match(int first, int count, Judge judge) const {
    __syncwarp();
    const std::uint32_t* tuples = shape_.tuples + first + threadIdx.x;
    for (int done = 0; done < count; done += Filter::step) {
      Word sums[in_flight];
#pragma unroll
      for (int i = 0; i < in_flight; ++i) {
        const std::uint32_t tuple = __ldg(tuples + done + i * warp_size);
        sums[i] = tables_.match(tuple_sum(syndromes_, tuple)) | (tuple == 0 ? ~Word{0} : 0);
      }
#pragma unroll
      for (Word& sum : sums) sum = judge(sum);
      if (any_zero(sums)) return true;
    }
    return false;
  }

  Shape shape_;
  Word* memory_;
  Word* syndromes_;
  Collisions<Word> tables_;
};

template <class Word, bool with_tuples>
__global__ void __launch_bounds__(warp_size) filter_kernel(Koopman* candidates, unsigned count, Shape shape) {
  extern __shared__ __align__(8) std::byte memory[];
  WarpFilter<Word> filter(shape, reinterpret_cast<Word*>(memory));
  Koopman next = candidates[blockIdx.x];
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) {
    const Koopman candidate = next;
    if (i + gridDim.x < count) next = candidates[i + gridDim.x];
    if (filter.template rejects<with_tuples>(candidate) && threadIdx.x == 0) candidates[i] = 0;
  }
}

template <class Word>
void run_with(const Launch& launch, const Shape& shape) {
  const bool with_tuples = shape.left > 0;
  const auto kernel = with_tuples ? filter_kernel<Word, true> : filter_kernel<Word, false>;
  const std::size_t shared_bytes =
      (shape.bits.words() + (with_tuples ? shape.positions + 1 : 0)) * sizeof(Word);
  if (shared_bytes > launch.limits.shared_bytes) return;
  allow_shared_bytes(kernel, launch.limits.shared_bytes);
  // Several waves, as candidates differ in cost.
  const std::size_t blocks =
      std::min(launch.candidates.size(), 8 * resident_blocks(kernel, warp_size, shared_bytes, launch.limits));
  kernel<<<blocks, warp_size, shared_bytes, launch.stream>>>(launch.candidates.data(),
                                                             launch.candidates.size(), shape);
  check_launch("run a filter");
}

}  // namespace

void run_filter(const Launch& launch, int width, const Filter& filter, const std::uint32_t* tuples,
                const std::uint32_t* places, int rounds) {
  const Shape shape{filter.bits,  rounds,        filter.positions, filter.left,
                    filter.right, filter.probes, tuples,           places};
  width <= 32 ? run_with<std::uint32_t>(launch, shape) : run_with<std::uint64_t>(launch, shape);
}

}  // namespace laurentia::polysearch::detail
