#include "polysearch/distance.hpp"

#include <algorithm>

#include "polysearch/dispatch.hpp"
#include "polysearch/meeting.hpp"
#include "polysearch/polynomial.hpp"
#include "polysearch/reach.hpp"

namespace laurentia::polysearch {

POLYSEARCH_HOT std::size_t detail::find_sum(const SumBitmap& set, std::uint32_t base,
                                            std::span<const std::uint32_t> sums) {
  return set.find(base, sums);
}

POLYSEARCH_HOT std::size_t detail::find_sum(const SumSet<std::uint32_t>& set, std::uint32_t base,
                                            std::span<const std::uint32_t> sums) {
  return set.find(base, sums);
}

POLYSEARCH_HOT std::size_t detail::find_sum(const SumSet<std::uint64_t>& set, std::uint64_t base,
                                            std::span<const std::uint64_t> sums) {
  return set.find(base, sums);
}

namespace {

using detail::Deadline;

POLYSEARCH_HOT std::uint64_t first_light(Koopman polynomial, int weight, std::uint64_t first,
                                         std::uint64_t last) {
  return width_of(polynomial) + width_of(last) <= 64
             ? first_light_codeword<std::uint64_t>(polynomial, weight, first, last)
             : first_light_codeword<__uint128_t>(polynomial, weight, first, last);
}

std::uint64_t first_light(Koopman polynomial, int weight, std::uint64_t first, std::uint64_t last,
                          int threads) {
  constexpr std::uint64_t piece = 1 << 16;
  if (threads == 1 || last - first <= piece) return first_light(polynomial, weight, first, last);
  std::uint64_t least = last;
#pragma omp parallel for num_threads(threads) reduction(min : least)
  for (std::uint64_t start = first; start < last; start += piece) {
    const std::uint64_t stop = std::min(start + piece, last);
    const std::uint64_t found = first_light(polynomial, weight, start, stop);
    if (found != stop) least = std::min(least, found);
  }
  return least;
}

// Goes through the codewords for as long as that is cheaper than meeting in the middle.
Finding enumerate(Koopman polynomial, int weight, std::uint64_t clean, std::uint64_t length, int threads,
                  Deadline& deadline) {
  constexpr std::uint64_t between_checks = 1 << 24;
  constexpr std::uint64_t always_cheaper = 9;
  constexpr int always_met = 6;
  const int width = width_of(polynomial);
  for (; clean < length && weight > always_met; ++clean) {
    if (clean - width >= always_cheaper &&
        enumeration_cost(width, clean + 1) > meeting_cost(clean + 1, weight))
      break;
    const std::uint64_t end = codewords_within(clean + 1, width);
    for (std::uint64_t first = codewords_within(clean, width); first < end; first += between_checks) {
      const std::uint64_t last = std::min(first + between_checks, end);
      if (const std::uint64_t number = first_light(polynomial, weight, first, last, threads);
          number != last) {
        Finding found{clean, {}};
        const auto codeword = codeword_number<__uint128_t>(polynomial, number);
        for (std::uint64_t power = 0; power <= clean; ++power) {
          if (codeword >> power & 1) found.error.push_back(power);
        }
        return found;
      }
      if (deadline.passed_after(last - first)) return {clean, {}};
    }
  }
  return {clean, {}};
}

Finding by_period(Koopman polynomial, std::uint64_t length) {
  const std::uint64_t period = period_of(polynomial);
  return period < length ? Finding{period, {0, period}} : Finding{length, {}};
}

// Of two polynomials whose degrees add up to at most 64.
Koopman product_of(Koopman a, Koopman b) {
  Koopman product = a ^ b;
  for (; b != 0; b &= b - 1) product ^= a << lowest_bit(b) << 1;
  return product;
}

// The products of distinct factors whose period is at most `most_period`.
std::vector<Koopman> short_period_divisors(Koopman polynomial, std::uint64_t most_period) {
  std::vector<Koopman> factors = factors_of(polynomial);
  factors.erase(std::unique(factors.begin(), factors.end()), factors.end());
  std::vector<Koopman> divisors{0};
  for (const Koopman factor : factors) {
    for (std::size_t i = divisors.size(); i-- > 0;) {
      const Koopman divisor = product_of(divisors[i], factor);
      if (period_of(divisor) <= most_period) divisors.push_back(divisor);
    }
  }
  return {divisors.begin() + 1, divisors.end()};
}

}  // namespace

struct ErrorFinder::Memory {
  detail::HostMeeting<detail::SumBitmap> tiny;
  detail::HostMeeting<detail::SumSet<std::uint32_t>> narrow;
  detail::HostMeeting<detail::SumSet<std::uint64_t>> wide;

  Finding meet(Koopman polynomial, int weight, std::uint64_t clean, std::uint64_t length,
               const Effort& effort, Deadline& deadline) {
    constexpr double worth_a_launch = 1e6;
    if (effort.device_bytes == 0) return meet_on_cpu(polynomial, weight, clean, length, effort, deadline);
    const std::uint64_t quick = longest_where(
        clean, length, [&](std::uint64_t bits) { return meeting_cost(bits, weight) < worth_a_launch; });
    Finding found{clean, {}};
    if (quick > clean) found = meet_on_cpu(polynomial, weight, clean, quick, effort, deadline);
    return found.error.empty()
               ? detail::meet_on_gpu(polynomial, weight, found.clean, length, effort, deadline)
               : found;
  }

  Finding meet_on_cpu(Koopman polynomial, int weight, std::uint64_t clean, std::uint64_t length,
                      const Effort& effort, Deadline& deadline) {
    constexpr int bits_cleared_per_look_up = 512;
    const int width = width_of(polynomial);
    if (width <= detail::SumBitmap::most_width &&
        (1 << width) < bits_cleared_per_look_up * meeting_cost(length, weight)) {
      return tiny.run(polynomial, weight, clean, length, effort, deadline);
    }
    return width <= 32 ? narrow.run(polynomial, weight, clean, length, effort, deadline)
                       : wide.run(polynomial, weight, clean, length, effort, deadline);
  }

  // A divisor such as x^4 + x^3 + x^2 + x + 1, with no 3-bit error within its period, has none at any
  // length, and nor has any multiple of it.
  bool rules_out_three_bits(Koopman polynomial, std::uint64_t most_period, const Effort& effort,
                            Deadline& deadline) {
    return std::ranges::any_of(short_period_divisors(polynomial, most_period), [&](Koopman divisor) {
      const std::uint64_t period = period_of(divisor);
      return meet(divisor, 3, 1, period, effort, deadline).clean == period;
    });
  }

  // A 3-bit error is all but sure to appear by a few times 2^(width/2) bits, unless a divisor forbids it.
  Finding three_bits(Koopman polynomial, std::uint64_t clean, std::uint64_t length, const Effort& effort,
                     Deadline& deadline) {
    for (std::uint64_t reach = std::uint64_t{4} << std::min(width_of(polynomial) / 2, 18);; reach *= 8) {
      if (reach > clean) {
        Finding found = meet(polynomial, 3, clean, std::min(reach, length), effort, deadline);
        if (found.clean < reach || found.clean == length) return found;
        clean = reach;
      }
      if (rules_out_three_bits(polynomial, reach, effort, deadline)) return by_period(polynomial, length);
      if (reach > std::uint64_t{1} << 40) return {clean, {}};
    }
  }
};

ErrorFinder::ErrorFinder() : memory_(std::make_unique_for_overwrite<Memory>()) {}
ErrorFinder::~ErrorFinder() = default;

Finding ErrorFinder::shortest(Koopman polynomial, int weight, std::uint64_t length, const Effort& effort,
                              std::uint64_t known_clean) {
  if (has_parity(polynomial)) weight &= ~1;
  const std::uint64_t clean = std::max<std::uint64_t>(known_clean, width_of(polynomial));
  if (weight < 2 || clean >= length) return {length, {}};
  if (weight == 2) return by_period(polynomial, length);
  Deadline deadline(effort.seconds);
  Finding found = enumerate(polynomial, weight, clean, length, effort.threads, deadline);
  if (!found.error.empty() || found.clean == length || deadline.passed_after(0)) return found;
  return weight == 3 ? memory_->three_bits(polynomial, found.clean, length, effort, deadline)
                     : memory_->meet(polynomial, weight, found.clean, length, effort, deadline);
}

}  // namespace laurentia::polysearch
