#include "polysearch/search.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <stdexcept>
#include <utility>

#include "common/host.hpp"
#include "common/stopwatch.hpp"
#include "polysearch/polynomial.hpp"

namespace laurentia::polysearch {
namespace {

constexpr double batch_seconds = 0.3;

template <class Work>
double seconds_taken(Work work) {
  const Stopwatch clock;
  work();
  return clock.seconds();
}

// The numbers of `bits` bits with at most `most_ones` set, in ascending order.
class SparseNumbers {
 public:
  SparseNumbers(int bits, int most_ones) : bits_(bits), most_ones_(most_ones) {}

  std::uint64_t count() const { return counts[bits_][most_ones_]; }

  std::uint64_t at(std::uint64_t place) const {
    std::uint64_t number = 0;
    for (int bit = bits_ - 1, left = most_ones_; bit >= 0; --bit) {
      if (place < counts[bit][left]) continue;
      place -= counts[bit][left--];
      number |= std::uint64_t{1} << bit;
    }
    return number;
  }

  std::uint64_t after(std::uint64_t number) const {
    return ones(number) < most_ones_ ? number + 1 : number + (number & (0 - number));
  }

 private:
  static constexpr auto counts = [] {
    std::array<std::array<std::uint64_t, most_width>, most_width> table{};
    for (int bits = 0; bits < most_width; ++bits) {
      for (int most = 0; most < most_width; ++most) {
        table[bits][most] = bits == 0 || most == 0 ? 1 : table[bits - 1][most] + table[bits - 1][most - 1];
      }
    }
    return table;
  }();

  int bits_;
  int most_ones_;
};

SparseNumbers middle_terms(const Query& query) { return {query.goal.width - 1, query.max_terms - 2}; }

void tidy_candidates(std::vector<Koopman>& candidates, const Query& query) {
  for (Koopman& candidate : candidates) {
    if (width_of(candidate) != query.goal.width) {
      throw std::invalid_argument("candidate " + to_text(candidate) + " does not have width " +
                                  std::to_string(query.goal.width));
    }
    candidate = std::min(candidate, reciprocal_of(candidate));
  }
  if (query.max_terms != 0)
    std::erase_if(candidates, [&](Koopman each) { return terms_of(each) > query.max_terms; });
  if (query.both) {
    const std::size_t count = candidates.size();
    candidates.resize(2 * count);
    std::ranges::transform(std::span(candidates).first(count), candidates.data() + count, reciprocal_of);
  }
  if (!std::ranges::is_sorted(candidates)) std::ranges::sort(candidates);
  candidates.erase(std::unique(candidates.begin(), candidates.end()), candidates.end());
}

Query tidied(Query query) {
  validate(query.goal);
  if (query.max_terms < 0 || query.max_terms == 1)
    throw std::invalid_argument("a polynomial has at least 2 terms");
  if (query.shard.index >= query.shard.count || query.shard.count > Shard::most) {
    throw std::invalid_argument("a shard is I/N, with I from 0 to N - 1 and N at most " +
                                std::to_string(Shard::most));
  }
  if (query.max_terms > query.goal.width) query.max_terms = 0;
  if (query.candidates) tidy_candidates(*query.candidates, query);
  return query;
}

}  // namespace

Search::Search(Query query)
    : query_(tidied(std::move(query))), plan_(query_.goal), forecast_(forecast(plan_)) {
  const Goal& goal = query_.goal;
  const int most_terms = query_.max_terms != 0 ? query_.max_terms : goal.width + 1;
  // The polynomial is a codeword itself, and there are only so many syndromes.
  if (goal.hd > most_terms || (goal.hd > 2 && goal.length() > gf2::low_mask(goal.width))) return;
  size_ = query_.shard.size_of(query_.candidates       ? query_.candidates->size()
                               : query_.max_terms != 0 ? middle_terms(query_).count()
                                                       : std::uint64_t{1} << (goal.width - 1));
}

Batch Search::batch_at(std::uint64_t first, std::size_t size, std::vector<Koopman>& storage) const {
  const Shard& shard = query_.shard;
  if (!query_.candidates && query_.max_terms == 0) return {nullptr, first, size, shard, query_.both};
  if (query_.candidates && shard.count == 1)
    return {.listed = &(*query_.candidates)[first], .size = size, .both = true};
  storage.resize(size);
  const Koopman top = Koopman{1} << (query_.goal.width - 1);
  const SparseNumbers sparse = middle_terms(query_);
#pragma omp parallel for if (size > 1 << 16)
  for (std::uint64_t run = first / Shard::run; run <= (first + size - 1) / Shard::run; ++run) {
    const std::uint64_t start = std::max(run * Shard::run, first);
    const std::span<Koopman> part(&storage[start - first],
                                  std::min((run + 1) * Shard::run, first + size) - start);
    if (query_.candidates) {
      std::copy_n(&(*query_.candidates)[shard.place_of(start)], part.size(), part.begin());
      continue;
    }
    std::uint64_t number = sparse.at(shard.place_of(start));
    for (Koopman& candidate : part) candidate = top | std::exchange(number, sparse.after(number));
  }
  return {.listed = storage.data(), .size = size, .both = query_.both};
}

Position Search::run(Engine& engine, const Sink& sink, Position from,
                     const std::function<void(Position)>& progress) const {
  Position at = from;
  const Sink limited = [&](std::span<const Koopman> survivors) {
    if (query_.first != 0)
      survivors = survivors.first(std::min<std::uint64_t>(survivors.size(), query_.first - at.found));
    at.found += survivors.size();
    if (!survivors.empty()) sink(survivors);
  };
  std::vector<Koopman> storage;
  const auto capacity = static_cast<double>(engine.capacity());
  double wanted = std::min(batch_seconds * engine.speed() / forecast_.cost, candidates_left(from));
  while (!finished(at)) {
    wanted = std::clamp(wanted, 1.0, capacity);
    const std::size_t size = std::min(static_cast<std::uint64_t>(wanted), size_ - at.tested);
    const double seconds =
        seconds_taken([&] { engine.test(plan_, batch_at(at.tested, size, storage), limited); });
    at.tested += size;
    if (progress) progress(at);
    // A slow batch may owe its time to one hard candidate, so sizes fall slowly and never starve the threads.
    wanted = std::max<double>(wanted * std::clamp(batch_seconds / seconds, 0.7, 4.0), 4 * thread_count());
  }
  return at;
}

double Search::candidates_left(Position from) const {
  if (finished(from)) return 0;
  const auto left = static_cast<double>(size_ - from.tested);
  if (query_.first == 0 || forecast_.survival == 0) return left;
  return std::min(left, 2 * static_cast<double>(query_.first - from.found) / forecast_.survival);
}

double Search::cost(Position from) const {
  const double tested_share = query_.both || query_.candidates || query_.first != 0 ? 1 : 0.5;
  return finished(from) ? 0 : candidates_left(from) * tested_share * forecast_.cost;
}

double Search::estimate_seconds(Engine& engine, Position from) const {
  constexpr double short_enough = 120;
  constexpr double hopeless = 365 * 24 * 3600;  // one candidate of such a search may take minutes
  const double modelled = cost(from) / engine.speed();
  if (modelled < short_enough || modelled > hopeless || forecast_.cost / engine.speed() > batch_seconds)
    return modelled;
  // The share of candidates that are the smaller of their pair falls evenly, so near the middle is typical.
  // A simple fraction is not: there, candidates have few terms, or a pattern that makes them easy to reject.
  const std::uint64_t left = size_ - from.tested;
  const auto typical =
      static_cast<std::uint64_t>(static_cast<long double>(left) * std::numbers::inv_pi_v<long double> * 1.5L);
  const std::uint64_t most = std::min<std::uint64_t>(engine.capacity(), left - left / 2);
  std::vector<Koopman> storage;
  for (std::uint64_t size = 1;; size = std::min(4 * size, most)) {
    const Batch sample = batch_at(from.tested + typical, size, storage);
    const double seconds = seconds_taken([&] { engine.test(plan_, sample, [](auto) {}); });
    if (seconds > batch_seconds || size == most)
      return seconds / static_cast<double>(size) * candidates_left(from);
  }
}

std::vector<Koopman> search(const Query& query, Engine& engine) {
  std::vector<Koopman> survivors;
  Search(query).run(engine, [&](auto found) { survivors.append_range(found); });
  return survivors;
}

}  // namespace laurentia::polysearch
