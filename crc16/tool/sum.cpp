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

std::string counted(std::size_t count, const char* one, const char* many) {
  return std::to_string(count) + " " + (count == 1 ? one : many);
}

class Checker {
 public:
  Checker(const SumOptions& options, Tool& tool) : options_(options), tool_(tool) {}

  void check_list(const std::string& path, const CrcModel& model) {
    const std::size_t seen_before = matched_ + mismatched_ + unreadable_ + damaged_;
    const auto on_entry = [&](const ListEntry& entry) { check_entry(entry, path == "-"); };
    const auto on_other = [&](const std::string& message, bool damaged) {
      damaged_ += damaged ? 1 : 0;
      if (damaged || !options_.status_only) answers_.complain(message);
    };
    try {
      ListReader::read(path, model, {on_entry, on_other});
      if (seen_before == matched_ + mismatched_ + unreadable_ + damaged_) {
        throw InputError((path == "-" ? "standard input" : path) +
                         (options_.ignore_missing ? ": no file was verified" : ": no checksum lines"));
      }
    } catch (const InputError& error) {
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
  void check_entry(const ListEntry& entry, bool list_is_stdin) {
    if (options_.ignore_missing && entry.name != "-" && access(entry.name.c_str(), F_OK) != 0 && errno == ENOENT) {
      return;
    }
    try {
      if (entry.name == "-" && list_is_stdin) throw InputError("standard input is the list itself");
      const bool matches = summer_for(entry.model).of_file(entry.name, answers_) == entry.crc;
      ++(matches ? matched_ : mismatched_);
      if (!matches || !options_.quiet) say(entry, matches ? "OK" : "FAILED");
    } catch (const InputError& error) {
      ++unreadable_;
      answers_.complain(error.what());
      say(entry, "FAILED open or read");
    }
  }

  void say(const ListEntry& entry, std::string_view verdict) {
    if (!options_.status_only) answers_.write(verdict_line(entry.name, verdict));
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
};

}  // namespace

int sum(const SumOptions& options) {
  Tool tool(options.tool);
  Summer summer(choose_model(options.model), tool);
  Answers answers;
  int status = exit_ok;
  for (const auto& [kind, argument] : sources_of(options)) {
    try {
      const std::uint64_t crc =
          kind == Source::Kind::file
              ? summer.of_file(argument, answers)
              : summer.of_bytes(bytes_of(kind == Source::Kind::hex ? parse_hex_bytes(argument) : argument));
      answers.write(list_line(summer.model(), crc, argument, options.tagged));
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
