// The CPU engine: after the screen, a thread takes a candidate through the filters and the exact test.
#include <omp.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "common/error.hpp"
#include "common/host.hpp"
#include "polysearch/collisions.hpp"
#include "polysearch/dispatch.hpp"
#include "polysearch/distance.hpp"
#include "polysearch/engine.hpp"
#include "polysearch/polynomial.hpp"

namespace laurentia::polysearch {
namespace {

using detail::Collisions;
using detail::tuple_sum;

// The last bits of the shift register's output. They stand for a syndrome, and fill a word at any width.
template <class Word>
class Windows {
 public:
  explicit Windows(Koopman polynomial) : polynomial_(static_cast<Word>(polynomial)) {
    for (int bit = 0; bit < bits; ++bit) next();
  }

  Word next() {
    syndrome_ = next_syndrome(syndrome_, polynomial_);
    return window_ = window_ >> 1 | syndrome_ << (bits - 1);
  }

 private:
  static constexpr int bits = 8 * sizeof(Word);

  Word polynomial_;
  Word syndrome_ = 1;
  Word window_ = 0;
};

template <class Word>
class HostFilter {
 public:
  explicit HostFilter(const Filter& filter)
      : filter_(filter),
        memory_(filter.bits.words()),
        tables_(memory_.data(), filter.bits),
        syndromes_(filter.tuples.empty() ? 0 : filter.positions + 1) {}

  bool rejects(Koopman candidate) {
    if (filter_.rounds == 0 || (filter_.probes > 0 && has_parity(candidate))) return false;
    Windows<Word> windows(candidate);
    for (int round = 0; round < filter_.rounds; ++round) {
      if (tables_.start_round()) std::ranges::fill(memory_, 0);
      if (filter_.tuples.empty() ? pairs_collide(windows) : tuples_collide(windows, round)) return true;
    }
    return false;
  }

 private:
  // These work on copies, which the compiler knows that the stores to the tables cannot change.
  bool pairs_collide(Windows<Word>& from) const {
    const Collisions<Word> tables = tables_;
    Windows<Word> windows = from;
    for (int left = filter_.positions; left > 0; --left) {
      if (tables.remember(tables.replace(tables.scatter(windows.next()))) == 0) return true;
    }
    from = windows;
    return false;
  }

  bool tuples_collide(Windows<Word>& from, std::size_t round) {
    const Collisions<Word> tables = tables_;
    Windows<Word> windows = from;
    Word* syndromes = syndromes_.data();
    for (const std::uint32_t place :
         std::span(filter_.places).subspan(round * filter_.positions, filter_.positions)) {
      syndromes[place] = windows.next();
    }
    from = windows;
    const std::span tuples(filter_.tuples);
    for (const std::uint32_t tuple : tuples.first(filter_.left)) {
      if (tuple != 0) tables.replace(tuple_sum(syndromes, tuple));
    }
    for (const std::uint32_t tuple : tuples.subspan(filter_.left, filter_.right)) {
      if (tuple != 0 && tables.remember(tables.match(tuple_sum(syndromes, tuple))) == 0) return true;
    }
    return std::ranges::any_of(tuples.last(filter_.probes), [&](std::uint32_t tuple) {
      return tuple != 0 && tables.recall(tables.match(tuple_sum(syndromes, tuple))) == 0;
    });
  }

  const Filter& filter_;
  std::vector<Word> memory_;
  Collisions<Word> tables_;
  std::vector<Word> syndromes_;
};

// One thread's quick tests.
template <class Word>
class Sieve {
 public:
  explicit Sieve(const Plan& plan) : plan_(plan), even_(plan.filters[0]), odd_(plan.filters[1]) {}

  bool rejects(Koopman candidate) {
    if (!plan_.openers.empty()) {
      const Rung& rung = plan_.openers.back();
      const std::uint64_t count = codewords_within(rung.length, plan_.goal.width);
      if (first_light_codeword<__uint128_t>(candidate, rung.weight, 0, count) != count) return true;
    }
    return even_.rejects(candidate) || odd_.rejects(candidate);
  }

 private:
  const Plan& plan_;
  HostFilter<Word> even_, odd_;
};

using AnySieve = std::variant<Sieve<std::uint32_t>, Sieve<std::uint64_t>>;

POLYSEARCH_HOT bool rejects(AnySieve& sieve, Koopman candidate) {
  return sieve.index() == 0 ? std::get<0>(sieve).rejects(candidate) : std::get<1>(sieve).rejects(candidate);
}

// Writes the candidates from `first` up to `end` that pass the screen, and returns how many.
POLYSEARCH_HOT std::size_t screen_some(const Goal& goal, const Batch& batch, std::size_t first,
                                       std::size_t end, Koopman* out) {
  constexpr int lanes = 32;
  std::size_t passed = 0;
  while (first < end) {
    Koopman group[lanes]{};
    for (int filled = 0; filled < lanes && first < end; ++first) {
      const Koopman candidate = batch.at(first, goal.width);
      const bool wanted = batch.wants(candidate);
      group[filled] = wanted ? candidate : 0;
      filled += static_cast<int>(wanted);
    }
    screen(group, goal);
    for (const Koopman candidate : group) {
      if (candidate != 0) out[passed++] = candidate;
    }
  }
  return passed;
}

// Zeroes a candidate that fails. False if the effort was not enough to tell.
bool settle(const Plan& plan, Koopman& candidate, ErrorFinder& finder, const Effort& effort) {
  const std::vector<Rung>& ladder = plan.ladders[has_parity(candidate)];
  if (candidate == 0 || ladder.empty()) return true;
  const Finding found =
      finder.shortest(candidate, ladder[0].weight, plan.goal.length(), effort, ladder[0].from);
  if (!found.error.empty()) candidate = 0;
  return candidate == 0 || found.clean == plan.goal.length();
}

class CpuEngine : public Engine {
 public:
  std::size_t capacity() const override { return 1 << 20; }
  double speed() const override { return cpu_speed(); }

  void test(const Plan& plan, const Batch& batch, const Sink& sink) override {
    load(plan.goal, batch);
    if (!plan.empty()) sift(plan);
    sink(candidates_);
  }

 private:
  void load(const Goal& goal, const Batch& batch) {
    constexpr std::size_t piece = 1024;
    candidates_.resize(batch.size);
    std::vector<std::size_t> passed(ceil_div(batch.size, piece));
#pragma omp parallel for schedule(dynamic) if (batch.size > (goal.hd <= 4 ? 1 : 32) * piece)
    for (std::size_t i = 0; i < passed.size(); ++i) {
      passed[i] =
          screen_some(goal, batch, i * piece, std::min((i + 1) * piece, batch.size), &candidates_[i * piece]);
    }
    std::size_t count = 0;
    for (std::size_t i = 0; i < passed.size(); count += passed[i++])
      std::memmove(&candidates_[count], &candidates_[i * piece], passed[i] * sizeof(Koopman));
    candidates_.resize(count);
  }

  void sift(const Plan& plan) {
    const std::size_t count = candidates_.size();
    const int threads = thread_count();
    // With fewer candidates than threads, the threads share each exact test.
    const bool together = std::cmp_less(count, threads);
    const std::size_t piece = std::clamp<std::size_t>(count / threads / 64, 1, 1024);
    std::vector<std::size_t> unsettled;
    FirstError error;
#pragma omp parallel if (!together)
    {
      std::optional<AnySieve> sieve;
      std::optional<ErrorFinder> finder;
      error.guard([&] {
        plan.goal.width <= 32 ? sieve.emplace(std::in_place_index<0>, plan)
                              : sieve.emplace(std::in_place_index<1>, plan);
        finder.emplace();
      });
#pragma omp for schedule(dynamic, piece)
      for (std::size_t i = 0; i < count; ++i) {
        if (!finder) continue;
        error.guard([&] {
          if (rejects(*sieve, candidates_[i])) candidates_[i] = 0;
          if (!together && settle(plan, candidates_[i], *finder, {.bytes = Effort{}.bytes / threads})) return;
#pragma omp critical
          unsettled.push_back(i);
        });
      }
    }
    error.rethrow();
    ErrorFinder finder;
    for (const std::size_t i : unsettled) {
      if (settle(plan, candidates_[i], finder, {.threads = threads})) continue;
      throw ResourceError("the exact test of " + to_text(candidates_[i]) +
                          " at this length and HD needs more than " +
                          describe_bytes(static_cast<double>(Effort{}.bytes)) + " of memory");
    }
    std::erase(candidates_, 0);
  }

  std::vector<Koopman> candidates_;
};

}  // namespace

std::unique_ptr<Engine> cpu_engine() { return std::make_unique<CpuEngine>(); }

double cpu_speed() { return 8e8 * thread_count(); }

}  // namespace laurentia::polysearch
