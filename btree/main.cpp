#include "btree/tool/subcommands.hpp"
#include "btree/wrapper.hpp"
#include "util/program.hpp"

namespace laurentia::btree {
namespace {

template <class Choice, std::size_t N>
void add_choice(CLI::App& app, const std::string& name, Choice& choice,
                const std::array<const char*, N>& words, const std::string& help) {
  const std::vector<std::string> names(words.begin(), words.end());
  const auto store = [&choice, names](const std::string& word) {
    choice = static_cast<Choice>(std::ranges::find(names, word) - names.begin());
  };
  app.add_option_function<std::string>(name, store, help)->check(CLI::IsMember(names));
}

// Any of these replaces the preset by one case.
constexpr const char* own_case = "Your own case";

void add_workload_options(CLI::App& app, Workload& workload) {
  app.option_defaults()->group(own_case);
  add_choice(app, "--operation", workload.operation, operation_names,
             "Default: find, or count if --range is given");
  app.add_option("--keys", workload.keys, "Keys in the tree (default: 1Mi)")->transform(as_size());
  app.add_option("--queries,--batch", workload.batch,
                 "Queries, or keys to insert or erase (default: 4Mi; 4Ki scans)")
      ->transform(as_size());
  app.add_option("--hit-rate", workload.hit_rate, "The share of queries whose key is present (default: 1)");
  add_choice(app, "--distribution", workload.distribution, distribution_names,
             "Of the keys (default: uniform)");
  app.add_option("--range", workload.range, "Entries in a range (default: 1000)")->transform(as_size());
  app.add_option("--bits", workload.bits, "Of a key and of a value (default: 32)")
      ->check(CLI::IsMember({32, 64}));
  app.add_flag("--sorted", workload.sorted, "Give the queries in ascending order");
  app.option_defaults()->group("Options");
}

int run_own_or_preset(const CLI::App& app, Workload workload, const Settings& settings) {
  const auto given = [](const CLI::Option* option) {
    return option->get_group() == own_case && option->count() > 0;
  };
  if (app.get_options(given).empty()) return run_benchmark({"btree", preset_cases}, settings);
  if (app.count("--operation") == 0 && app.count("--range") > 0) workload.operation = Operation::count;
  if (app.count("--queries") == 0 && workload.operation == Operation::scan) workload.batch = 1 << 12;
  workload.seed = settings.seed;
  return run_benchmark({"btree", [&](const Settings&) { return std::vector{users_case(workload)}; }, true},
                       settings);
}

class Subcommands {
 public:
  explicit Subcommands(CLI::App& app) : app_(app) {
    add_rodinia("file", "command", "Rodinia's interface: run a file of commands on a file of keys");
    add_rodinia("command", "file", "").group("");  // Rodinia takes its two files in either order

    CLI::App& find = add_lookup("find", find_keys, "Print each query and its value, or -");
    find.add_option("QUERIES", request_.questions, "One key to a line")->required();
    CLI::App& count = add_lookup("count", count_ranges, "Print each range and the number of keys in it");
    count.add_option("RANGES", request_.questions, "A low and a high key to a line, both included")
        ->required();
    CLI::App& scan = add_lookup("scan", scan_range, "Print the keys and values of a range, in order");
    scan.add_option("LO", request_.low, "The lowest key")->required();
    scan.add_option("HI", request_.high, "The highest key")->required();

    CLI::App& generate =
        add("generate", generate_keys, "Write the keys from 0 to COUNT - 1 in Rodinia's format");
    generate.add_option("COUNT", request_.count, "1000000 gives Rodinia's mil.txt")
        ->required()
        ->transform(as_size());
  }

  int run(const CLI::App& chosen) const { return actions_.at(chosen.get_name())(request_); }

 private:
  using Action = int (*)(const Request&);

  CLI::App& add(const std::string& name, Action action, const std::string& summary,
                const std::string& usual_output = "standard output") {
    CLI::App& command = *app_.add_subcommand(name, summary);
    command.add_option("-o,--output", request_.output, "Default: " + usual_output)->type_name("FILE");
    actions_[name] = action;
    return command;
  }

  CLI::App& add_rodinia(const std::string& name, const std::string& second_word, const std::string& summary) {
    CLI::App& command = add(name, run_commands, summary, "output.txt");
    for (const std::string& word : {name, second_word}) {
      if (word != name) command.add_option(word, "This very word")->required()->check(CLI::IsMember({word}));
      if (word == "file")
        command.add_option("KEYS", request_.keys, "A count, then one key to a line")->required();
      if (word == "command") {
        command
            .add_option("COMMANDS", request_.questions,
                        "k N, j N SIZE, i KEY, d KEY, f KEY, p KEY, r LO HI, l, t, v, x, q")
            ->required();
      }
    }
    add_tool_options(command, request_.options);
    return command;
  }

  CLI::App& add_lookup(const std::string& name, Action action, const std::string& summary) {
    CLI::App& command = add(name, action, summary);
    command.add_option("KEYS", request_.keys, "A key, or a key and a value, to a line")->required();
    command
        .add_option("--format", request_.format,
                    "Whether KEYS starts with a count, where that is not evident")
        ->check(CLI::IsMember({"rodinia", "list"}));
    add_tool_options(command, request_.options);
    return command;
  }

  CLI::App& app_;
  Request request_;
  std::map<std::string, Action> actions_;
};

}  // namespace
}  // namespace laurentia::btree

int main(int argc, char** argv) {
  using namespace laurentia;
  Program program("btree", "An ordered index: times its lookups and updates, or runs them on your files.",
                  "  btree --keys 16Mi --queries 1e7 --distribution clustered --hit-rate 0.5\n"
                  "  btree generate 1000000 -o mil.txt\n"
                  "  btree file mil.txt command command.txt\n"
                  "  btree find keys.csv queries.txt\n"
                  "  btree count keys.csv ranges.csv\n"
                  "  btree scan keys.csv -10 500");
  CLI::App& app = program.app();
  btree::Workload workload;
  btree::add_workload_options(app, workload);
  btree::Subcommands subcommands(app);
  return program.main(argc, argv, [&] {
    const auto chosen = app.get_subcommands();
    return chosen.empty() ? btree::run_own_or_preset(app, workload, program.settings())
                          : subcommands.run(*chosen[0]);
  });
}
