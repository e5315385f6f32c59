// Chooses the cases and variants, runs them, and delivers the results.
#include <omp.h>

#include <algorithm>
#include <list>
#include <set>

#include "common/host.hpp"
#include "util/benchmark.hpp"
#include "util/environment.hpp"
#include "util/output.hpp"
#include "util/report.hpp"
#include "util/sampler.hpp"
#include "util/status.hpp"
#include "util/table.hpp"

namespace laurentia {
namespace {

bool chosen(const std::vector<std::string>& names, const std::string& name) {
  return names.empty() || std::ranges::contains(names, name);
}

// A case that is asked for by name may come from any preset.
std::vector<Case> choose_cases(const Benchmark& benchmark, const Settings& settings) {
  if (settings.cases.empty()) return benchmark.cases(settings);
  std::vector<Case> cases;
  std::set<std::string> missing(settings.cases.begin(), settings.cases.end());
  Settings elsewhere = settings;
  for (const Preset preset : {settings.preset, Preset::full, Preset::standard, Preset::tiny, Preset::sweep}) {
    elsewhere.preset = preset;
    for (Case& candidate : benchmark.cases(elsewhere)) {
      if (missing.erase(candidate.info.name) > 0) cases.push_back(std::move(candidate));
    }
    if (missing.empty()) return cases;
  }
  throw InputError("no case is called " + in_quotes(*missing.begin()) + "; --list shows them");
}

void choose_variants(std::vector<Case>& cases, const Settings& settings) {
  std::set<std::string> missing(settings.variants.begin(), settings.variants.end());
  for (Case& each : cases) {
    std::erase_if(each.variants,
                  [&](const auto& variant) { return !chosen(settings.variants, variant.name); });
    for (const auto& variant : each.variants) missing.erase(variant.name);
  }
  if (!missing.empty()) {
    throw InputError("these cases have no variant called " + in_quotes(*missing.begin()) +
                     "; --list shows them");
  }
  std::erase_if(cases, [](const Case& each) { return each.variants.empty(); });
}

void list(const std::vector<Case>& cases) {
  for (const Case& each : cases) {
    std::string line = each.info.name + "\t";
    for (const auto& variant : each.variants) line += variant.name + ",";
    line.back() = '\n';
    print(line);
  }
}

// Empty if it fits.
std::string shortage(const char* kind, std::uint64_t needed, std::size_t free) {
  const std::size_t usable = free - free / 16;
  if (needed <= usable) return "";
  return std::string("not enough ") + kind + " memory: " + describe_bytes(static_cast<double>(needed)) +
         " needed, " + describe_bytes(static_cast<double>(usable)) + " available";
}

// A few percent over is within the noise of two measurements.
void flag_above_ceiling(std::vector<Row>& rows) {
  for (const Row& ceiling : rows) {
    if (ceiling.status != Status::ceiling) continue;
    const Clock clock = ceiling.kernel_s ? &Row::kernel_s : &Row::run_s;
    for (Row& row : rows) {
      const bool comparable = row.status == Status::verified && row.backend == ceiling.backend && row.*clock;
      if (comparable && (row.*clock)->median * 1.03 < (ceiling.*clock)->median) {
        row.flags.emplace_back("above-ceiling");
      }
    }
  }
}

class Runner {
 public:
  Runner(const Benchmark& benchmark, const Settings& settings, const std::vector<Case>& cases)
      : settings_(settings), must_fit_(benchmark.users_own || !settings.cases.empty()), sampler_(settings) {
    const bool wants_gpu = std::ranges::any_of(cases, [](const Case& each) {
      return std::ranges::contains(each.variants, Backend::gpu, &Variant<Problem>::backend);
    });
    std::optional<double> init_s;
    try {
      if (wants_gpu || settings.require_gpu || settings.device) init_s = start_gpu(settings.device);
    } catch (const ResourceError& error) {
      if (settings.require_gpu) throw;
      no_gpu_ = error.what();
      tell("skipping the GPU variants: " + no_gpu_);
    }
    report_ = {benchmark.name, describe_environment(settings, init_s), {}};
  }

  void run(const Case& each) {
    std::vector<Row> rows;
    std::unique_ptr<Problem> problem;
    const std::string no_host = shortage("host", each.info.host_bytes, free_host_bytes());
    if (must_fit_ && !no_host.empty()) throw ResourceError(no_host);
    for (const auto& variant : each.variants) {
      Row& row = rows.emplace_back(Row{each.info, variant.name, variant.role, variant.backend});
      row.reason = !no_host.empty() ? no_host : obstacle(each.info, variant);
      if (!row.reason.empty()) continue;
      if (!problem) problem = each.create();
      measure(variant, *problem, row);
    }
    flag_above_ceiling(rows);
    show(case_table(rows, no_gpu_));
    std::ranges::move(rows, std::back_inserter(report_.rows));
  }

  // A result file sent to standard output has it to itself.
  void show(const std::string& text) const {
    const bool taken =
        settings_.tables_to_stderr || settings_.json == "-" || settings_.csv == "-" || settings_.trace == "-";
    taken ? static_cast<void>(std::fputs(text.c_str(), stderr)) : print(text);
  }

  const Report& report() const { return report_; }
  int status() const { return status_; }

 private:
  std::string obstacle(const CaseInfo& info, const Variant<Problem>& variant) {
    if (variant.backend == Backend::cpu) return variant.unavailable;
    if (!no_gpu_.empty()) return no_gpu_;
    if (!variant.unavailable.empty()) return variant.unavailable;
    // After a device fault even this fails. The variant then fails too, and says why.
    std::size_t free = 0;
    std::size_t total = 0;
    if (cudaMemGetInfo(&free, &total) != cudaSuccess) return "";
    std::string no_room = shortage("device", std::max(info.device_bytes, variant.device_bytes), free);
    // A hungry variant that was not named gives way to those that fit.
    const bool insisted = !settings_.variants.empty() || !shortage("device", info.device_bytes, free).empty();
    if (must_fit_ && insisted && !no_room.empty()) throw ResourceError(no_room);
    return no_room;
  }

  void measure(const Variant<Problem>& variant, Problem& problem, Row& row) {
    try {
      sampler_.measure(variant, problem, row);
      if (row.status == Status::wrong) status_ = exit_wrong;
    } catch (const std::exception& error) {
      row.status = Status::failed;
      row.reason = message_of(error);
      if (status_ == exit_ok) status_ = exit_status_of(error);
    }
    if (!row.reason.empty()) {
      tell(row.info.name + ", " + row.variant + (row.status == Status::wrong ? ": wrong answer: " : ": ") +
           row.reason);
    }
  }

  const Settings& settings_;
  bool must_fit_;
  Sampler sampler_;
  std::string no_gpu_;
  Report report_;
  int status_ = exit_ok;
};

struct ResultFile {
  ResultFile(const std::string& path, std::string (*how)(const Report&)) : output(path), render(how) {}
  Output output;
  std::string (*render)(const Report&);
};

std::list<ResultFile> open_result_files(const Settings& settings, std::vector<std::string> in_use) {
  std::list<ResultFile> files;
  for (const auto& [path, render] :
       {std::pair{settings.json, &to_json}, {settings.csv, &to_csv}, {settings.trace, &to_chrome_trace}}) {
    if (path.empty()) continue;
    require_distinct(path, in_use);
    in_use.push_back(path);
    files.emplace_back(path, render);
  }
  return files;
}

}  // namespace

int run_benchmark(const Benchmark& benchmark, const Settings& settings) {
  if (settings.list_devices) {
    print(list_devices());
    return exit_ok;
  }
  if (settings.threads > 0) omp_set_num_threads(settings.threads);
  std::vector<Case> cases = choose_cases(benchmark, settings);
  choose_variants(cases, settings);
  if (settings.list) {
    list(cases);
    return exit_ok;
  }

  std::list<ResultFile> files = open_result_files(settings, benchmark.inputs);
  Runner runner(benchmark, settings, cases);
  runner.show(heading(runner.report()));
  for (const Case& each : cases) runner.run(each);

  for (ResultFile& file : files) {
    file.output.write(file.render(runner.report()));
    file.output.flush();
  }
  for (ResultFile& file : files) file.output.commit();
  return runner.status();
}

}  // namespace laurentia
