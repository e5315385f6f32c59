// Every polynomial of a width that reaches a Hamming distance at a length.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "polysearch/engine.hpp"

namespace laurentia::polysearch {

struct Query {
  Goal goal;
  bool both = false;        // else only the smaller of each reciprocal pair
  int max_terms = 0;        // with the top term and the +1; 0 for no limit
  std::uint64_t first = 0;  // stop at this many survivors; 0 for no limit
  Shard shard;
  std::optional<std::vector<Koopman>> candidates;  // in any order; each stands for its reciprocal too
};

// How far a search has come.
struct Position {
  std::uint64_t tested = 0;
  std::uint64_t found = 0;

  bool operator==(const Position&) const = default;
};

class Search {
 public:
  // A query that is out of range is a std::invalid_argument.
  explicit Search(Query query);

  // With its candidates sorted, and those that cannot appear in the answer dropped.
  const Query& query() const { return query_; }

  // The candidates of this shard. Without a list, that counts both of each reciprocal pair.
  std::uint64_t size() const { return size_; }

  bool finished(Position at) const {
    return at.tested >= size_ || (query_.first != 0 && at.found >= query_.first);
  }

  // Hands `sink` the survivors from `from` on, and calls `progress` after each batch: a few times a second.
  Position run(Engine& engine, const Sink& sink, Position from = {},
               const std::function<void(Position)>& progress = {}) const;

  // The work that is left, in the unit of Engine::speed, by a model of random polynomials.
  double cost(Position from = {}) const;

  // The time that is left. Where the model says that it is long but feasible, a sample of the candidates is
  // timed.
  double estimate_seconds(Engine& engine, Position from = {}) const;

 private:
  Batch batch_at(std::uint64_t first, std::size_t size, std::vector<Koopman>& storage) const;
  double candidates_left(Position from) const;

  Query query_;
  Plan plan_;
  Forecast forecast_;
  std::uint64_t size_ = 0;
};

// A whole search at once.
std::vector<Koopman> search(const Query& query, Engine& engine);

}  // namespace laurentia::polysearch
