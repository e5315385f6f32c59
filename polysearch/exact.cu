// The exact tests.
//
// Meeting in the middle takes a block per candidate. The top level of levels.hpp goes in a hash table behind
// a Bloom filter, and bit 0 plus every sum of the remaining bits is looked up there. Bit 0 is on one side
// only, so a hit is a real error even where the two sides overlap: it is just a lighter one.
#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "polysearch/bloom.hpp"
#include "polysearch/collisions.hpp"
#include "polysearch/cost.hpp"
#include "polysearch/kernels.hpp"
#include "polysearch/levels.hpp"
#include "polysearch/windows.cuh"

namespace laurentia::polysearch::detail {
namespace {

constexpr int most_threads = 512;
constexpr int bits_at_once = 4;

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
constexpr int least_blocks = 2;  // its multiprocessor holds only 1024 threads
#else
constexpr int least_blocks = 3;
#endif

struct Layout {
  unsigned from, length;
  int levels;
  bool with_last_bit;          // an even weight: a look-up adds one more bit to a sum of the top level
  const std::uint32_t* sizes;  // a LevelSizes table
  unsigned bloom_words, slots, words;
  unsigned parts;  // the blocks that share a candidate's look-ups

  __device__ unsigned before(int level, unsigned bit) const {
    return LevelSizes{sizes, length}.before(level, bit);
  }
};

template <class Word>
class Table {
 public:
  __device__ Table(std::uint32_t* bloom, Word* slots, const Layout& layout)
      : bloom_(bloom),
        slots_(slots),
        bloom_shift_(32 - lowest_bit(layout.bloom_words)),
        mask_(layout.slots - 1) {
    for (unsigned i = threadIdx.x; i < layout.bloom_words; i += blockDim.x) bloom[i] = 0;
    for (unsigned i = threadIdx.x; i < layout.slots; i += blockDim.x) slots[i] = 0;
  }

  // Zero marks an empty slot. It is also the empty sum, so it is rightly always found.
  __device__ void insert(Word value) {
    const std::uint32_t hash = hash_of(value);
    atomicOr(&bloom_[hash >> bloom_shift_], bloom_bits(hash));
    for (unsigned slot = hash >> __clz(mask_);; slot = (slot + 1) & mask_) {
      const Word old = atomicCAS(reinterpret_cast<AtomicWord<Word>*>(slots_ + slot), 0, value);
      if (old == 0 || old == value) return;
    }
  }

  __device__ std::uint32_t may_hold(Word value) const {
    const std::uint32_t hash = hash_of(value);
    return has_bloom_bits(bloom_[hash >> bloom_shift_], hash);
  }

  __device__ bool holds(Word value) const {
    for (unsigned slot = hash_of(value) >> __clz(mask_);; slot = (slot + 1) & mask_) {
      const Word entry = slots_[slot];
      if (entry == value) return true;
      if (entry == 0) return false;
    }
  }

 private:
  std::uint32_t* bloom_;
  Word* slots_;
  int bloom_shift_;
  unsigned mask_;
};

// Level 1, padded with zeros to a whole number of warps. Bit 0's syndrome goes to `origin`.
template <class Word>
__device__ void write_syndromes(Koopman candidate, unsigned length, Word* level, Word* origin) {
  Windows<Word> windows(candidate);
  for (unsigned bit = threadIdx.x; bit - threadIdx.x < length; bit += warp_size) {
    const Word window = windows.next();
    if (bit == 0) *origin = window;
    level[bit] = bit == 0 || bit >= length ? 0 : window;
  }
}

// Returns the top level.
template <class Word>
__device__ const Word* write_levels(const Layout& layout, Word* syndromes) {
  const Word* lower = syndromes;
  Word* upper = syndromes + round_up(layout.length, warp_size);
  for (int level = 2; level <= layout.levels; ++level) {
    if (threadIdx.x == 0) upper[0] = 0;
    for (unsigned bit = 1 + threadIdx.x / warp_size; bit < layout.length; bit += blockDim.x / warp_size) {
      Word* to = upper + layout.before(level, bit);
      const Word syndrome = syndromes[bit];
      const unsigned count = layout.before(level - 1, bit);
      for (unsigned i = threadIdx.x % warp_size; i < count; i += warp_size) to[i] = lower[i] ^ syndrome;
    }
    __syncthreads();
    lower = upper;
    upper += layout.before(level, layout.length);
  }
  return lower;
}

// A lane takes a sum, and the warp adds each later bit to its 32 sums.
template <class Word>
__device__ bool meets_with_last_bit(const Layout& layout, const Table<Word>& table, const Word* syndromes,
                                    const Word* sums, Word origin, unsigned part,
                                    const volatile Koopman* entry) {
  struct alignas(16) Group {
    Word bits[bits_at_once];
  };
  constexpr unsigned between_checks = 512;
  const unsigned count = layout.before(layout.levels, layout.length - 1);
  unsigned first_bit = layout.from;
  unsigned unchecked = 0;
  for (unsigned tile = (threadIdx.x / warp_size * layout.parts + part) * warp_size; tile < count;
       tile += layout.parts * blockDim.x) {
    if (layout.levels == 1) first_bit = max(first_bit, tile);
    while (layout.before(layout.levels, first_bit) <= tile) ++first_bit;
    const Word sum = origin ^ sums[min(tile + threadIdx.x % warp_size, count - 1)];
    bool found = false;
    for (unsigned bit = first_bit - first_bit % bits_at_once; bit < layout.length; bit += bits_at_once) {
      const Group group = *reinterpret_cast<const Group*>(syndromes + bit);
      std::uint32_t maybe[bits_at_once];
#pragma unroll
      for (int i = 0; i < bits_at_once; ++i) maybe[i] = table.may_hold(sum ^ group.bits[i]);
      if ((maybe[0] | maybe[1] | maybe[2] | maybe[3]) == 0) continue;
#pragma unroll
      for (int i = 0; i < bits_at_once; ++i) found |= maybe[i] && table.holds(sum ^ group.bits[i]);
    }
    if (__any_sync(whole_warp, found)) return true;
    if (unchecked += layout.length - first_bit; unchecked >= between_checks) {
      if (__any_sync(whole_warp, *entry == 0)) break;  // another warp found an error
      unchecked = 0;
    }
  }
  return false;
}

template <class Word>
__device__ bool meets(const Layout& layout, const Table<Word>& table, const Word* sums, Word origin) {
  const unsigned count = layout.before(layout.levels, layout.length);
  for (unsigned i = layout.before(layout.levels, layout.from) + threadIdx.x; i < count; i += blockDim.x) {
    if (table.may_hold(origin ^ sums[i]) && table.holds(origin ^ sums[i])) return true;
  }
  return false;
}

struct Job {
  Koopman candidate;  // 0 when none is left
  unsigned index, part;
};

__device__ Job take_job(const Koopman* candidates, unsigned count, Choice choice, unsigned parts,
                        unsigned* taken) {
  for (unsigned job; (job = atomicAdd(taken, 1)) / parts < count;) {
    const Koopman candidate = *static_cast<const volatile Koopman*>(candidates + job / parts);
    if (choice.takes(candidate)) return {candidate, job / parts, job % parts};
  }
  return {};
}

// Without `scratch`, a block's tables follow its Bloom filter in shared memory.
template <class Word>
__global__ void __launch_bounds__(most_threads, least_blocks)
    meeting_kernel(Koopman* candidates, unsigned count, Choice choice, Layout layout, Word* scratch,
                   unsigned* taken) {
  extern __shared__ __align__(16) std::uint32_t bloom[];
  __shared__ Job shared_job;
  __shared__ Word origin;
  Word* slots = scratch ? scratch + std::size_t{blockIdx.x} * layout.words
                        : reinterpret_cast<Word*>(bloom + layout.bloom_words);
  Word* syndromes = slots + layout.slots;
  while (true) {
    if (threadIdx.x == 0) shared_job = take_job(candidates, count, choice, layout.parts, taken);
    __syncthreads();
    const Job job = shared_job;
    if (job.candidate == 0) return;
    if (threadIdx.x < warp_size) write_syndromes(job.candidate, layout.length, syndromes, &origin);
    Table<Word> table(bloom, slots, layout);
    __syncthreads();

    const Word* sums = write_levels(layout, syndromes);
    const unsigned entries = layout.before(layout.levels, layout.length);
    for (unsigned i = threadIdx.x; i < entries; i += blockDim.x) table.insert(sums[i]);
    __syncthreads();

    Koopman* entry = candidates + job.index;
    if (layout.with_last_bit ? meets_with_last_bit(layout, table, syndromes, sums, origin, job.part, entry)
                             : meets(layout, table, sums, origin)) {
      *static_cast<volatile Koopman*>(entry) = 0;
    }
  }
}

// A thread takes a slice of a candidate's codewords.
template <class Word>
__global__ void enumeration_kernel(Koopman* candidates, std::uint64_t count, Choice choice, int weight,
                                   std::uint64_t first, std::uint64_t last, int slice_bits,
                                   std::uint64_t slices) {
  const std::uint64_t threads = std::uint64_t{gridDim.x} * blockDim.x;
  for (std::uint64_t job = blockIdx.x * blockDim.x + threadIdx.x; job < count * slices; job += threads) {
    volatile Koopman* entry = candidates + job % count;
    const Koopman candidate = *entry;
    if (!choice.takes(candidate)) continue;
    const std::uint64_t start = first + (job / count << slice_bits);
    const std::uint64_t stop = min(start + (std::uint64_t{1} << slice_bits), last);
    if (first_light_codeword<Word>(candidate, weight, start, stop) != stop) *entry = 0;
  }
}

}  // namespace

void run_enumeration(const Launch& launch, int width, const Rung& rung, Choice choice) {
  constexpr int threads = 256;
  const std::uint64_t first = codewords_within(rung.from, width);
  const std::uint64_t last = codewords_within(rung.length, width);
  const int slice_bits = std::max<int>(9, std::bit_width(last) - 24);
  const std::uint64_t slices = ceil_div(last - first, std::uint64_t{1} << slice_bits);
  const std::uint64_t blocks = std::min<std::uint64_t>(ceil_div(launch.candidates.size() * slices, threads),
                                                       64 * launch.limits.multiprocessors);
  const auto kernel = rung.length <= 64 ? enumeration_kernel<std::uint64_t> : enumeration_kernel<__uint128_t>;
  kernel<<<blocks, threads, 0, launch.stream>>>(launch.candidates.data(), launch.candidates.size(), choice,
                                                rung.weight, first, last, slice_bits, slices);
  check_launch("go through codewords");
}

template <class Word>
bool Meeting::run_with(const Launch& launch, const Rung& rung, Choice choice) {
  constexpr std::size_t own_shared_bytes = 64;
  static_assert(sizeof(Job) + 2 * sizeof(uint4) <= own_shared_bytes);
  constexpr std::size_t small_tables = 72 << 10;
  const int levels = tabled_bits(rung.weight);
  const auto bits = static_cast<double>(rung.length - 1);
  const double entries = subsets_up_to(bits, levels);
  const double slots = std::exp2(std::ceil(std::log2(std::max(1.6 * entries, 64.0))));
  double words = slots + 2 * warp_size;
  for (int level = 1; level <= levels; ++level) words += subsets_up_to(bits, level);
  if (words * sizeof(Word) > static_cast<double>(most_bytes_) || words > 1 << 30) return false;

  const std::size_t shared_room = launch.limits.shared_bytes - own_shared_bytes;
  const std::size_t most_bloom_bytes = std::bit_floor(std::min<std::size_t>(shared_room, 64 << 10));
  Layout layout{.from = static_cast<unsigned>(rung.from),
                .length = static_cast<unsigned>(rung.length),
                .levels = levels,
                .with_last_bit = rung.weight % 2 == 0,
                .bloom_words = static_cast<unsigned>(std::min<double>(slots / 2, most_bloom_bytes / 4)),
                .slots = static_cast<unsigned>(slots),
                .words = static_cast<unsigned>(words) / warp_size * warp_size};
  const std::size_t table_bytes = layout.words * sizeof(Word);
  const std::size_t bloom_bytes = layout.bloom_words * sizeof(std::uint32_t);
  const bool in_shared = bloom_bytes + table_bytes <= std::min(shared_room, small_tables);
  const std::size_t shared_bytes = bloom_bytes + (in_shared ? table_bytes : 0);
  const int threads = std::clamp<std::size_t>(std::bit_ceil(shared_bytes / 128), warp_size, most_threads);

  allow_shared_bytes(meeting_kernel<Word>, shared_room);
  std::size_t blocks = resident_blocks(meeting_kernel<Word>, threads, shared_bytes, launch.limits);
  if (!in_shared) blocks = std::min(blocks, most_bytes_ / table_bytes);
  // With few candidates, blocks share one. Each builds its own table, so it must have enough to look up.
  const double most_parts = layout.with_last_bit ? std::min(bits / (levels + 1) / 32, entries / threads) : 1;
  layout.parts = std::max(1.0, std::min<double>(most_parts, 4 * blocks / choice.count));
  if (launch.candidates.size() * layout.parts >= std::size_t{1} << 31) layout.parts = 1;
  blocks = std::min(blocks, choice.count * layout.parts);

  std::vector<std::uint32_t> numbers = LevelSizes::tabulate(levels, layout.length);
  numbers.insert(numbers.begin(), 0);  // the count of jobs taken
  reserve(numbers_, std::bit_ceil(numbers.size()));
  numbers_.upload(numbers, launch.stream);
  layout.sizes = numbers_.data() + 1;
  if (!in_shared) reserve(tables_, std::min(std::bit_ceil(blocks * table_bytes), most_bytes_));
  meeting_kernel<<<blocks, threads, shared_bytes, launch.stream>>>(
      launch.candidates.data(), launch.candidates.size(), choice, layout,
      in_shared ? nullptr : reinterpret_cast<Word*>(tables_.data()), numbers_.data());
  check_launch("run an exact test");
  synchronize(launch.stream);  // `numbers` must outlive its copy
  return true;
}

bool Meeting::run(const Launch& launch, int width, const Rung& rung, Choice choice) {
  return width <= 32 ? run_with<std::uint32_t>(launch, rung, choice)
                     : run_with<std::uint64_t>(launch, rung, choice);
}

}  // namespace laurentia::polysearch::detail
