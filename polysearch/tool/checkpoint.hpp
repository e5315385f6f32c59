// Saves a search as it goes. Each save is a whole new file, renamed over the last, so saves are spaced
// out until they take a small share of the time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/stopwatch.hpp"
#include "polysearch/tool/state.hpp"

namespace laurentia::polysearch {

class Checkpoint {
 public:
  // A file that is there must be sound, and of this search.
  Checkpoint(std::string path, const Identity& identity);

  Position start() const { return saved_ ? saved_->position : Position{}; }

  // Hands `sink` the survivors that were saved.
  void replay(const Sink& sink) const;

  void add(std::span<const Koopman> survivors);

  // Saves, if that is due. The first call and the end of the search always are.
  void reached(const Ending& ending);

 private:
  void begin_save();

  std::string path_;
  Identity identity_;
  std::optional<Ending> saved_;
  std::vector<Koopman> unsaved_;
  std::optional<StateWriter> next_;  // between saves, only once too many survivors are waiting
  Stopwatch running_;
  double saving_s_ = 0;
  double due_s_ = 0;
};

}  // namespace laurentia::polysearch
