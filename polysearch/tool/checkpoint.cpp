#include "polysearch/tool/checkpoint.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "util/status.hpp"

namespace laurentia::polysearch {

Checkpoint::Checkpoint(std::string path, const Identity& identity)
    : path_(std::move(path)), identity_(identity) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path_, ignored);
  if (path_ == "-" || (exists(status) && !is_regular_file(status))) {
    throw InputError("the checkpoint " + path_ + " must be an ordinary file");
  }
  if (!exists(status)) return;
  StateReader reader(path_);
  saved_ = reader.finish();
  if (const std::string difference = reader.identity().difference_from(identity); !difference.empty()) {
    throw InputError(path_ + " is the checkpoint of another search: it has " + difference);
  }
}

void Checkpoint::replay(const Sink& sink) const {
  if (!saved_) return;
  StateReader reader(path_);
  for (auto some = reader.next(); !some.empty(); some = reader.next()) sink(some);
  if (reader.finish().position != saved_->position || !reader.identity().difference_from(identity_).empty()) {
    throw InputError("another process is writing the checkpoint " + path_);
  }
}

void Checkpoint::begin_save() {
  if (next_) return;
  const Stopwatch clock;
  next_.emplace(path_, identity_);
  replay([&](std::span<const Koopman> some) { next_->add(some); });
  next_->add(std::exchange(unsaved_, {}));
  saving_s_ = clock.seconds();
}

void Checkpoint::add(std::span<const Koopman> survivors) {
  constexpr std::size_t most_unsaved = 1 << 22;
  if (identity_.count) return;
  if (unsaved_.size() + survivors.size() > most_unsaved) begin_save();
  if (next_) return next_->add(survivors);
  unsaved_.append_range(survivors);
}

void Checkpoint::reached(const Ending& ending) {
  if (saved_ && (saved_->position == ending.position || (!ending.finished && running_.seconds() < due_s_)))
    return;
  begin_save();
  const Stopwatch clock;
  next_->commit(ending);
  next_.reset();
  saved_ = ending;
  const double now = running_.seconds();
  due_s_ = now + std::max(std::clamp(now / 20, 0.25, 60.0), 10 * (saving_s_ + clock.seconds()));
}

}  // namespace laurentia::polysearch
