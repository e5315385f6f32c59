#include "util/report.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <nlohmann/json.hpp>
#include <set>

namespace laurentia {
namespace {

using Json = nlohmann::ordered_json;

constexpr int schema = 1;
constexpr std::size_t most_stored_spans = 256;  // enough to draw; --trace has the rest
constexpr std::array<std::pair<const char*, Clock>, 3> clocks{
    {{"kernel_s", &Row::kernel_s}, {"run_s", &Row::run_s}, {"total_s", &Row::total_s}}};

template <class Names, class Enum>
const char* name_of(const Names& names, Enum value) {
  return names[static_cast<std::size_t>(value)];
}

const char* backend_name(const Row& row) { return row.backend == Backend::gpu ? "gpu" : "cpu"; }

// Six digits are beyond any timer's accuracy, and keep the files small.
std::string digits(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), value, std::chars_format::general, 6).ptr};
}

double rounded(double value) { return std::stod(digits(value)); }

// File names need not be UTF-8.
std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json object_of(const Values& values) {
  Json object = Json::object();
  for (const auto& entry : values) {
    std::visit([&](const auto& value) { object[entry.first] = value; }, entry.second);
  }
  return object;
}

Json object_of(const Summary& summary) {
  std::vector<double> samples = summary.samples;
  std::ranges::transform(samples, samples.begin(), rounded);
  return {{"median", rounded(summary.median)},
          {"min", rounded(summary.min)},
          {"max", rounded(summary.max)},
          {"spread", rounded(summary.spread)},
          {"samples", samples}};
}

void add_times(Json& json, const Row& row) {
  json["threads"] = row.threads;
  json["cache"] = row.cache;
  json["flags"] = row.flags;
  json["notes"] = object_of(row.notes);
  for (const auto& [name, clock] : clocks) {
    if (row.*clock) json[name] = object_of(*(row.*clock));
  }
  for (std::size_t stage = 0; stage < stage_names.size(); ++stage) {
    if (row.stages[stage]) json["stages_s"][stage_names[stage]] = rounded(*row.stages[stage]);
  }
  if (!row.overlap) return;
  json["overlap"] = {{"share", rounded(row.overlap->share)}, {"bound", row.overlap->bound}};
  json["timeline_complete"] = row.timeline.size() <= most_stored_spans;
  for (const Span& span : std::span(row.timeline).first(std::min(row.timeline.size(), most_stored_spans))) {
    json["timeline"].push_back({{"activity", name_of(activity_names, span.activity)},
                                {"lane", span.lane},
                                {"start_s", rounded(span.start_s)},
                                {"end_s", rounded(span.end_s)}});
  }
}

Json object_of(const Row& row) {
  Json json{{"case", row.info.name},
            {"variant", row.variant},
            {"status", name_of(status_names, row.status)},
            {"role", name_of(role_names, row.role)},
            {"backend", backend_name(row)},
            {"bytes", row.info.bytes},
            {"items", row.info.items},
            {"unit", row.info.unit},
            {"parameters", object_of(row.info.parameters)}};
  if (!row.info.series.empty()) json["series"] = row.info.series;
  if (!row.reason.empty()) json["reason"] = row.reason;
  if (row.status == Status::verified) json["checked_against"] = row.info.checked_against;
  if (row.run_s) add_times(json, row);
  return json;
}

// A spreadsheet would run a cell that starts like a formula; a leading apostrophe keeps it text.
std::string text_cell(std::string text) {
  if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

}  // namespace

// One row to a line: small, and still fit for grep and diff.
std::string to_json(const Report& report) {
  std::string text = "{\"schema\": " + std::to_string(schema) + ", \"benchmark\": " + dump(report.benchmark) +
                     ",\n \"environment\": " + dump(object_of(report.environment)) + ",\n \"results\": [";
  for (const Row& row : report.rows)
    text += (&row == report.rows.data() ? "\n  " : ",\n  ") + dump(object_of(row));
  return text + "]}\n";
}

std::string to_csv(const Report& report) {
  std::string text = "benchmark,case,variant,status,role,backend,bytes,items,unit";
  for (const auto& [name, clock] : clocks) text += std::string(",") + name + "," + name + "_spread";
  for (const char* stage : stage_names) text += std::string(",stage_") + stage + "_s";
  text += ",flags,reason\n";

  for (const Row& row : report.rows) {
    text += text_cell(report.benchmark) + "," + text_cell(row.info.name) + "," + text_cell(row.variant) +
            "," + name_of(status_names, row.status) + "," + name_of(role_names, row.role) + "," +
            backend_name(row) + "," + std::to_string(row.info.bytes) + "," + std::to_string(row.info.items) +
            "," + text_cell(row.info.unit);
    for (const auto& [name, clock] : clocks) {
      text += row.*clock ? "," + digits((row.*clock)->median) + "," + digits((row.*clock)->spread) : ",,";
    }
    for (const auto& seconds : row.stages) text += "," + (seconds ? digits(*seconds) : "");
    text += ',';
    for (const std::string& flag : row.flags) text += (&flag == row.flags.data() ? "" : " ") + flag;
    text += "," + text_cell(row.reason) + "\n";
  }
  return text;
}

// Each row is a process; each stream and each staging thread is one of its threads.
std::string to_chrome_trace(const Report& report) {
  constexpr int first_host_thread = 1000;
  Json events = Json::array();
  const auto name = [&](const char* what, int process, int thread, const std::string& text) {
    events.push_back(
        {{"ph", "M"}, {"name", what}, {"pid", process}, {"tid", thread}, {"args", {{"name", text}}}});
  };
  int process = 0;
  for (const Row& row : report.rows) {
    if (row.timeline.empty()) continue;
    const bool cut = row.timeline.size() >= Timeline::most_spans;
    name("process_name", ++process, 0, row.info.name + " " + row.variant + (cut ? " (start only)" : ""));
    std::set<int> named;
    for (const Span& span : row.timeline) {
      const bool on_host = span.activity == Activity::staging;
      const int thread = span.lane + (on_host ? first_host_thread : 1);
      if (named.insert(thread).second) {
        name("thread_name", process, thread,
             (on_host ? "host thread " : "stream ") + std::to_string(span.lane));
      }
      events.push_back({{"ph", "X"},
                        {"name", name_of(activity_names, span.activity)},
                        {"pid", process},
                        {"tid", thread},
                        {"ts", span.start_s * 1e6},
                        {"dur", (span.end_s - span.start_s) * 1e6}});
    }
  }
  return dump({{"traceEvents", std::move(events)}}) + "\n";
}

}  // namespace laurentia
