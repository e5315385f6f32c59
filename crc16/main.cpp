#include "crc16/tool/commands.hpp"
#include "crc16/wrapper.hpp"
#include "util/program.hpp"

namespace {

using namespace laurentia;
using crc::Source;

void add_model_options(CLI::App& command, crc::ModelOptions& model) {
  const std::string group = "The CRC";
  const auto flag = [&](const std::string& names, std::optional<bool>& value, const std::string& help) {
    command.add_flag_function(names, [&value](std::int64_t count) { value = count > 0; }, help)->group(group);
  };
  command.add_option("-m,--model", model.name, "A name from `crc16 models` (default: CRC-16/XMODEM)")
      ->type_name("NAME")
      ->group(group);
  command.add_option("--width", model.width, "Bits, 1 to 64; with --poly, a model of your own")->group(group);
  command.add_option("--poly", model.poly, "Such as 0x1021; the top bit may be included")
      ->type_name("HEX")
      ->group(group);
  command.add_option("--init", model.init, "The register at the start, unreflected")
      ->type_name("HEX")
      ->group(group);
  flag("--refin,!--no-refin", model.refin, "Each byte enters lowest bit first");
  flag("--refout,!--no-refout", model.refout, "Reflect the register at the end");
  command.add_option("--xorout", model.xorout, "XORed with the result")->type_name("HEX")->group(group);
}

// A command's files, --hex and --text.
class Sources {
 public:
  explicit Sources(CLI::App& command) : command_(command) {}

  CLI::Option* add(Source::Kind kind, const std::string& name, const std::string& help) {
    CLI::Option* option = command_.add_option(name, arguments_[static_cast<int>(kind)], help);
    kinds_[option] = kind;
    // With extra arguments allowed, CLI11 reads a file named "[a,b]" as a list. An endless count takes
    // any number of files without that.
    constexpr int endless = CLI::detail::expected_max_vector_size;
    if (kind == Source::Kind::file) option->expected(endless, endless)->take_all();
    return option->allow_extra_args(false);
  }

  // In the order of the command line.
  std::vector<Source> given() const {
    std::vector<Source> sources;
    std::map<const CLI::Option*, std::size_t> taken;
    for (const CLI::Option* option : command_.parse_order()) {
      const auto found = kinds_.find(option);
      if (found != kinds_.end()) sources.push_back({found->second, option->results().at(taken[option]++)});
    }
    return sources;
  }

 private:
  CLI::App& command_;
  std::vector<std::string> arguments_[3];
  std::map<const CLI::Option*, Source::Kind> kinds_;
};

void add_sum_options(CLI::App& command, Sources& sources, crc::SumOptions& options) {
  command.footer(
      "Examples:\n"
      "  crc16 sum --text 123456789\n"
      "  crc16 sum --model modbus --hex '01 03 00 00 00 0a'\n"
      "  crc16 sum --width 16 --poly 0x1021 --init 0xffff firmware.bin\n"
      "  crc16 sum --model crc32 --tag *.iso > sums.txt\n"
      "  crc16 sum --check sums.txt");
  sources.add(Source::Kind::file, "files", "Files; - or none is standard input")->type_name("FILE");
  auto* hex = sources.add(Source::Kind::hex, "--hex", "Bytes in hex; spaces, 0x and commas are fine");
  auto* text = sources.add(Source::Kind::text, "--text", "These characters, with no newline");
  auto* tag = command.add_flag("--tag", options.tagged,
                               "Print \"MODEL (name) = crc\", which --check needs no --model for");
  auto* check =
      command.add_flag("-c,--check", options.check, "The files are lists of checksums: verify them");
  check->excludes(hex, text, tag);
  command.add_flag("--quiet", options.quiet, "Print only the failures")->needs(check);
  command.add_flag("--status", options.status_only, "Print no verdicts; the exit status tells")->needs(check);
  command.add_flag("--ignore-missing", options.ignore_missing, "Pass over listed files that do not exist")
      ->needs(check);
  add_tool_options(command, options.tool);
  add_model_options(command, options.model);
}

struct OwnCase {
  crc::ModelOptions model;
  std::optional<std::string> input;
  std::optional<std::uint64_t> bytes;
  std::vector<std::uint64_t> lengths;

  void add_options(CLI::App& app) {
    auto* file = app.add_option("--input", input, "Benchmark on this file")->type_name("FILE");
    app.add_option("--n", bytes, "Benchmark on this many seeded bytes (default: 64MiB)")
        ->transform(as_size())
        ->excludes(file);
    app.add_option("--batch", lengths, "Cut them into messages: LENGTH, or SHORTEST,LONGEST")
        ->delimiter(',')
        ->expected(1, 2)
        ->transform(as_size())
        ->excludes(file);
    add_model_options(app, model);
  }

  Benchmark benchmark(const Settings& settings) const {
    if (!input && !bytes && lengths.empty() && model == crc::ModelOptions{})
      return {"crc16", crc::preset_cases};
    const CrcModel chosen = crc::choose_model(model);
    const std::uint64_t size = bytes.value_or(64 << 20);
    const Case own = input ? crc::file_case(chosen, *input)
                     : lengths.empty()
                         ? crc::message_case(chosen, size, settings.seed)
                         : crc::batch_case(chosen, size, lengths.front(), lengths.back(), settings.seed);
    return {"crc16", [own](const Settings&) { return std::vector{own}; }, true,
            input ? std::vector{*input} : std::vector<std::string>{}};
  }
};

}  // namespace

int main(int argc, char** argv) {
  Program program("crc16",
                  "Computes any CRC of up to 64 bits. With no subcommand, times the ways of doing so.",
                  "  crc16 --preset full\n"
                  "  crc16 --input disk.img --model crc32\n"
                  "  crc16 --n 256MiB --batch 64,1518 --model crc32c\n"
                  "  crc16 sum --text 123456789");
  OwnCase own;
  own.add_options(program.app());

  CLI::App& sum = *program.app().add_subcommand("sum", "Print or verify the CRCs of files, text or hex");
  Sources sum_sources(sum);
  crc::SumOptions sum_options;
  add_sum_options(sum, sum_sources, sum_options);

  CLI::App& models = *program.app().add_subcommand("models", "List the named CRCs, separated by tabs");
  std::vector<std::string> names;
  models.add_option("names", names, "Only these")->type_name("NAME");
  models.footer("Examples:\n  crc16 models | column -t -s \"$(printf '\\t')\"\n  crc16 models modbus crc32c");

  CLI::App& identify = *program.app().add_subcommand("identify", "Find the CRC that ends captured codewords");
  Sources codewords(identify);
  codewords.add(Source::Kind::file, "files", "Files, each the raw bytes of one codeword")->type_name("FILE");
  codewords.add(Source::Kind::hex, "--hex", "A message and then its CRC, in hex; may be repeated");
  identify.footer(
      "Examples:\n"
      "  crc16 identify --hex '01 03 00 00 00 0a c5 cd' --hex '11 03 00 6b 00 03 76 87'\n"
      "  crc16 identify frame1.bin frame2.bin");

  return program.main(argc, argv, [&] {
    if (models.parsed()) return crc::list_models(names);
    if (identify.parsed()) return crc::identify(codewords.given());
    if (!sum.parsed()) return run_benchmark(own.benchmark(program.settings()), program.settings());
    sum_options.sources = sum_sources.given();
    return sum_options.check ? crc::check_lists(sum_options) : crc::sum(sum_options);
  });
}
