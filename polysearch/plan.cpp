#include "polysearch/plan.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <span>
#include <utility>

#include "common/portable.hpp"
#include "polysearch/cost.hpp"

namespace laurentia::polysearch {
namespace {

// A test that expects to find fewer errors than this rejects too few candidates to pay for itself.
constexpr double worthwhile_errors = 0.15;

std::vector<Rung> plan_openers(const Goal& goal) {
  std::vector<Rung> rungs;
  std::uint64_t from = 0;
  for (const std::uint64_t data_bits : {5, 9}) {
    const std::uint64_t length = std::min(goal.width + data_bits, goal.length());
    if (goal.heaviest(false) < 3 || length == from) break;
    if (length == goal.length() ||
        expected_errors(goal.width, length, goal.hd - 1, false) > worthwhile_errors) {
      rungs.push_back({goal.hd - 1, std::exchange(from, length), length, true});
    }
  }
  return rungs;
}

// The longest length up to `length` whose exact test costs at most `cost`, or the width.
std::uint64_t length_costing(int width, std::uint64_t length, int weight, double cost) {
  return longest_where(width, length,
                       [&](std::uint64_t bits) { return exact_cost(width, bits, weight) <= cost; });
}

Rung rung_for(int width, int weight, std::uint64_t from, std::uint64_t length) {
  return {weight, from, length, enumeration_cost(width, length) < meeting_cost(length, weight)};
}

// Each rung costs a few times the one before, so most candidates fall on a short one.
std::vector<Rung> plan_ladder(const Goal& goal, bool parity, std::uint64_t settled, const Filter& even) {
  constexpr double growth = 4;
  constexpr double least_cost = 512;
  constexpr int thorough_rounds = 4;
  const int weight = goal.heaviest(parity);
  // A thorough filter has left only long errors.
  if (weight == even.weight && even.rounds >= thorough_rounds)
    return {rung_for(goal.width, weight, settled, goal.length())};
  std::vector<Rung> rungs;
  for (std::uint64_t length = goal.length(); weight > 2 && length > settled;) {
    if (!rungs.empty()) rungs.back().from = length;
    const double cost = exact_cost(goal.width, length, weight);
    rungs.push_back(rung_for(goal.width, weight, settled, length));
    length = length_costing(goal.width, length - 1, weight, std::min(cost, 1e30) / growth);
    if (cost < growth * least_cost ||
        expected_errors(goal.width, length, weight, parity) < worthwhile_errors) {
      break;
    }
  }
  std::ranges::reverse(rungs);
  if (weight % 2 == 0 || weight < 5 || rungs.empty()) return rungs;

  // A divisor can rule out the odd weight, so the far cheaper even one is tried before the dear rungs.
  const double even_cost = exact_cost(goal.width, goal.length(), weight - 1);
  const auto dear = std::find_if(rungs.begin() + 1, rungs.end(), [&](const Rung& rung) {
    return exact_cost(goal.width, rung.length, weight) > growth * even_cost;
  });
  if (dear != rungs.end()) rungs.insert(dear, rung_for(goal.width, weight - 1, dear->from, goal.length()));
  return rungs;
}

// Appends up to `most` subsets of `size` of the places from `first` up to `end`, then padding. Returns how
// many that makes.
int append_tuples(int first, int end, int size, double most, std::vector<std::uint32_t>& out) {
  const int count = round_up(static_cast<int>(std::min(choose(end - first, size), most)), Filter::step);
  const std::size_t full = out.size() + count;
  const auto extend = [&](const auto& self, std::uint32_t tuple, int below, int missing) -> void {
    if (missing == 0) return out.push_back(tuple);
    for (int place = first; place < below && out.size() < full; ++place) {
      self(self, tuple << Filter::tuple_field_bits | place, place, missing - 1);
    }
  };
  extend(extend, 0, end, size);
  out.resize(full);
  return count;
}

void shuffle_places(Filter& filter) {
  std::vector<std::uint32_t> places(filter.positions);
  std::iota(places.begin(), places.end(), 1);
  std::minstd_rand random;
  for (int round = 0; round < filter.rounds; ++round) {
    std::shuffle(places.begin(), places.end(), random);
    filter.places.append_range(places);
  }
}

// Where few candidates survive, few go beyond the first round, and more rounds spare most of those the
// exact test. Where many survive, every round is wasted on them.
int rounds_worth(const Goal& goal, const Filter& filter) {
  constexpr double most_rounds = 48;
  const bool odd = filter.weight % 2 == 1;
  const double rounds = exact_cost(goal.width, goal.length(), goal.heaviest(!odd)) / filter.round_cost();
  const bool few_survive = expected_errors(goal.width, goal.length(), filter.weight, !odd) > 4;
  return rounds < 2 ? 0 : static_cast<int>(std::clamp(rounds / (few_survive ? 4 : 16), 1.0, most_rounds));
}

// A warp's tables take at most 16 KiB, or 64 KiB with the wider words.
int table_bits(const Goal& goal, int wanted) { return std::clamp(wanted, 5, goal.width > 32 ? 12 : 11); }

Filter plan_pairs(const Goal& goal) {
  const int bits = table_bits(goal, (goal.width + 2) / 3);
  const auto positions = static_cast<int>(std::min<std::uint64_t>(goal.length(), 32 << bits));
  if (positions < Filter::step) return {};
  Filter filter{.weight = 4, .bits = {bits, bits}, .positions = positions - positions % Filter::step};
  filter.rounds = rounds_worth(goal, filter);
  return filter;
}

Filter plan_tuples(const Goal& goal, int weight) {
  constexpr double least_lefts = 8;
  constexpr double most_tuples = 1 << 16;
  const int half = weight / 2;
  const bool odd = weight % 2 == 1;
  const int right_size = std::min(half - half / 2, odd ? 2 : 3);
  const int left_size = half - right_size;
  Filter filter{.weight = weight,
                .positions = static_cast<int>(
                    std::min<std::uint64_t>(goal.length(), (1 << Filter::tuple_field_bits) - 1))};
  const int end = filter.positions + 1;
  int split = 1 + filter.positions * right_size / half;  // the right side's places come before it
  const double lefts = choose(end - split, left_size);
  if (lefts < least_lefts) return {};

  // The more of a sum its key takes, the fewer sums it takes for two to collide.
  auto& [key_bits, sum_bits] = filter.bits;
  key_bits = std::min(table_bits(goal, (goal.width + 2) / 3), static_cast<int>(std::log2(lefts) + 0.7));
  sum_bits = std::min(table_bits(goal, (goal.width - key_bits + 1) / 2), 11);
  const double slots = std::exp2(sum_bits);
  const double rights = odd ? 1.5 * slots : 6 * slots;
  while (choose(split - 2, right_size) >= rights) --split;
  filter.left = append_tuples(split, end, left_size, std::exp2(key_bits + 1), filter.tuples);
  filter.right = append_tuples(1, split, right_size, rights, filter.tuples);
  if (odd) {
    const double per_hit = std::exp2(goal.width - key_bits) / std::min<double>(filter.right, slots);
    filter.probes =
        append_tuples(1, split, right_size + 1, std::min(6 * per_hit, most_tuples), filter.tuples);
  }
  filter.rounds = rounds_worth(goal, filter);
  shuffle_places(filter);
  return filter;
}

// For errors of at most `weight` bits. Beyond some width, sums hardly ever collide in such small tables.
Filter plan_filter(const Goal& goal, int weight) {
  constexpr int most_filtered_width = 42;
  weight = std::min(weight, weight % 2 == 0 ? 12 : 11);
  if (weight < 4 || goal.width > most_filtered_width ||
      expected_errors(goal.width, goal.length(), weight, weight % 2 == 0) < 2 * worthwhile_errors) {
    return {};
  }
  return weight == 4 ? plan_pairs(goal) : plan_tuples(goal, weight);
}

}  // namespace

Plan::Plan(const Goal& wanted) : goal(wanted) {
  if (goal.hd > goal.width + 1) return;  // the screen rejects all
  openers = plan_openers(goal);
  const std::uint64_t settled = openers.empty() ? goal.width : openers.back().length;
  if (settled == goal.length()) return;
  filters[0] = plan_filter(goal, goal.heaviest(true));
  if (goal.hd % 2 == 0) filters[1] = plan_filter(goal, goal.heaviest(false));
  for (const bool parity : {false, true}) ladders[parity] = plan_ladder(goal, parity, settled, filters[0]);
}

Forecast forecast(const Plan& plan) {
  const Goal& goal = plan.goal;
  const double screen_cost =
      goal.hd == 3 || goal.hd == 4 ? std::min(static_cast<double>(goal.length()) / 4 + 8, 2048.0) : 8;
  Forecast total{screen_cost, 0};
  if (goal.hd > goal.width + 1) return total;
  for (const bool parity : {false, true}) {
    const auto share_past = [&](std::uint64_t length, int weight) {
      return 0.5 * std::exp(-expected_errors(goal.width, std::max<std::uint64_t>(length, goal.width), weight,
                                             parity));
    };
    const int weight = goal.heaviest(parity);
    double share = plan.openers.empty() ? 0.5 : share_past(plan.openers.back().length, weight);
    for (const Filter& filter : std::span(plan.filters).first(parity ? 1 : 2)) {
      if (filter.rounds == 0) continue;
      // Most candidates go once the tables have filled; the rest take every round.
      const double to_collide =
          std::exp2(std::max(goal.width - filter.bits.key - filter.bits.sum, filter.bits.sum));
      const double all_rounds = filter.rounds * filter.round_cost();
      total.cost += share * std::min(2 * to_collide, all_rounds);
      share = std::min(share, share_past(goal.length() - goal.length() / 16, filter.weight));
      total.cost += share * all_rounds;
    }
    for (const Rung& rung : plan.ladders[parity]) {
      const double reached = std::min(share, share_past(rung.from, weight));
      if (reached > 0) total.cost += reached * exact_cost(goal.width, rung.length, rung.weight);
    }
    total.survival += share_past(goal.length(), weight);
  }
  return total;
}

}  // namespace laurentia::polysearch
