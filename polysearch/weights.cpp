#include "polysearch/weights.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

#include "common/error.hpp"
#include "common/host.hpp"
#include "polysearch/cost.hpp"
#include "polysearch/dispatch.hpp"
#include "polysearch/dual.hpp"
#include "polysearch/engine.hpp"
#include "polysearch/meeting.hpp"
#include "polysearch/polynomial.hpp"

namespace laurentia::polysearch {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr double most_table_entries = 1 << 25;

// Errors of one weight that start at bit 0, each counted as often as it fits. The pivot is the lowest bit
// of an error's upper part, and the table counts the sums of lower parts wholly below it.
class PivotCounter {
 public:
  PivotCounter(std::span<const std::uint64_t> syndromes, int lower_bits, int upper_bits, double entries)
      : syndromes_(syndromes), lower_bits_(lower_bits), upper_bits_(upper_bits) {
    const std::size_t slots = std::bit_ceil(static_cast<std::size_t>(2 * entries) + 1024);
    table_.clear(slots);
    counts_.resize(slots + 1);
  }

  // Of the pivots that leave `remainder` modulo `stride`.
  __uint128_t count(std::size_t remainder, std::size_t stride) {
    __uint128_t total = 0;
    for (std::size_t pivot = 1; pivot < syndromes_.size(); ++pivot) {
      if (pivot % stride == remainder)
        total += look_up(syndromes_[0] ^ syndromes_[pivot], pivot, upper_bits_ - 1);
      add(syndromes_[pivot], pivot, lower_bits_ - 1);
    }
    return total;
  }

 private:
  // Zero has no slot of its own.
  std::uint64_t& count_of(std::uint64_t sum) {
    return sum == 0 ? counts_.back() : counts_[table_.slot_of(sum)];
  }

  void add(std::uint64_t sum, std::size_t below, int missing) {
    if (missing == 0) {
      table_.insert(sum);
      ++count_of(sum);
    }
    for (std::size_t bit = 1; missing > 0 && bit < below; ++bit) add(sum ^ syndromes_[bit], bit, missing - 1);
  }

  __uint128_t look_up(std::uint64_t sum, std::size_t last, int missing) {
    if (missing == 0) return __uint128_t{count_of(sum)} * (syndromes_.size() - last);
    __uint128_t total = 0;
    for (std::size_t bit = last + 1; bit < syndromes_.size(); ++bit) {
      if (missing == 1) bit += detail::find_sum(table_, sum, syndromes_.subspan(bit));
      if (bit < syndromes_.size()) total += look_up(sum ^ syndromes_[bit], bit, missing - 1);
    }
    return total;
  }

  std::span<const std::uint64_t> syndromes_;
  int lower_bits_;
  int upper_bits_;
  detail::SumSet<std::uint64_t> table_;
  std::vector<std::uint64_t> counts_;
};

// How one weight is counted. Each thread builds a table of its own.
struct Split {
  Split(int width, std::uint64_t length, int weight) : lower_bits(tabled_bits(weight)) {
    const auto bits = static_cast<double>(length - 1);
    while (lower_bits > 1 && choose(bits, lower_bits) >= most_table_entries - 1024) --lower_bits;
    upper_bits = weight - 1 - lower_bits;
    entries = std::min(choose(bits, lower_bits), std::exp2(width));
    const double look_ups = choose(bits, upper_bits);
    threads = static_cast<int>(
        std::clamp<double>(std::min(most_table_entries / 2 / (entries + 1024), look_ups / 1e6), 1,
                           upper_bits == lower_bits ? 1 : thread_count()));
    cost =
        (entries > 1e6 ? 40 : 10) * choose(bits, lower_bits) + (entries > 1e6 ? 8 : 1.5) * look_ups / threads;
  }

  int lower_bits;
  int upper_bits;
  double entries;
  int threads;
  double cost;
};

bool needs_counting(Koopman polynomial, std::uint64_t length, int weight) {
  return weight > 2 && std::cmp_less_equal(weight, length) && (weight % 2 == 0 || !has_parity(polynomial));
}

// Two bits a multiple of the period apart.
Count count_pairs(Koopman polynomial, std::uint64_t length) {
  const std::uint64_t period = period_of(polynomial);
  const __uint128_t multiples = (length - 1) / period;
  return Count(multiples * length - multiples * (multiples + 1) / 2 * period);
}

std::vector<Count> by_meeting(Koopman polynomial, std::uint64_t length, int max_weight) {
  std::vector<Count> counts(max_weight);
  if (max_weight >= 2) counts[1] = count_pairs(polynomial, length);
  for (int weight = 3; weight <= max_weight; ++weight) {
    if (!needs_counting(polynomial, length, weight)) continue;
    const std::vector<std::uint64_t> syndromes = detail::syndromes_of(polynomial, length);
    const Split split(width_of(polynomial), length, weight);
    std::vector<__uint128_t> totals(split.threads);
    FirstError error;
#pragma omp parallel for num_threads(split.threads)
    for (int thread = 0; thread < split.threads; ++thread) {
      error.guard([&] {
        totals[thread] = PivotCounter(syndromes, split.lower_bits, split.upper_bits, split.entries)
                             .count(thread, split.threads);
      });
    }
    error.rethrow();
    counts[weight - 1] = Count(std::accumulate(totals.begin(), totals.end(), __uint128_t{0}));
  }
  return counts;
}

constexpr int longest_codeword = 128;

POLYSEARCH_HOT void tally_codewords(Koopman polynomial, std::uint64_t first, std::uint64_t last,
                                    std::uint64_t shifts, std::uint64_t* by_weight) {
  const __uint128_t twice = codeword_number<__uint128_t>(polynomial, 0) << 1;
  auto codeword = codeword_number<__uint128_t>(polynomial, first);
  for (std::uint64_t number = first; number < last; codeword ^= twice << lowest_bit(++number)) {
    by_weight[ones(codeword)] += shifts;
  }
}

std::vector<Count> by_codewords(Koopman polynomial, std::uint64_t length, int max_weight) {
  constexpr std::uint64_t piece = 1 << 18;
  const int width = width_of(polynomial);
  std::uint64_t by_weight[longest_codeword + 1]{};
  for (std::uint64_t span = width + 1; span <= length; ++span) {
    const std::uint64_t end = codewords_within(span, width);
#pragma omp parallel for reduction(+ : by_weight) if (end > 2 * piece)
    for (std::uint64_t first = codewords_within(span - 1, width); first < end; first += piece) {
      tally_codewords(polynomial, first, std::min(first + piece, end), length - span + 1, by_weight);
    }
  }
  std::vector<Count> counts(max_weight);
  for (int weight = 1; weight <= std::min(max_weight, longest_codeword); ++weight)
    counts[weight - 1] = Count(by_weight[weight]);
  return counts;
}

// MacWilliams's identity. Krawtchouk's polynomials times k! follow a recurrence that needs no division.
std::vector<Count> from_spectrum(const detail::Spectrum& spectrum, int width, std::uint64_t length,
                                 int max_weight) {
  const auto heaviest = static_cast<int>(std::min<std::uint64_t>(max_weight, length));
  const std::size_t words = (heaviest * width_of(length) + width) / 64 + 1;
  std::vector<Count> counts(max_weight, Count(0, words));
  for (const auto& [value, words_with_it] : spectrum) {
    Count before(0, words);
    Count current(words_with_it, words);
    for (int k = 0; k < heaviest; ++k) {
      Count next(0, words);
      next.add_product(current, value);
      next.add_product(before, -k * static_cast<std::int64_t>(length - k + 1));
      counts[k].add_product(next, 1);
      before = std::exchange(current, std::move(next));
    }
  }
  for (int weight = 1; weight <= heaviest; ++weight) {
    counts[weight - 1].divide(std::uint64_t{1} << width);
    for (int factor = 2; factor <= weight; ++factor) counts[weight - 1].divide(factor);
  }
  return counts;
}

void require_in_reach(double seconds, const char* where) {
  if (seconds != never) return;
  throw ResourceError(std::string("these counts are out of reach") + where +
                      ": ask for fewer weights or a shorter length");
}

// log(exp(a) + exp(b))
double add_logarithms(double a, double b) {
  return std::min(a, b) == -never ? std::max(a, b) : std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

}  // namespace

Weights::Weights(Koopman polynomial, std::uint64_t data_bits, int max_weight)
    : polynomial_(polynomial), max_weight_(max_weight), length_(data_bits + width_of(polynomial)) {
  validate({width_of(polynomial), data_bits, 1});
  if (max_weight < 1 || max_weight > most_counted_weight) {
    throw std::invalid_argument("the greatest weight must be from 1 to " +
                                std::to_string(most_counted_weight));
  }
}

double Weights::cpu_seconds(Method method) const {
  // Beyond this, a count by meeting could overflow its 128 bits; it would also take years.
  constexpr double most_cost = 1e18;
  const int width = width_of(polynomial_);
  double cost = 0;
  if (method == Method::codewords) {
    cost = 4 * enumeration_cost(width, length_);
  } else if (method == Method::dual) {
    const std::uint64_t syndromes = std::min(length_, period_of(polynomial_));
    if (width > detail::most_dual_width || length_ >= 1 << 30 || syndromes > detail::most_syndromes)
      return never;
    cost = std::exp2(width) * (2 + static_cast<double>(syndromes >> 19));
  } else {
    for (int weight = 3; weight <= max_weight_ && cost < most_cost; ++weight) {
      if (!needs_counting(polynomial_, length_, weight)) continue;
      if (length_ > detail::most_syndromes) return never;
      cost += Split(width, length_, weight).cost * thread_count();
    }
  }
  return cost < most_cost ? cost / cpu_speed() : never;
}

double Weights::gpu_seconds() const {
  constexpr double dual_words_per_second = 1e11;
  const int width = width_of(polynomial_);
  if (width > detail::most_dual_width || length_ > detail::most_syndromes) return never;
  return std::exp2(width) * (1 + std::ldexp(static_cast<double>(length_), -detail::gpu_transform_bits - 1)) /
         dual_words_per_second;
}

Weights::Method Weights::quickest_on_cpu() const {
  return std::ranges::min({Method::meeting, Method::codewords, Method::dual}, {},
                          [&](Method method) { return cpu_seconds(method); });
}

std::vector<Count> Weights::on_cpu(Method method) const {
  require_in_reach(cpu_seconds(method), "");
  if (method == Method::meeting) return by_meeting(polynomial_, length_, max_weight_);
  if (method == Method::codewords) return by_codewords(polynomial_, length_, max_weight_);
  return from_spectrum(detail::spectrum_on_cpu(polynomial_, length_), width_of(polynomial_), length_,
                       max_weight_);
}

std::vector<Count> Weights::on_gpu(cudaStream_t stream) const {
  require_in_reach(gpu_seconds(), " of the GPU");
  return from_spectrum(detail::spectrum_on_gpu(polynomial_, length_, stream), width_of(polynomial_), length_,
                       max_weight_);
}

void validate_bit_error_rate(double bit_error_rate) {
  if (std::isnan(bit_error_rate) || bit_error_rate <= 0 || bit_error_rate >= 1)
    throw std::invalid_argument("a bit error rate lies between 0 and 1");
}

Risk risk_of(std::span<const Count> counts, std::uint64_t length, double bit_error_rate) {
  validate_bit_error_rate(bit_error_rate);
  const auto bits = static_cast<double>(length);
  const double odds = std::log(bit_error_rate) - std::log1p(-bit_error_rate);
  const auto heaviest = static_cast<double>(counts.size());
  double pattern = bits * std::log1p(-bit_error_rate);  // of one given pattern of the current weight
  double patterns = 0;
  double lighter = pattern;
  Risk risk{-never, -never};
  const auto next_weight = [&](double weight) {
    pattern += odds;
    patterns += std::log((bits - weight + 1) / weight);
    return pattern + patterns;
  };
  for (std::size_t weight = 1; weight <= std::min<std::uint64_t>(counts.size(), length); ++weight) {
    lighter = add_logarithms(lighter, next_weight(static_cast<double>(weight)));
    risk.undetected = add_logarithms(risk.undetected, pattern + counts[weight - 1].logarithm());
  }
  // The tail is summed where it is small, and so would be lost in 1 minus the rest.
  if (heaviest < bits * bit_error_rate) return {risk.undetected, std::log1p(-std::exp(lighter))};
  constexpr std::uint64_t enough_terms = 1000;
  for (std::uint64_t weight = counts.size() + 1; weight <= std::min(counts.size() + enough_terms, length);
       ++weight) {
    risk.heavier = add_logarithms(risk.heavier, next_weight(static_cast<double>(weight)));
  }
  return risk;
}

}  // namespace laurentia::polysearch
