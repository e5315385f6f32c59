#include "polysearch/tool/answer.hpp"

#include "polysearch/tool/json.hpp"
#include "polysearch/tool/lists.hpp"
#include "util/status.hpp"

namespace laurentia::polysearch {

Answer::Answer(const ListRequest& request, const Identity& identity)
    : output_(request.output.empty() ? "-" : request.output),
      identity_(identity),
      notation_(request.notation),
      json_(request.json) {
  if (json_) output_.write(json::search_opening(identity, notation_));
}

void Answer::add(std::span<const Koopman> survivors) {
  if (identity_.count || survivors.empty()) return;
  if (!json_) return write_polynomials(output_, survivors, notation_);
  if (std::exchange(empty_, false)) {
    write_polynomials(output_, survivors.first(1), notation_, "\"", "\"");
    survivors = survivors.subspan(1);
  }
  write_polynomials(output_, survivors, notation_, ",\"", "\"");
}

void Answer::commit(std::uint64_t found) {
  if (json_) output_.write(json::search_closing(identity_, found));
  if (!json_ && identity_.count) output_.write(std::to_string(found) + "\n");
  output_.commit();
  if (found != 0) return;
  const Goal& goal = identity_.goal;
  tell("none exists: no " + std::string(identity_.candidates != 0 ? "candidate" : "polynomial") +
       " of width " + std::to_string(goal.width) +
       (identity_.max_terms != 0 ? " with at most " + std::to_string(identity_.max_terms) + " terms" : "") +
       " has HD " + std::to_string(goal.hd) + " or more at " + std::to_string(goal.data_bits) + " data bits");
}

}  // namespace laurentia::polysearch
