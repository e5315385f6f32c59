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
constexpr double filter_step_cost = 2;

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

// Each rung costs a few times the one before, so most candidates fall on a short one.
std::vector<Rung> plan_ladder(const Goal& goal, bool parity, std::uint64_t settled) {
  constexpr double growth = 4;
  constexpr double least_cost = 512;
  const int weight = goal.heaviest(parity);
  std::vector<Rung> rungs;
  for (std::uint64_t length = goal.length(); weight > 2 && length > settled;) {
    if (!rungs.empty()) rungs.back().from = length;
    const double cost = exact_cost(goal.width, length, weight);
    rungs.push_back({weight, settled, length, cost < meeting_cost(length, weight)});
    length = length_costing(goal.width, length - 1, weight, std::min(cost, 1e30) / growth);
    if (cost < growth * least_cost ||
        expected_errors(goal.width, length, weight, parity) < worthwhile_errors) {
      break;
    }
  }
  std::ranges::reverse(rungs);
  return rungs;
}

// Appends the first `count` subsets of `size` of the `fields`, then padding.
void append_tuples(std::span<const std::uint32_t> fields, int size, int count,
                   std::vector<std::uint32_t>& out) {
  const std::size_t end = out.size() + count;
  const auto extend = [&](const auto& self, std::uint32_t tuple, std::size_t below, int missing) -> void {
    if (missing == 0) return out.push_back(tuple);
    for (std::size_t i = 0; i < below && out.size() < end; ++i) {
      self(self, tuple << Filter::tuple_field_bits | fields[i], i, missing - 1);
    }
  };
  extend(extend, 0, fields.size(), size);
  out.resize(end);
}

void choose_tuples(Filter& filter, int left_size, int right_size, int right_positions) {
  std::vector<std::uint32_t> fields(filter.positions);
  std::iota(fields.begin(), fields.end(), 1);
  std::minstd_rand random;
  for (int round = 0; round < filter.rounds; ++round) {
    std::shuffle(fields.begin(), fields.end(), random);
    append_tuples(std::span(fields).subspan(right_positions), left_size, filter.left, filter.tuples);
    append_tuples(std::span(fields).first(right_positions), right_size, filter.right, filter.tuples);
  }
}

// Few candidates go beyond the first round, so more rounds cost little and spare them the exact test.
int rounds_worth(const Goal& goal, double round_cost) {
  constexpr double most_rounds = 48;
  const double exact = exact_cost(goal.width, goal.length(), goal.heaviest(true));
  return exact < 2 * round_cost ? 0 : static_cast<int>(std::clamp(exact / round_cost / 16, 1.0, most_rounds));
}

Filter plan_filter(const Goal& goal) {
  constexpr int least_key_bits = 5;
  const int half = std::min((goal.hd - 1) / 2, 6);
  Filter filter{.key_bits = std::clamp((goal.width + 2) / 3, least_key_bits, Filter::most_key_bits)};
  if (half < 2 || goal.width > 32 ||
      expected_errors(goal.width, goal.length(), 2 * half, true) < 2 * worthwhile_errors) {
    return {};
  }
  if (half == 2) {
    const auto positions = static_cast<int>(std::min<std::uint64_t>(goal.length(), 32 << filter.key_bits));
    filter.positions = positions - positions % Filter::step;
    filter.round_cost = filter_step_cost * filter.positions;
    filter.rounds = filter.positions == 0 ? 0 : rounds_worth(goal, filter.round_cost);
    return filter;
  }

  filter.positions =
      static_cast<int>(std::min<std::uint64_t>(goal.length(), (1 << Filter::tuple_field_bits) - 1));
  const int left_size = half / 2;
  const int right_size = half - left_size;
  const double most_right = 6 << filter.key_bits;
  int right_positions = right_size;
  while (right_positions < filter.positions * right_size / half &&
         choose(right_positions, right_size) < most_right) {
    ++right_positions;
  }
  const double lefts = choose(filter.positions - right_positions, left_size);
  if (lefts < 1 << least_key_bits) return {};
  filter.key_bits = std::min(filter.key_bits, static_cast<int>(std::log2(lefts) + 0.7));
  filter.left = round_up(static_cast<int>(std::min<double>(lefts, 1 << filter.key_bits)), Filter::step);
  filter.right =
      round_up(static_cast<int>(std::min(choose(right_positions, right_size), most_right)), Filter::step);
  filter.round_cost = filter_step_cost * (filter.left + filter.right);
  filter.rounds = rounds_worth(goal, filter.round_cost);
  choose_tuples(filter, left_size, right_size, right_positions);
  return filter;
}

}  // namespace

Plan::Plan(const Goal& wanted) : goal(wanted) {
  if (goal.hd > goal.width + 1) return;  // the screen rejects all
  openers = plan_openers(goal);
  const std::uint64_t settled = openers.empty() ? goal.width : openers.back().length;
  if (settled == goal.length()) return;
  filter = plan_filter(goal);
  for (const bool parity : {false, true}) ladders[parity] = plan_ladder(goal, parity, settled);
}

Forecast forecast(const Plan& plan) {
  const Goal& goal = plan.goal;
  const double screen_cost = goal.hd == 3 || goal.hd == 4 ? std::min<double>(goal.length(), 4096) : 8;
  Forecast total{screen_cost, 0};
  if (goal.hd > goal.width + 1) return total;
  for (const bool parity : {false, true}) {
    const auto share_past = [&](std::uint64_t length, int weight) {
      return 0.5 * std::exp(-expected_errors(goal.width, std::max<std::uint64_t>(length, goal.width), weight,
                                             parity));
    };
    const int weight = goal.heaviest(parity);
    double share = plan.openers.empty() ? 0.5 : share_past(plan.openers.back().length, weight);
    if (plan.filter.rounds > 0) {
      total.cost += share * plan.filter.round_cost;
      share = std::min(share, share_past(goal.length() - goal.length() / 16, goal.heaviest(true)));
    }
    for (const Rung& rung : plan.ladders[parity]) {
      const double reached = std::min(share, share_past(rung.from, weight));
      if (reached > 0) total.cost += reached * exact_cost(goal.width, rung.length, weight);
    }
    total.survival += share_past(goal.length(), weight);
  }
  return total;
}

}  // namespace laurentia::polysearch
