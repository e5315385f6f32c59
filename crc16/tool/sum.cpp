// `crc16 sum`, with and without --check.
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <list>

#include "crc16/tool/commands.hpp"
#include "crc16/tool/list.hpp"
#include "crc16/tool/summer.hpp"

namespace laurentia::crc {
namespace {

std::vector<Source> sources_of(const SumOptions& options) {
  return options.sources.empty() ? std::vector<Source>{{Source::Kind::file, "-"}} : options.sources;
}

// As many as are summed together. What is not a file gets the empty path, which names none.
std::vector<std::string> next_paths(std::span<const Source> sources) {
  std::vector<std::string> paths(std::min(sources.size(), Summer::files_at_once));
  for (std::size_t i = 0; i < paths.size(); ++i) {
    if (sources[i].kind == Source::Kind::file) paths[i] = sources[i].argument;
  }
  return paths;
}

std::uint64_t crc_of(const Source& source, Summer& summer, Answers& answers) {
  if (source.kind == Source::Kind::file) return summer.of_file(source.argument, answers);
  return summer.of_bytes(
      bytes_of(source.kind == Source::Kind::hex ? parse_hex_bytes(source.argument) : source.argument));
}

std::string counted(std::size_t count, const char* one, const char* many) {
  return std::to_string(count) + " " + (count == 1 ? one : many);
}

class Checker {
 public:
  Checker(const SumOptions& options, Tool& tool) : options_(options), tool_(tool) {}

  void check_list(const std::string& path, const CrcModel& model) {
    const std::size_t seen_before = matched_ + mismatched_ + unreadable_ + damaged_;
    list_is_stdin_ = path == "-";
    const auto on_entry = [&](const ListEntry& entry) {
      if (entry.model != waiting_model_ || waiting_names_.size() == Summer::files_at_once) check_waiting();
      waiting_model_ = entry.model;
      waiting_names_.push_back(entry.name);
      waiting_sums_.push_back(entry.crc);
    };
    const auto on_other = [&](const std::string& message, bool damaged) {
      check_waiting();
      damaged_ += damaged ? 1 : 0;
      if (damaged || !options_.status_only) answers_.complain(message);
    };
    try {
      ListReader::read(path, model, {on_entry, on_other});
      check_waiting();
      if (seen_before == matched_ + mismatched_ + unreadable_ + damaged_) {
        throw InputError((path == "-" ? "standard input" : path) +
                         (options_.ignore_missing ? ": no file was verified" : ": no checksum lines"));
      }
    } catch (const InputError& error) {
      check_waiting();
      answers_.complain(error.what());
      bad_list_ = true;
    }
  }

  int finish() {
    answers_.commit();
    if (!options_.status_only) {
      if (damaged_ != 0) tell(counted(damaged_, "line is", "lines are") + " improperly formatted");
      if (unreadable_ != 0) tell(counted(unreadable_, "listed file", "listed files") + " could not be read");
      if (mismatched_ != 0) tell(counted(mismatched_, "checksum", "checksums") + " did NOT match");
    }
    if (mismatched_ + unreadable_ != 0) return exit_wrong;
    return bad_list_ || damaged_ != 0 ? exit_usage : exit_ok;
  }

 private:
  void check_waiting() {
    if (waiting_names_.empty()) return;
    Summer& summer = summer_for(waiting_model_);
    const std::vector<std::optional<std::uint64_t>> known = summer.of_short_files(waiting_names_);
    for (std::size_t i = 0; i < known.size(); ++i)
      check_file(summer, waiting_names_[i], waiting_sums_[i], known[i]);
    waiting_names_.clear();
    waiting_sums_.clear();
  }

  void check_file(Summer& summer, const std::string& name, std::uint64_t listed,
                  std::optional<std::uint64_t> known) {
    if (options_.ignore_missing && !known && name != "-" && access(name.c_str(), F_OK) != 0 &&
        errno == ENOENT)
      return;
    try {
      if (name == "-" && list_is_stdin_) throw InputError("standard input is the list itself");
      const bool matches = (known ? *known : summer.of_file(name, answers_)) == listed;
      ++(matches ? matched_ : mismatched_);
      if (!matches || !options_.quiet) say(name, matches ? "OK" : "FAILED");
    } catch (const InputError& error) {
      ++unreadable_;
      answers_.complain(error.what());
      say(name, "FAILED open or read");
    }
  }

  void say(std::string_view name, std::string_view verdict) {
    if (!options_.status_only) answers_.write(verdict_line(name, verdict));
  }

  // A tagged list may alternate between a few models.
  Summer& summer_for(const CrcModel& model) {
    constexpr std::size_t most_kept = 4;
    const auto found = std::ranges::find(summers_, model, &Summer::model);
    if (found != summers_.end()) return *found;
    if (summers_.size() == most_kept) summers_.pop_front();
    return summers_.emplace_back(model, tool_);
  }

  const SumOptions& options_;
  Tool& tool_;
  Answers answers_;
  std::list<Summer> summers_;
  std::size_t matched_ = 0, mismatched_ = 0, unreadable_ = 0, damaged_ = 0;
  bool bad_list_ = false;
  bool list_is_stdin_ = false;

  // A run of entries with one model, which are summed together.
  CrcModel waiting_model_;
  std::vector<std::string> waiting_names_;
  std::vector<std::uint64_t> waiting_sums_;
};

}  // namespace

int sum(const SumOptions& options) {
  Tool tool(options.tool);
  Summer summer(choose_model(options.model), tool);
  Answers answers;
  int status = exit_ok;
  const std::vector<Source> sources = sources_of(options);
  std::vector<std::optional<std::uint64_t>> known;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const std::size_t place = i % Summer::files_at_once;
    if (place == 0) known = summer.of_short_files(next_paths(std::span(sources).subspan(i)));
    try {
      const std::uint64_t crc = known[place] ? *known[place] : crc_of(sources[i], summer, answers);
      answers.write(list_line(summer.model(), crc, sources[i].argument, options.tagged));
    } catch (const InputError& error) {
      answers.complain(error.what());
      status = exit_usage;
    }
  }
  answers.commit();
  tool.lap("read and sum");
  tool.report();
  return status;
}

int check_lists(const SumOptions& options) {
  Tool tool(options.tool);
  const CrcModel model = choose_model(options.model);
  Checker checker(options, tool);
  for (const Source& list : sources_of(options)) checker.check_list(list.argument, model);
  const int status = checker.finish();
  tool.lap("read and sum");
  tool.report();
  return status;
}

}  // namespace laurentia::crc
