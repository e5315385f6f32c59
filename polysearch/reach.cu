// The length is covered in stages, each with a table of the top level of levels.hpp. A slot holds a sum's
// first place in the level, which tells whether its bits lie before the bit that is tried as an error's
// last. So all the last bits of a stage can be tried at once, and the least hit is a shortest error.
// With cost.hpp's stride, a hit only tells where to look, and a stage with no stride then does.
#include <algorithm>
#include <bit>

#include "common/buffer.hpp"
#include "polysearch/bloom.hpp"
#include "polysearch/levels.hpp"
#include "polysearch/reach.hpp"

namespace laurentia::polysearch::detail {
namespace {

constexpr int reach_threads = 256;
constexpr unsigned syndromes_per_thread = 64;
constexpr unsigned lasts_per_thread = 8;
constexpr std::uint32_t empty = ~0U;
constexpr unsigned long long no_hit = ~0ULL;
constexpr double most_entries = 1 << 30;

__device__ std::uint64_t thread_number() { return std::uint64_t{blockIdx.x} * reach_threads + threadIdx.x; }
unsigned blocks_for(std::uint64_t items) { return ceil_div(items, reach_threads); }

struct ReachTable {
  const std::uint64_t* sums;
  const std::uint64_t* syndromes;
  std::uint32_t* slots;
  std::uint32_t* bloom;
  int slot_bits, bloom_bits, stride_bits;

  // The low bits of a place name an error's first bit, whose syndrome stands in for that of bit 0.
  __device__ std::uint64_t sum_at(std::uint32_t place) const {
    const std::uint32_t first = place & ((1U << stride_bits) - 1);
    return sums[place >> stride_bits] ^ (first == 0 ? 0 : syndromes[first] ^ 1);
  }

  // Tables this large need more bits than hash_of gives.
  static __device__ std::uint64_t mix(std::uint64_t sum) { return (sum ^ sum >> 32) * 0x9e3779b97f4a7c15; }
  static __device__ std::uint32_t pattern_of(std::uint64_t hash) { return hash >> 17; }

  __device__ void insert(std::uint32_t place) const {
    const std::uint64_t sum = sum_at(place);
    const std::uint64_t hash = mix(sum);
    atomicOr(&bloom[hash >> (64 - bloom_bits)], detail::bloom_bits(pattern_of(hash)));
    for (std::uint32_t slot = hash >> (64 - slot_bits);; slot = (slot + 1) & gf2::low_mask(slot_bits)) {
      const std::uint32_t old = atomicCAS(&slots[slot], empty, place);
      if (old == empty) return;
      if (sum_at(old) != sum) continue;
      atomicMin(&slots[slot], place);
      return;
    }
  }

  __device__ bool may_hold(std::uint64_t sum) const {
    const std::uint64_t hash = mix(sum);
    return has_bloom_bits(__ldg(&bloom[hash >> (64 - bloom_bits)]), pattern_of(hash));
  }

  __device__ std::uint32_t place_of(std::uint64_t sum) const {
    for (std::uint32_t slot = mix(sum) >> (64 - slot_bits);; slot = (slot + 1) & gf2::low_mask(slot_bits)) {
      if (slots[slot] == empty) return empty;
      if (sum_at(slots[slot]) == sum) return slots[slot] >> stride_bits;
    }
  }
};

// Bit 0's syndrome is 1. Its place in the level goes to the empty sum.
__global__ void syndrome_kernel(gf2::Modulus mirrored, unsigned length, std::uint64_t* level) {
  const std::uint64_t first = thread_number() * syndromes_per_thread;
  if (first >= length) return;
  std::uint64_t syndrome = mirrored.power_of_x(first);
  for (unsigned bit = first; bit < first + syndromes_per_thread && bit < length; ++bit) {
    level[bit] = bit == 0 ? 0 : syndrome;
    syndrome = mirrored.times_x(syndrome);
  }
}

// A block takes a last bit.
__global__ void level_kernel(LevelSizes sizes, int level, const std::uint64_t* syndromes,
                             const std::uint64_t* lower, std::uint64_t* upper) {
  const unsigned bit = blockIdx.x;
  const unsigned count = bit == 0 ? 1 : sizes.before(level - 1, bit);
  std::uint64_t* to = upper + (bit == 0 ? 0 : sizes.before(level, bit));
  for (unsigned i = threadIdx.x; i < count; i += reach_threads) to[i] = lower[i] ^ syndromes[bit];
}

__global__ void insert_kernel(ReachTable table, unsigned count) {
  if (thread_number() < count) table.insert(thread_number());
}

struct Probe {
  ReachTable table;
  LevelSizes sizes;
  int tabled, untabled;
  const std::uint64_t* syndromes;
  const std::uint64_t* sums;  // of the untabled bits
};

// Tries the last bit of each stride from `from` up to `to`. A hit is the start of its stride, above its place
// among the untabled sums.
__global__ void probe_kernel(Probe probe, unsigned from, unsigned to, unsigned long long* least_hit) {
  const unsigned stride = 1U << probe.table.stride_bits;
  const unsigned count = probe.sizes.before(probe.untabled, to - 1);
  const unsigned place = thread_number() % count;
  const std::uint64_t first = from + thread_number() / count * lasts_per_thread * stride;
  if (first >= to) return;
  const auto last_of = [&](unsigned i) {
    return min(static_cast<unsigned>(first) + (i + 1) * stride, to) - 1;
  };
  const std::uint64_t sum = 1 ^ probe.sums[place];
  unsigned maybe = 0;
#pragma unroll
  for (unsigned i = 0; i < lasts_per_thread; ++i) {
    maybe |= probe.table.may_hold(sum ^ __ldg(&probe.syndromes[last_of(i)])) << i;
  }
  for (; maybe != 0; maybe &= maybe - 1) {
    const std::uint64_t start = first + lowest_bit(maybe) * stride;
    const unsigned last = last_of(lowest_bit(maybe));
    if (start < to && place < probe.sizes.before(probe.untabled, last) &&
        probe.table.place_of(sum ^ probe.syndromes[last]) < probe.sizes.before(probe.tabled, last)) {
      atomicMin(least_hit, static_cast<unsigned long long>(start) << 32 | place);
    }
  }
}

__global__ void partner_kernel(Probe probe, unsigned last, unsigned place, unsigned long long* partner) {
  *partner = probe.table.place_of(1 ^ probe.sums[place] ^ probe.syndromes[last]);
}

// The entries for which the levels leave room: each takes up to four slots and a share of the Bloom filter.
double room_for_entries(int tabled, std::uint64_t length, std::size_t bytes) {
  auto left = static_cast<double>(bytes);
  for (int level = 1; level <= tabled; ++level)
    left -= 8 * subsets_up_to(static_cast<double>(length - 1), level);
  return std::min(left / 20, most_entries);
}

class Stage {
 public:
  Stage(Koopman polynomial, int weight, unsigned length, unsigned stride, cudaStream_t stream)
      : stream_(stream),
        length_(length),
        stride_(stride),
        sizes_(LevelSizes::tabulate(tabled_bits(weight), length)),
        device_sizes_(sizes_.size()),
        hit_(1) {
    device_sizes_.upload(sizes_, stream);
    probe_ = {.sizes = {device_sizes_.data(), length},
              .tabled = tabled_bits(weight),
              .untabled = weight - 2 - tabled_bits(weight)};
    write_levels(polynomial);
    probe_.syndromes = levels_[0].data();
    probe_.sums = levels_[std::max(probe_.untabled, 1) - 1].data();
    fill_table();
  }

  // Tries the last bits from `clean` on, in launches short enough to heed the deadline.
  Finding scan(unsigned clean, Deadline& deadline) {
    constexpr std::uint64_t look_ups_per_launch = std::uint64_t{1} << 31;
    const std::uint64_t span =
        stride_ *
        std::max<std::uint64_t>(look_ups_per_launch / before(probe_.untabled, length_), lasts_per_thread);
    hit_.fill_bytes(0xff, stream_);
    while (clean < length_) {
      const unsigned to = std::min<std::uint64_t>(clean + span, length_);
      const std::uint64_t items =
          std::uint64_t{before(probe_.untabled, to - 1)} * ceil_div(to - clean, lasts_per_thread * stride_);
      probe_kernel<<<blocks_for(items), reach_threads, 0, stream_>>>(probe_, clean, to, hit_.data());
      if (const std::uint64_t hit = fetch(); hit != no_hit)
        return stride_ > 1 ? Finding{hit >> 32, {}} : finding_of(hit >> 32, static_cast<unsigned>(hit));
      clean = to;
      if (deadline.passed_after(look_ups_per_launch)) break;
    }
    return {clean, {}};
  }

 private:
  unsigned before(int level, unsigned bit) const {
    return LevelSizes{sizes_.data(), length_}.before(level, bit);
  }

  void write_levels(Koopman polynomial) {
    for (int level = 1; level <= probe_.tabled; ++level) levels_.emplace_back(before(level, length_));
    syndrome_kernel<<<blocks_for(ceil_div(length_, syndromes_per_thread)), reach_threads, 0, stream_>>>(
        modulus_of(reciprocal_of(polynomial)), length_, levels_[0].data());
    for (int level = 2; level <= probe_.tabled; ++level) {
      level_kernel<<<length_, reach_threads, 0, stream_>>>(
          probe_.sizes, level, levels_[0].data(), levels_[level - 2].data(), levels_[level - 1].data());
    }
    check_launch("list sums of syndromes");
  }

  void fill_table() {
    const unsigned entries = levels_.back().size() * stride_;
    const int slot_bits = std::max<int>(std::bit_width(entries - 1) + 1, 8);
    const int bloom_bits = slot_bits - 3;
    slots_ = DeviceBuffer<std::uint32_t>(std::size_t{1} << slot_bits);
    bloom_ = DeviceBuffer<std::uint32_t>(std::size_t{1} << bloom_bits);
    slots_.fill_bytes(0xff, stream_);
    bloom_.fill_bytes(0, stream_);
    probe_.table = {
        levels_.back().data(),    probe_.syndromes, slots_.data(), bloom_.data(), slot_bits, bloom_bits,
        std::countr_zero(stride_)};
    insert_kernel<<<blocks_for(entries), reach_threads, 0, stream_>>>(probe_.table, entries);
    check_launch("fill a table");
  }

  std::uint64_t fetch() {
    check_launch("look for an error");
    unsigned long long value = 0;
    hit_.download({&value, 1}, stream_);
    synchronize(stream_);
    return value;
  }

  void append_bits(int level, unsigned place, std::vector<std::uint64_t>& bits) const {
    for (; place != 0; --level) {
      unsigned bit = 1;
      for (unsigned step = std::bit_floor(length_); step != 0; step /= 2) {
        if (bit + step <= length_ && before(level, bit + step) <= place) bit += step;
      }
      bits.push_back(bit);
      place -= before(level, bit);
    }
  }

  Finding finding_of(unsigned last, unsigned place) {
    partner_kernel<<<1, 1, 0, stream_>>>(probe_, last, place, hit_.data());
    std::vector<std::uint64_t> bits{0, last};
    append_bits(probe_.tabled, fetch(), bits);
    append_bits(probe_.untabled, place, bits);
    return {last, powers_of(bits, last)};
  }

  cudaStream_t stream_;
  unsigned length_;
  unsigned stride_;  // a power of two
  std::vector<std::uint32_t> sizes_;
  DeviceBuffer<std::uint32_t> device_sizes_, slots_, bloom_;
  std::vector<DeviceBuffer<std::uint64_t>> levels_;
  DeviceBuffer<unsigned long long> hit_;
  Probe probe_{};
};

}  // namespace

Finding meet_on_gpu(Koopman polynomial, int weight, std::uint64_t clean, std::uint64_t length,
                    const Effort& effort, Deadline& deadline) {
  constexpr double growth = 3;
  constexpr double look_ups_per_entry = 8;
  const int tabled = tabled_bits(weight);
  const auto entries = [&](std::uint64_t bits) {
    return subsets_up_to(static_cast<double>(bits - 1), tabled);
  };
  const auto room = [&](std::uint64_t bits) { return room_for_entries(tabled, bits, effort.device_bytes); };
  Finding found{clean, {}};
  while (found.error.empty() && found.clean < length && !deadline.passed_after(0)) {
    const double wanted = std::max(growth * entries(found.clean + 1), 16384.0);
    const std::uint64_t to = longest_where(found.clean, length, [&](std::uint64_t bits) {
      return entries(bits) <= std::min(wanted, room(bits));
    });
    if (to == found.clean) break;
    const unsigned stride = std::bit_floor(
        std::min<std::uint64_t>(stride_for(to, weight, look_ups_per_entry, room(to)), found.clean));
    found = Stage(polynomial, weight, to, stride, effort.stream).scan(found.clean, deadline);
    if (stride > 1 && found.clean < to && !deadline.passed_after(0)) {
      found = Stage(polynomial, weight, std::min(found.clean + stride, to), 1, effort.stream)
                  .scan(found.clean, deadline);
    }
  }
  return found;
}

}  // namespace laurentia::polysearch::detail
