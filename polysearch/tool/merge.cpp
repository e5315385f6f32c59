#include <sys/resource.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>
#include <queue>

#include "polysearch/tool/answer.hpp"
#include "util/status.hpp"

namespace laurentia::polysearch {
namespace {

struct Whole {
  Identity identity;
  std::uint64_t found = 0;
};

// Reads every file to its end, so that nothing is printed from a set that is not sound.
Whole check_shards(const std::vector<std::string>& files) {
  Whole whole;
  std::map<std::uint64_t, std::string> by_index;
  for (const std::string& file : files) {
    if (std::error_code ignored; file == "-" || std::filesystem::is_other(file, ignored)) {
      throw InputError("the shard " + file + " must be an ordinary file");
    }
    StateReader reader(file);
    const Ending ending = reader.finish();
    Identity identity = reader.identity();
    const std::uint64_t index = std::exchange(identity.shard.index, 0);
    if (by_index.empty()) whole.identity = identity;
    if (const std::string difference = identity.difference_from(whole.identity); !difference.empty()) {
      throw InputError(file + " is of another search than " + files[0] + ": it has " + difference);
    }
    if (!ending.finished) throw InputError(file + " is the checkpoint of a search that has not finished");
    if (const auto [earlier, fresh] = by_index.emplace(index, file); !fresh) {
      throw InputError("shard " + std::to_string(index) + " is repeated, in " + earlier->second + " and " +
                       file);
    }
    whole.found += ending.position.found;
  }
  const std::uint64_t count = whole.identity.shard.count;
  if (by_index.size() < count) {
    std::uint64_t missing = 0;
    while (by_index.contains(missing)) ++missing;
    const std::uint64_t others = count - by_index.size() - 1;
    throw InputError("shard " + std::to_string(missing) + "/" + std::to_string(count) + " is missing" +
                     (others > 0 ? ", and " + std::to_string(others) + " more" : ""));
  }
  if (whole.identity.first != 0) whole.found = std::min(whole.found, whole.identity.first);
  return whole;
}

// The usual limit of 1024 is fewer than a cluster's shards.
void allow_many_open_files() {
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

void interleave(const std::vector<std::string>& files, std::uint64_t wanted, Answer& answer) {
  constexpr std::size_t memory = 64 << 20;
  struct Head {
    std::span<const Koopman> survivors;
    StateReader* reader;
    bool operator<(const Head& other) const { return survivors[0] > other.survivors[0]; }
  };
  allow_many_open_files();
  std::deque<StateReader> readers;
  std::priority_queue<Head> heads;
  const auto offer = [&](Head head) {
    if (head.survivors.empty()) head.survivors = head.reader->next();
    if (!head.survivors.empty()) heads.push(head);
  };
  for (const std::string& file : files) {
    offer({{}, &readers.emplace_back(file, std::clamp<std::size_t>(memory / files.size(), 1024, 1 << 20))});
  }
  std::vector<Koopman> merged;
  while (wanted > 0 && !heads.empty()) {
    const Head head = heads.top();
    heads.pop();
    const std::size_t most = std::min<std::uint64_t>(wanted, head.survivors.size());
    std::size_t taken = 1;
    while (taken < most && (heads.empty() || head.survivors[taken] < heads.top().survivors[0])) ++taken;
    merged.insert(merged.end(), head.survivors.begin(), head.survivors.begin() + taken);
    wanted -= taken;
    offer({head.survivors.subspan(taken), head.reader});
    if (merged.size() < 1 << 14) continue;
    answer.add(merged);
    merged.clear();
  }
  answer.add(merged);
}

}  // namespace

int run_merge(const MergeRequest& request) {
  require_distinct(request.output, request.files);
  Tool tool(request.tool);
  Whole whole = check_shards(request.files);
  tool.lap("check");
  whole.identity.count |= request.count;
  Answer answer(request, whole.identity);
  if (!whole.identity.count) interleave(request.files, whole.found, answer);
  answer.commit(whole.found);
  tool.lap("merge");
  tool.report();
  return exit_ok;
}

}  // namespace laurentia::polysearch
