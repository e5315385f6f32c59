#include "polysearch/tool/commands.hpp"
#include "polysearch/wrapper.hpp"
#include "util/program.hpp"

namespace laurentia::polysearch {
namespace {

CLI::App& add_command(CLI::App& app, const char* name, const char* summary, const std::string& examples,
                      Request& request) {
  CLI::App& command = *app.add_subcommand(name, summary);
  command.footer("Examples:\n" + examples);
  command.add_flag("--json", request.json, "Print the answer as JSON");
  return command;
}

void add_long_work(CLI::App& command, Request& request) {
  command.add_flag("--yes", request.yes, "Go ahead even if it would take over an hour");
  add_tool_options(command, request.tool);
}

std::array<CLI::Option*, 3> add_goal(CLI::App& command, Goal& goal) {
  return {command.add_option("--width", goal.width, "Bits of the CRC, 3 to 64"),
          command.add_option("--data-bits", goal.data_bits, "Bits of the message, without the CRC")
              ->transform(as_size()),
          command.add_option("--hd", goal.hd, "Hamming distance: every error of fewer bits is detected")};
}

void add_notation(CLI::App& command, Notation& notation) {
  const std::vector<std::string> names(notation_names.begin(), notation_names.end());
  const auto choose = [&notation, names](const std::string& name) {
    notation = static_cast<Notation>(std::ranges::find(names, name) - names.begin());
  };
  command.add_option_function<std::string>("--notation", choose, "Of lists, in and out (default: koopman)")
      ->check(CLI::IsMember(names));
}

void add_list_options(CLI::App& command, ListRequest& request) {
  command.add_flag("--count", request.count, "Print only how many there are");
  command.add_option("-o,--output", request.output, "Write here, and not to standard output")
      ->type_name("FILE");
  add_notation(command, request.notation);
}

void add_choice(CLI::App& command, Choice& choice) {
  constexpr std::array meanings{"Without the +1: 0x8810", "With every term: 0x11021",
                                "Without the top term: 0x1021 --width 16",
                                "The normal form, mirrored: 0x8408 --width 16"};
  const char* group = "The polynomial, as one of";
  for (std::size_t i = 0; i < meanings.size(); ++i) {
    command.add_option(std::string("--") + notation_names[i], choice.by_notation[i], meanings[i])
        ->type_name("HEX")
        ->group(group);
  }
  command.add_option("-m,--model", choice.model, "A name from `crc16 models`")
      ->type_name("NAME")
      ->group(group);
  command.add_option("--width", choice.width, "For --normal and --reversed")
      ->check(CLI::Range(least_width, most_width));
  command.add_option("POLY", choice.bare)->group("");
}

CLI::App& add_search(CLI::App& app, SearchRequest& request) {
  CLI::App& command =
      add_command(app, "search", "List every polynomial that reaches a Hamming distance at a length",
                  "  polysearch search --width 16 --data-bits 128 --hd 6\n"
                  "  polysearch search --width 32 --data-bits 12112 --hd 6 --checkpoint state -o hd6.txt\n"
                  "  polysearch search --width 32 --data-bits 200 --hd 8 --candidates hd6.txt\n"
                  "  mpirun -n 8 polysearch search --width 36 --data-bits 40000 --hd 6 --shard auto -o part",
                  request);
  for (CLI::Option* option : add_goal(command, request.goal)) option->required();
  command.add_option("--candidates", request.candidates, "Test only the polynomials listed here")
      ->type_name("FILE");
  command.add_flag("--both", request.both, "List both of each reciprocal pair, not just the smaller");
  command.add_option("--max-terms", request.max_terms, "Only those with at most this many terms")
      ->check(CLI::Range(2, most_width + 1));
  command.add_option("--first", request.first, "Stop at this many")
      ->transform(as_size())
      ->check(CLI::Range(std::int64_t{1}, INT64_MAX).description(""));
  add_list_options(command, request);
  command.add_option("--checkpoint", request.checkpoint, "Save progress here, and resume from it")
      ->type_name("FILE");
  command
      .add_option("--shard", request.shard, "Do share I of N, from 0, for `merge`; auto asks mpirun or srun")
      ->type_name("I/N|auto");
  add_long_work(command, request);
  return command;
}

CLI::App& add_merge(CLI::App& app, MergeRequest& request) {
  CLI::App& command = add_command(app, "merge", "Join the shards of a search",
                                  "  polysearch merge part.* -o all.txt", request);
  command.add_option("files", request.files, "Every shard, in any order")->required()->type_name("FILE");
  add_list_options(command, request);
  command.add_flag("--timing", request.tool.timing, "Print the time of each step to standard error");
  return command;
}

CLI::App& add_profile(CLI::App& app, ProfileRequest& request) {
  CLI::App& command = add_command(app, "profile", "Show how good one polynomial is, at every length",
                                  "  polysearch profile --model CRC-32 --data-bits 12112\n"
                                  "  polysearch profile --normal 0x1021 --width 16 --json > xmodem.json",
                                  request);
  add_choice(command, request.choice);
  command.add_option("--data-bits", request.data_bits, "Also give the Hamming distance at this length")
      ->transform(as_size());
  command.add_option("--time-limit", request.seconds, "Seconds before lower bounds are given (default: 10)")
      ->check(CLI::Range(0.0, 1e9).description(""));
  add_tool_options(command, request.tool);
  return command;
}

CLI::App& add_weights(CLI::App& app, WeightsRequest& request) {
  CLI::App& command =
      add_command(app, "weights", "Count the undetected errors of each weight",
                  "  polysearch weights --model CRC-32 --data-bits 12112 --max-weight 4 --ber 1e-7", request);
  add_choice(command, request.choice);
  command.add_option("--data-bits", request.data_bits, "Bits of the message, without the CRC")
      ->required()
      ->transform(as_size());
  command.add_option("--max-weight", request.max_weight, "Count errors of up to this many bits")->required();
  command.add_option("--ber", request.bit_error_rate, "Also give the risk at this bit error rate");
  add_long_work(command, request);
  return command;
}

CLI::App& add_best(CLI::App& app, BestRequest& request) {
  CLI::App& command = add_command(
      app, "best", "Find a width's longest length at each Hamming distance",
      "  polysearch best --width 16\n  polysearch best --width 24 --hd 6 --notation normal", request);
  command.add_option("--width", request.width, "Bits of the CRC, 3 to 64")->required();
  command.add_option("--hd", request.hd, "Only this Hamming distance");
  add_notation(command, request.notation);
  add_long_work(command, request);
  return command;
}

CLI::App& add_hdlen(CLI::App& app, HdlenRequest& request) {
  CLI::App& command = add_command(app, "hdlen", "Stand in for Koopman's hdlen",
                                  "  polysearch hdlen 0x82608edb 5 7\n  polysearch search --width 16 "
                                  "--data-bits 128 --hd 6 | polysearch hdlen",
                                  request);
  command.add_option("arguments", request.arguments, "With no polynomial, they are read from standard input")
      ->expected(0, 3)
      ->type_name("[0xPOLY] [START_HD STOP_HD]");
  command.add_option("--time-limit", request.seconds, "Seconds for each polynomial (default: 60)")
      ->check(CLI::Range(0.0, 1e9).description(""));
  add_tool_options(command, request.tool);
  return command;
}

}  // namespace
}  // namespace laurentia::polysearch

int main(int argc, char** argv) {
  using namespace laurentia;
  using namespace polysearch;
  Program program("polysearch",
                  "Finds and judges CRC polynomials. With no subcommand, it runs the benchmark.",
                  "  polysearch --width 20 --data-bits 256 --hd 6\n"
                  "  polysearch profile --model CRC-32\n"
                  "  polysearch search --width 16 --data-bits 128 --hd 6\n"
                  "  polysearch best --width 16");
  CLI::App& app = program.app();
  Goal goal;
  const auto own = add_goal(app, goal);
  for (std::size_t i = 0; i < own.size(); ++i) own[i]->needs(own[(i + 1) % own.size()]);

  SearchRequest search;
  ProfileRequest profile;
  WeightsRequest weights;
  BestRequest best;
  HdlenRequest hdlen;
  MergeRequest merge;
  const std::pair<const CLI::App&, std::function<int()>> commands[]{
      {add_search(app, search), [&] { return run_search(search); }},
      {add_profile(app, profile), [&] { return run_profile(profile); }},
      {add_weights(app, weights), [&] { return run_weights(weights); }},
      {add_best(app, best), [&] { return run_best(best); }},
      {add_hdlen(app, hdlen), [&] { return run_hdlen(hdlen); }},
      {add_merge(app, merge), [&] { return run_merge(merge); }}};

  return program.main(argc, argv, [&] {
    for (const auto& [command, run] : commands) {
      if (command.parsed()) return run();
    }
    const auto own_cases = [&](const Settings& settings) {
      return std::vector{own_search_case(goal, settings)};
    };
    return run_benchmark(own[0]->count() == 0 ? Benchmark{"polysearch", preset_cases}
                                              : Benchmark{"polysearch", own_cases, true},
                         program.settings());
  });
}
