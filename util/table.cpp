#include "util/table.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "util/size.hpp"

namespace laurentia {
namespace {

using Cells = std::vector<std::vector<std::string>>;

std::string joined(const std::vector<std::string>& parts, std::string_view between) {
  return parts | std::views::join_with(between) | std::ranges::to<std::string>();
}

// The first line is the header. Columns with nothing under it are dropped.
std::string align(const Cells& cells) {
  std::vector<std::string> lines(cells.size());
  for (std::size_t column = 0; column < cells.front().size(); ++column) {
    std::size_t width = 0;
    for (const auto& line : std::span(cells).subspan(1)) width = std::max(width, line[column].size());
    if (width == 0) continue;
    width = std::max(width, cells.front()[column].size());
    for (std::size_t line = 0; line < cells.size(); ++line) {
      const std::string& cell = cells[line][column];
      lines[line] +=
          column == 0 ? std::format("  {:<{}}", cell, width) : std::format("  {:>{}}", cell, width);
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return cells.size() > 1 ? joined(lines, "\n") + "\n" : "";
}

std::string text_of(const Values& values, const std::string& name) {
  return std::visit([](const auto& value) { return std::format("{}", value); }, values.at(name));
}

std::string times(double ratio) {
  return ratio < 999.5 ? std::format("{:.3g}x", ratio) : std::format("{:.0f}x", ratio);
}

bool is_tuned(const Row& row, Backend backend) { return row.role == Role::tuned && row.backend == backend; }

// A ceiling limits one clock; its other times mean nothing.
bool counts_on(const Row& row, Clock clock) {
  return row.*clock &&
         (row.status != Status::ceiling || (clock == &Row::kernel_s) == row.kernel_s.has_value());
}

// One clock for the whole table, so that no ratio mixes two.
std::string ratio_table(const std::vector<Row>& rows, Clock clock, const char* title) {
  Cells cells{{title, "median", "spread", "rate"}};
  std::vector<const Row*> yardsticks;
  for (const Row& row : rows) {
    if (!counts_on(row, clock) || row.role == Role::rung || is_tuned(row, Backend::gpu)) continue;
    yardsticks.push_back(&row);
    cells[0].push_back("vs " + row.variant);
  }
  for (const Row& row : rows) {
    if (!counts_on(row, clock)) continue;
    const Summary& own = *(row.*clock);
    cells.push_back({row.variant, describe_seconds(own.median),
                     own.samples.size() > 1 ? std::format("{:.1f}%", 100 * own.spread) : "",
                     own.median > 0 ? describe_rate(row.work() / own.median, row.info.unit) : ""});
    for (const Row* other : yardsticks) {
      cells.back().push_back(other == &row || own.median <= 0 ? ""
                                                              : times((other->*clock)->median / own.median));
    }
  }
  return cells.size() > 1 ? "\n" + align(cells) : "";
}

std::string end_to_end_verdict(const std::vector<Row>& rows) {
  const auto best = [&](Backend backend) {
    double seconds = 0;
    for (const Row& row : rows) {
      if (row.status != Status::verified || !is_tuned(row, backend)) continue;
      seconds = seconds > 0 ? std::min(seconds, row.run_s->median) : row.run_s->median;
    }
    return seconds;
  };
  const double cpu = best(Backend::cpu);
  const double gpu = best(Backend::gpu);
  return cpu > 0 && cpu < gpu ? std::format("  End to end, the CPU wins here by {}.\n", times(gpu / cpu))
                              : "";
}

std::string remarks(const std::vector<Row>& rows, const std::string& already_said) {
  std::string text;
  std::vector<std::string> skipped;
  for (const Row& row : rows) {
    std::vector<std::string> said = row.flags;
    if (row.overlap) {
      said.push_back(
          std::format("{:.0f}% overlapped, bound by {}", 100 * row.overlap->share, row.overlap->bound));
    }
    if (row.notes.contains("method")) said.push_back(text_of(row.notes, "method"));
    if (!row.reason.empty() && row.reason == already_said) {
      skipped.push_back(row.variant);
    } else if (!row.reason.empty()) {
      said.push_back(std::format("{}: {}", status_names[static_cast<std::size_t>(row.status)], row.reason));
    }
    if (!said.empty()) text += std::format("  {}: {}\n", row.variant, joined(said, "; "));
  }
  if (!skipped.empty()) text += std::format("  skipped without a GPU: {}\n", joined(skipped, ", "));
  text += end_to_end_verdict(rows);
  return text.empty() ? text : "\n" + text;
}

}  // namespace

std::string heading(const Report& report) {
  const Values& facts = report.environment;
  const std::string gpu = facts.contains("gpu")
                              ? std::format("{} (init {}) and ", text_of(facts, "gpu"),
                                            describe_seconds(std::get<double>(facts.at("init_s"))))
                              : "";
  return std::format("{} on {}{}, {} threads\n", report.benchmark, gpu, text_of(facts, "cpu"),
                     text_of(facts, "threads"));
}

std::string stage_table(const std::vector<std::pair<std::string, StageTimes>>& runs) {
  Cells cells{{"stages"}};
  cells[0].insert(cells[0].end(), stage_names.begin(), stage_names.end());
  cells[0].emplace_back("total");
  for (const auto& [name, stages] : runs) {
    cells.push_back({name});
    const double total = stages.total_s();
    for (const auto& seconds : stages) {
      // Every run starts in `prepare`, also one that has nothing to prepare.
      const bool shown = seconds && (&seconds != stages.data() || *seconds > 30e-6);
      cells.back().push_back(shown ? std::format("{} {:3.0f}%", describe_seconds(*seconds),
                                                 total > 0 ? 100 * *seconds / total : 0)
                                   : "");
    }
    cells.back().push_back(describe_seconds(total));
  }
  return align(cells);
}

std::string case_table(const std::vector<Row>& rows, const std::string& already_said) {
  const CaseInfo& info = rows.front().info;
  std::vector<std::pair<std::string, StageTimes>> runs;
  for (const Row& row : rows) {
    if (row.run_s) runs.emplace_back(row.variant, row.stages);
  }
  const std::string work =
      info.unit == "B" ? describe_bytes(rows.front().work()) : std::format("{} {}", info.items, info.unit);
  // With no copies anywhere, the run clock would repeat the kernel clock.
  const bool copies = std::ranges::any_of(
      rows, [](const Row& row) { return row.run_s && row.stages.run_s() != row.stages.of(Stage::kernel); });
  return std::format("\n{}: {}, checked against {}\n", info.name, work, info.checked_against) +
         stage_table(runs) + ratio_table(rows, &Row::kernel_s, "kernel only") +
         (copies ? ratio_table(rows, &Row::run_s, "host to host") : "") + remarks(rows, already_said);
}

}  // namespace laurentia
