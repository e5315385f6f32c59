#include <utility>

#include "common/cuda.hpp"
#include "polysearch/tool/answer.hpp"
#include "polysearch/tool/checkpoint.hpp"
#include "polysearch/tool/engines.hpp"
#include "polysearch/tool/launcher.hpp"
#include "polysearch/tool/lists.hpp"
#include "polysearch/tool/wording.hpp"
#include "util/progress.hpp"
#include "util/status.hpp"

namespace laurentia::polysearch {
namespace {

// Gives each process of a launcher its own files and its own GPU.
Shard take_shard(SearchRequest& request) {
  if (request.shard.empty()) return {};
  if (request.json) throw InputError("a shard has a format of its own; give --json to `polysearch merge`");
  const Rank rank = rank_of(request.shard);
  if (!rank.on_node) return rank.shard;
  if (request.output.empty() || request.output == "-")
    throw InputError("--shard auto needs --output FILE, and writes FILE.RANK");
  const std::string suffix = "." + std::to_string(rank.shard.index);
  request.output += suffix;
  if (!request.checkpoint.empty()) request.checkpoint += suffix;
  if (request.tool.backend != Backend::cpu && !request.tool.device && have_gpu()) {
    int devices = 0;
    check(cudaGetDeviceCount(&devices), "count the devices");
    request.tool.device = *rank.on_node % devices;
  }
  return rank.shard;
}

Query query_of(const SearchRequest& request, Shard shard) {
  Query query{request.goal, request.both, request.max_terms, request.first, shard};
  validate(query.goal);
  if (!request.candidates.empty()) {
    TextReader text(request.candidates);
    query.candidates = is_state(text.rest()) ? read_survivors(std::move(text), query.goal.width)
                                             : read_candidates(text, request.notation, query.goal.width);
  }
  return query;
}

}  // namespace

int run_search(SearchRequest request) {
  const Shard shard = take_shard(request);
  require_distinct(request.output, {request.candidates, request.checkpoint});
  require_distinct(request.checkpoint, {request.candidates});
  Tool tool(request.tool);
  const Search search(query_of(request, shard));
  const Identity identity = Identity::of(search, request.count);
  std::optional<Checkpoint> checkpoint;
  if (!request.checkpoint.empty()) checkpoint.emplace(request.checkpoint, identity);
  const Position start = checkpoint ? checkpoint->start() : Position{};

  std::optional<Answer> answer;
  std::optional<StateWriter> part;
  if (request.shard.empty()) {
    answer.emplace(request, identity);
  } else {
    part.emplace(request.output.empty() ? "-" : request.output, identity);
  }
  const Sink write = [&](std::span<const Koopman> some) { answer ? answer->add(some) : part->add(some); };
  tool.lap("read");

  const std::unique_ptr<Engine> engine = choose_engine(tool, search.cost(start), search.size());
  confirm_duration(request, "this search", search.estimate_seconds(*engine, start));
  if (checkpoint) {
    if (start.tested > 0)
      tell("resuming after " + std::to_string(start.tested) + " of " + std::to_string(search.size()) +
           " candidates");
    checkpoint->reached({start, search.finished(start)});
    checkpoint->replay(write);
  }

  Progress progress("search", "candidates", static_cast<double>(search.size()),
                    static_cast<double>(start.tested));
  const Sink keep = [&](std::span<const Koopman> some) {
    tool.lap("search");
    if (request.output.empty() && !request.count) progress.erase();
    if (checkpoint) checkpoint->add(some);
    write(some);
    tool.lap("write");
  };
  const Position end = search.run(*engine, keep, start, [&](Position at) {
    tool.lap("search");
    if (checkpoint) checkpoint->reached({at, search.finished(at)});
    if (answer && !request.json) answer->flush();
    progress.update(static_cast<double>(at.tested));
    tool.lap("write");
  });
  progress.erase();
  answer ? answer->commit(end.found) : part->commit({end, true});
  tool.lap("write");
  tool.report();
  return exit_ok;
}

}  // namespace laurentia::polysearch
