#include "util/program.hpp"

#include <cstring>
#include <map>

#include "util/build_info.hpp"
#include "util/output.hpp"
#include "util/size.hpp"
#include "util/status.hpp"

namespace laurentia {
namespace {

constexpr int most_threads = 4096;
constexpr int most_runs = 1'000'000;

template <class Choice>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Choice& choice, const std::string& help,
                        const std::map<std::string, Choice>& choices) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& entry : choices) names.push_back(entry.first);
  const auto store = [&choice, choices](const std::string& text) { choice = choices.at(text); };
  return app.add_option_function<std::string>(name, store, help)->check(CLI::IsMember(names));
}

void add_hardware_options(CLI::App& app, std::optional<int>& device, int& threads, const std::string& group) {
  app.add_option("--device", device, "The GPU to use, from 0")->group(group);
  app.add_option("--threads", threads, "CPU threads (default: all)")
      ->check(CLI::Range(1, most_threads))
      ->group(group);
}

void add_benchmark_options(CLI::App& app, Settings& settings) {
  const std::string group = "Benchmark options";
  app.option_defaults()->group(group);
  add_choice(app, "--preset", settings.preset, "The set of cases",
             {{"tiny", Preset::tiny},
              {"default", Preset::standard},
              {"full", Preset::full},
              {"sweep", Preset::sweep}});
  app.add_option("--case", settings.cases, "Only these cases, from any preset: A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--variant", settings.variants, "Only these variants: A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_flag("--list", settings.list, "List the cases and their variants");
  app.add_flag("--list-devices", settings.list_devices, "List the GPUs");
  auto* warmup = app.add_option("--warmup", settings.warmup, "Untimed runs first (default: 1)");
  auto* reps = app.add_option("--reps", settings.reps, "Timed runs (default: until the spread is small)");
  warmup->check(CLI::Range(0, most_runs));
  reps->check(CLI::Range(1, most_runs));
  app.add_option("--time-limit", settings.time_limit_s, "Seconds of sampling per variant")
      ->check(CLI::Range(0.0, 3600.0).description(""));
  app.add_flag("--once", settings.once, "One checked run with no flush or helper kernel, for profilers")
      ->excludes(warmup, reps);
  app.add_flag("--warm-cache", settings.warm_cache, "Do not flush the GPU's L2 before a timed kernel");
  add_hardware_options(app, settings.device, settings.threads, group);
  app.add_option("--seed", settings.seed, "Seed of the generated data (default: 1)")->transform(as_size());
  app.add_option("--json", settings.json, "Write the results as JSON")->type_name("FILE");
  app.add_option("--csv", settings.csv, "Write the results as CSV")->type_name("FILE");
  app.add_option("--trace", settings.trace, "Write the overlapped variants' timelines, for Perfetto")
      ->type_name("FILE");
  app.add_flag("--require-gpu", settings.require_gpu, "Fail if there is no usable GPU");
  app.option_defaults()->group("Options");
}

// Quoted so that a shell would read it back the same.
std::string command_line(const std::string& name, std::span<char*> arguments) {
  std::string line = name;
  for (const std::string_view argument : arguments) {
    const auto plain = [](unsigned char c) { return std::isalnum(c) != 0 || std::strchr("_-+=.,/:@", c); };
    const bool bare = !argument.empty() && std::ranges::all_of(argument, plain);
    line += bare ? " " : " '";
    for (const char c : argument) line += c == '\'' ? std::string("'\\''") : std::string(1, c);
    if (!bare) line += '\'';
  }
  return line;
}

// CLI11 would read 016 as octal.
void read_integers_as_decimal(CLI::App& app) {
  const auto drop_zeros = [](std::string& text) {
    while (text.size() > 1 && text[0] == '0' && std::isdigit(static_cast<unsigned char>(text[1])) != 0) {
      text.erase(0, 1);
    }
    return std::string();
  };
  for (CLI::Option* option : app.get_options()) {
    const std::string type = option->get_type_name();
    if (type.starts_with("INT") || type.starts_with("UINT"))
      option->transform(CLI::Validator(drop_zeros, ""));
  }
  for (CLI::App* command : app.get_subcommands({})) read_integers_as_decimal(*command);
}

// Otherwise `crc16 --json r.json sum FILE` would succeed and write nothing.
void refuse_ignored_options(const CLI::App& app) {
  if (app.get_subcommands().empty()) return;
  for (const CLI::Option* option : app.get_options()) {
    if (option->count() == 0) continue;
    throw InputError(option->get_name() + " before \"" + app.get_subcommands().front()->get_name() +
                     "\" belongs to the benchmark; a subcommand's options follow its name");
  }
}

}  // namespace

Program::Program(const std::string& name, const std::string& summary, const std::string& examples)
    : app_(summary, name) {
  app_.set_version_flag("--version",
                        name + " (Laurentia) " + build_info.version + ", commit " + build_info.commit);
  app_.footer("Examples:\n" + examples);
  app_.require_subcommand(0, 1);
  add_benchmark_options(app_, settings_);
}

int Program::main(int argc, char** argv, const std::function<int()>& body) {
  try {
    try {
      read_integers_as_decimal(app_);
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      app_.exit(request, text);
      print(text.str());
      return exit_ok;
    } catch (const CLI::ParseError& error) {
      throw InputError(std::string(error.what()) + " (see --help)");
    }
    refuse_ignored_options(app_);
    settings_.command = command_line(app_.get_name(), {argv + 1, argv + argc});
    return body();
  } catch (const std::exception& error) {
    tell(message_of(error));
    return exit_status_of(error);
  }
}

CLI::Validator as_size() {
  const auto convert = [](std::string& text) -> std::string {
    try {
      text = std::to_string(parse_size(text));
      return "";
    } catch (const InputError& error) {
      return error.what();
    }
  };
  return {convert, "SIZE"};
}

void add_tool_options(CLI::App& command, ToolOptions& options) {
  add_choice(command, "--backend", options.backend,
             "Default auto: whichever finishes first, start-up counted",
             {{"auto", std::nullopt}, {"cpu", Backend::cpu}, {"gpu", Backend::gpu}});
  add_hardware_options(command, options.device, options.threads, "Options");
  command.add_flag("--timing", options.timing, "Print the time of each step to standard error");
}

}  // namespace laurentia
