// The CPU engine: a thread takes a candidate through the screen, the filter and the exact test.
#include <omp.h>

#include <algorithm>
#include <optional>
#include <utility>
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

// The last 32 bits of the shift register's output. They stand for a syndrome, and fill a word at any width.
class Windows {
 public:
  explicit Windows(Koopman polynomial) : polynomial_(polynomial) {
    for (int bit = 0; bit < 32; ++bit) next();
  }

  std::uint32_t next() {
    syndrome_ = next_syndrome(syndrome_, polynomial_);
    return window_ = window_ >> 1 | syndrome_ << 31;
  }

 private:
  std::uint32_t polynomial_;
  std::uint32_t syndrome_ = 1;
  std::uint32_t window_ = 0;
};

class HostFilter {
 public:
  explicit HostFilter(const Filter& filter)
      : filter_(filter),
        memory_(Collisions::words(filter.key_bits)),
        tables_(memory_.data(), filter.key_bits),
        syndromes_(filter.tuples.empty() ? 0 : filter.positions + 1) {}

  bool rejects(Koopman candidate) {
    if (filter_.rounds == 0) return false;
    Windows windows(candidate);
    for (std::size_t i = 1; i < syndromes_.size(); ++i) syndromes_[i] = windows.next();
    for (int round = 0; round < filter_.rounds; ++round) {
      if (tables_.start_round()) std::ranges::fill(memory_, 0);
      if (filter_.tuples.empty() ? pairs_collide(windows) : tuples_collide(round)) return true;
    }
    return false;
  }

 private:
  // These work on copies, which the compiler knows that the stores to the tables cannot change.
  bool pairs_collide(Windows& from) const {
    const Collisions tables = tables_;
    Windows windows = from;
    for (int left = filter_.positions; left > 0; --left) {
      if (tables.repeats(tables.replace(Collisions::scatter(windows.next())))) return true;
    }
    from = windows;
    return false;
  }

  bool tuples_collide(int round) const {
    const Collisions tables = tables_;
    const auto tuples = std::span(filter_.tuples).subspan(round * (filter_.left + filter_.right));
    for (const std::uint32_t tuple : tuples.first(filter_.left)) {
      if (tuple != 0) tables.replace(detail::tuple_sum(syndromes_.data(), tuple));
    }
    return std::ranges::any_of(tuples.subspan(filter_.left, filter_.right), [&](std::uint32_t tuple) {
      return tuple != 0 && tables.repeats(tables.match(detail::tuple_sum(syndromes_.data(), tuple)));
    });
  }

  const Filter& filter_;
  std::vector<std::uint32_t> memory_;
  Collisions tables_;
  std::vector<std::uint32_t> syndromes_;
};

// Candidate `i` unless a quick test rejects it; then 0.
POLYSEARCH_HOT Koopman sift(const Plan& plan, const Batch& batch, std::size_t i, HostFilter& filter) {
  const Koopman candidate = batch.screened(i, plan.goal);
  if (candidate == 0) return 0;
  if (!plan.openers.empty()) {
    const Rung& rung = plan.openers.back();
    const std::uint64_t count = codewords_within(rung.length, plan.goal.width);
    if (first_light_codeword<__uint128_t>(candidate, rung.weight, 0, count) != count) return 0;
  }
  return filter.rejects(candidate) ? 0 : candidate;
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
    candidates_.resize(batch.size);
    const int threads = thread_count();
    // With fewer candidates than threads, the threads share each exact test.
    const bool together = std::cmp_less(batch.size, threads);
    const std::size_t piece = std::clamp<std::size_t>(batch.size / threads / 64, 1, 1024);
    std::vector<std::size_t> unsettled;
    FirstError error;
#pragma omp parallel if (!together)
    {
      std::optional<HostFilter> filter;
      std::optional<ErrorFinder> finder;
      error.guard([&] {
        filter.emplace(plan.filter);
        finder.emplace();
      });
#pragma omp for schedule(dynamic, piece)
      for (std::size_t i = 0; i < batch.size; ++i) {
        if (!finder) continue;
        error.guard([&] {
          candidates_[i] = sift(plan, batch, i, *filter);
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
    sink(candidates_);
  }

 private:
  std::vector<Koopman> candidates_;
};

}  // namespace

std::unique_ptr<Engine> cpu_engine() { return std::make_unique<CpuEngine>(); }

double cpu_speed() { return 8e8 * thread_count(); }

}  // namespace laurentia::polysearch
