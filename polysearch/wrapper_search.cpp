// The search cases. An answer is held against the reference on as many candidates as it can afford,
// against the exact test with no filter on more, against the CPU search on as large a shard as that can
// afford, and against a known count.
#include <algorithm>
#include <cmath>

#include "common/host.hpp"
#include "polysearch/baseline.hpp"
#include "polysearch/cost.hpp"
#include "polysearch/distance.hpp"
#include "polysearch/polynomial.hpp"
#include "polysearch/reference.hpp"
#include "polysearch/search.hpp"
#include "polysearch/wrapper.hpp"
#include "util/random.hpp"
#include "util/status.hpp"
#include "util/verify.hpp"

namespace laurentia::polysearch {
namespace {

constexpr double core_speed = 8e8;
constexpr double reference_cost_allowed = 4e7;
constexpr double stand_in_cost_allowed = 2 * core_speed;

struct Checks {
  Checks(const Goal& goal, double cost, std::optional<std::size_t> known) : count(known) {
    const double each = static_cast<double>(goal.length()) +
                        subsets_up_to(static_cast<double>(goal.length()), std::max(goal.hd - 3, 0)) / 2;
    const double candidates = std::exp2(goal.width - 1);
    sample = static_cast<std::uint64_t>(std::min(reference_cost_allowed / each, candidates));
    whole = static_cast<double>(sample) == candidates;
    if (!whole && goal.hd > 4) {
      const std::uint64_t usual_length =
          longest_where(goal.width + 1, goal.length(), [&](std::uint64_t bits) {
            return expected_errors(goal.width, bits, goal.heaviest(true), true) < 1;
          });
      const double exact = exact_cost(goal.width, usual_length, goal.hd - 1);
      unfiltered = static_cast<std::uint64_t>(std::min({stand_in_cost_allowed / exact, candidates, 1e6}));
    }
    shards = static_cast<std::uint64_t>(std::min<double>(cost / stand_in_cost_allowed, Shard::most - 1)) | 1;
  }

  std::string describe() const {
    if (whole) return "reference";
    return std::string(count ? "known count, " : "") +
           (shards == 1 ? "cpu" : "cpu on 1/" + std::to_string(shards)) +
           (sample > 0 ? ", reference on a sample" : "");
  }

  std::optional<std::size_t> count;
  std::uint64_t sample;
  bool whole;  // the sample is every candidate
  std::uint64_t unfiltered = 0;
  std::uint64_t shards;
};

class Survivors : public Problem {
 public:
  Survivors(const Goal& wanted, const Checks& checks, std::uint64_t seed)
      : goal(wanted), checks_(checks), shard_{Random(seed).below(checks.shards), checks.shards} {
    if (!checks.whole) in_shard_ = search({.goal = goal, .shard = shard_}, *cpu_engine());
    // Survivors can be rare, so part of a sample is drawn from them.
    const Random random(seed, 1);
    verdicts_.resize(checks.sample);
#pragma omp parallel for schedule(guided)
    for (std::size_t i = 0; i < verdicts_.size(); ++i) {
      Koopman candidate = top() | (checks.whole ? i : random.below_at(i, top()));
      if (i % 2 == 1 && i / 2 < in_shard_.size()) candidate = in_shard_[random.below_at(i, in_shard_.size())];
      verdicts_[i] = {candidate,
                      reference::is_smaller_of_pair(candidate) && reference::meets(candidate, goal)};
    }
    add_unfiltered_verdicts(Random(seed, 2));
  }

  // Keeps the memory, so that a run does not pay for fresh pages.
  void poison() override {
    poison_all(found);
    found.push_back(0);
  }

  Mismatch check() const override {
    if (checks_.count && found.size() != *checks_.count) {
      return std::to_string(found.size()) + " survive, not " + std::to_string(*checks_.count);
    }
    std::vector<Koopman> of_shard;
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (width_of(found[i]) != goal.width || (i > 0 && found[i] <= found[i - 1]))
        return to_text(found[i]) + " is out of place";
      if ((found[i] - top()) / Shard::run % shard_.count == shard_.index) of_shard.push_back(found[i]);
    }
    for (const auto& [candidate, survives] : verdicts_) {
      if (std::ranges::binary_search(found, candidate) != survives)
        return to_text(candidate) + (survives ? " is missing" : " should have failed");
    }
    return checks_.whole ? std::nullopt : compare(of_shard, in_shard_);
  }

  Koopman top() const { return Koopman{1} << (goal.width - 1); }

  Goal goal;
  std::vector<Koopman> found;

 private:
  // The CPU search cannot vouch for its own filters.
  void add_unfiltered_verdicts(const Random& random) {
    const std::size_t first = verdicts_.size();
    verdicts_.resize(first + checks_.unfiltered);
    FirstError error;
#pragma omp parallel
    {
      ErrorFinder finder;
#pragma omp for schedule(guided)
      for (std::size_t i = 0; i < checks_.unfiltered; ++i) {
        const Koopman drawn = top() | (checks_.unfiltered == top() ? i : random.below_at(i, top()));
        error.guard([&] {
          const bool survives = reference::is_smaller_of_pair(drawn) &&
                                finder.shortest(drawn, goal.hd - 1, goal.length(), {}).clean == goal.length();
          verdicts_[first + i] = {drawn, survives};
        });
      }
    }
    error.rethrow();
  }

  Checks checks_;
  Shard shard_;
  std::vector<Koopman> in_shard_;
  std::vector<std::pair<Koopman, bool>> verdicts_;
};

template <Backend backend>
void tuned(Survivors& problem, Run& run) {
  const Search search(Query{problem.goal});

  run.enter(Stage::alloc);
  const std::unique_ptr<Engine> engine = engine_for(backend, problem.top(), run);

  run.enter(Stage::kernel);  // with the survivors' way to the host
  problem.found.clear();
  search.run(*engine, [&](auto some) { problem.found.append_range(some); });

  run.enter(Stage::free);  // the destructors run inside this stage
}

void classic(Survivors& problem, Run& run) { classic_search(problem.goal, problem.found, run); }

bool suits_classic(const Goal& goal) {
  constexpr double most_steps = 1e12;
  const auto length = static_cast<double>(goal.length());
  // Too few candidates do not fill the device, and take no less time.
  const double steps = std::exp2(std::max(goal.width - 1, 15)) * subsets_up_to(length, goal.hd - 1) * length;
  return goal.hd <= most_classic_hd && length <= most_classic_length && steps <= most_steps;
}

}  // namespace

Case search_case(const Goal& goal, std::uint64_t seed, double cpu_core_seconds,
                 std::optional<std::size_t> known_count) {
  constexpr double most_gpu_seconds = 600;
  constexpr double most_survivors = 1 << 28;
  const double cost = Search(Query{goal}).cost();
  const double survivors = std::ldexp(forecast(Plan(goal)).survival, goal.width - 2);
  if (cost > most_gpu_seconds * typical_gpu_speed || survivors > most_survivors || goal.width > 40) {
    throw InputError("this search is too large to benchmark; `polysearch search` runs it");
  }
  std::vector<Variant<Survivors>> variants;
  if (suits_classic(goal)) variants.push_back({"baseline", Role::baseline, Backend::gpu, classic});
  variants.push_back({"gpu", Role::tuned, Backend::gpu, tuned<Backend::gpu>});
  if (cost <= cpu_core_seconds * core_speed)
    variants.push_back({"cpu", Role::tuned, Backend::cpu, tuned<Backend::cpu>});

  const Checks checks(goal, cost, known_count);
  const std::uint64_t candidates = std::uint64_t{1} << (goal.width - 1);
  const auto result_bytes = static_cast<std::uint64_t>(survivors) * sizeof(Koopman);
  return make_case({.name = "w" + std::to_string(goal.width) + "-hd" + std::to_string(goal.hd) + "-" +
                            std::to_string(goal.data_bits),
                    .bytes = result_bytes,
                    .items = pairs_of_width(goal.width),
                    .unit = "polynomials",
                    .parameters = {{"width", goal.width},
                                   {"data_bits", static_cast<std::int64_t>(goal.data_bits)},
                                   {"hd", goal.hd}},
                    .host_bytes = 4 * result_bytes + (64 << 20),
                    .device_bytes = device_bytes_for(candidates),
                    .checked_against = checks.describe()},
                   variants, goal, checks, seed);
}

}  // namespace laurentia::polysearch
