#include <algorithm>
#include <span>

#include "common/host.hpp"
#include "polysearch/dispatch.hpp"
#include "polysearch/dual.hpp"

namespace laurentia::polysearch::detail {
namespace {

// Counts in a direct-mapped cache in front of a map, as the values cluster.
class Tally {
 public:
  void add(std::int32_t value) {
    Entry& entry = entries_[static_cast<std::uint32_t>(value) / 2 % size];
    if (entry.value != value) [[unlikely]] {
      if (entry.count != 0) spectrum_[entry.value] += entry.count;
      entry = {value, 0};
    }
    ++entry.count;
  }

  void add_to(Spectrum& total) const {
    for (const auto& [value, count] : spectrum_) total[value] += count;
    for (const Entry& entry : entries_) {
      if (entry.count != 0) total[entry.value] += entry.count;
    }
  }

 private:
  static constexpr std::uint32_t size = 1 << 14;
  struct Entry {
    std::int32_t value;
    std::uint64_t count;
  };

  std::vector<Entry> entries_{size};
  Spectrum spectrum_;
};

// The lowest bits of u are handled as lanes of a vector, whose butterflies would be slow.
constexpr int lane_bits = 3;
constexpr int lanes = 1 << lane_bits;

// Within the length, the first `extra` syndromes occur once more than the others' `repeats`.
struct Histogram {
  std::span<const std::uint64_t> syndromes;
  std::int32_t repeats;
  std::size_t extra;
};

POLYSEARCH_HOT void transform_block(const Histogram& histogram, std::uint64_t high,
                                    std::span<std::int32_t> block, Tally& tally) {
  static constexpr std::int32_t signs[lanes][lanes]{
      {1, 1, 1, 1, 1, 1, 1, 1},     {1, -1, 1, -1, 1, -1, 1, -1}, {1, 1, -1, -1, 1, 1, -1, -1},
      {1, -1, -1, 1, 1, -1, -1, 1}, {1, 1, 1, 1, -1, -1, -1, -1}, {1, -1, 1, -1, -1, 1, -1, 1},
      {1, 1, -1, -1, -1, -1, 1, 1}, {1, -1, -1, 1, -1, 1, 1, -1}};
  std::ranges::fill(block, 0);
  for (std::size_t i = 0; i < histogram.syndromes.size(); ++i) {
    const std::uint64_t syndrome = histogram.syndromes[i];
    const std::int32_t times =
        (histogram.repeats + static_cast<int>(i < histogram.extra)) * (1 - 2 * (ones(syndrome & high) & 1));
    std::int32_t* row = &block[syndrome & (block.size() - lanes)];
#pragma omp simd
    for (int lane = 0; lane < lanes; ++lane) row[lane] += times * signs[syndrome % lanes][lane];
  }
  for (std::size_t half = lanes; half < block.size(); half *= 2) {
    for (std::size_t i = 0; i < block.size(); i = (i + lanes + half) & ~half) {
      std::int32_t* low = &block[i];
#pragma omp simd
      for (int lane = 0; lane < lanes; ++lane) {
        const std::int32_t other = low[half + lane];
        low[half + lane] = low[lane] - other;
        low[lane] += other;
      }
    }
  }
  for (const std::int32_t value : block) tally.add(value);
}

}  // namespace

Spectrum spectrum_on_cpu(Koopman polynomial, std::uint64_t length) {
  const int width = width_of(polynomial);
  const std::vector<std::uint64_t> syndromes =
      syndromes_of(polynomial, std::min(length, period_of(polynomial)));
  const Histogram histogram{syndromes, static_cast<std::int32_t>(length / syndromes.size()),
                            length % syndromes.size()};
  const int bits = std::min(width, std::clamp(width_of(syndromes.size()) + 2, 9, 22));
  const std::uint64_t blocks = std::uint64_t{1} << (width - bits);
  const auto threads =
      static_cast<int>(std::min<std::uint64_t>(thread_count(), ceil_div(blocks << bits, 1 << 20)));
  Spectrum total;
  FirstError error;
#pragma omp parallel for num_threads(threads)
  for (int thread = 0; thread < threads; ++thread) {
    error.guard([&] {
      std::vector<std::int32_t> block(std::size_t{1} << bits);
      Tally tally;
      for (std::uint64_t high = thread; high < blocks; high += threads)
        transform_block(histogram, high << bits, block, tally);
#pragma omp critical
      tally.add_to(total);
    });
  }
  error.rethrow();
  return total;
}

}  // namespace laurentia::polysearch::detail
