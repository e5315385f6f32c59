// `crc16 models` and `crc16 identify`.
#include <algorithm>

#include "common/host.hpp"
#include "crc16/crc.hpp"
#include "crc16/tool/commands.hpp"
#include "util/input.hpp"
#include "util/output.hpp"
#include "util/status.hpp"

namespace laurentia::crc {
namespace {

constexpr std::size_t longest_codeword = std::size_t{64} << 20;
constexpr std::size_t worth_threads = 1 << 20;

std::string row_of(const NamedModel& entry) {
  const CrcModel& model = entry.model;
  const auto hex = [&](std::uint64_t value) { return "\t0x" + hex_digits(value, model.width); };
  const auto truth = [](bool value) { return value ? "\ttrue" : "\tfalse"; };
  return std::string(entry.name) + "\t" + std::to_string(model.width) + hex(model.poly) + hex(model.init) +
         truth(model.refin) + truth(model.refout) + hex(model.xorout) + hex(entry.check) + "\t" +
         std::string(entry.alias_list.empty() ? "-" : entry.alias_list) + "\n";
}

std::string read_codeword(const Source& source) {
  if (source.kind == Source::Kind::hex) return parse_hex_bytes(source.argument);
  InputFile file(source.argument);
  std::string codeword;
  for (std::size_t room = 4096; codeword.size() <= longest_codeword; room *= 2) {
    const std::size_t held = codeword.size();
    codeword.resize(std::min(room, longest_codeword + 1));
    const std::span<std::byte> rest = std::as_writable_bytes(std::span(codeword)).subspan(held);
    if (const std::size_t got = file.read(rest); got < rest.size()) {
      codeword.resize(held + got);
      return codeword;
    }
  }
  throw InputError(file.name() + ": longer than the limit of 64 MiB for a codeword");
}

// The byte orders in which a model's CRC ends every codeword so far.
struct Candidate {
  const NamedModel* entry;
  bool big = true;
  bool little = true;

  std::size_t crc_bytes() const { return ceil_div(entry->model.width, 8); }

  void narrow(Bytes codeword) {
    if (codeword.size() < crc_bytes()) {
      big = little = false;
      return;
    }
    const std::uint64_t crc = Engine(entry->model).checksum(codeword.first(codeword.size() - crc_bytes()), 1);
    const Bytes stored = codeword.last(crc_bytes());
    for (std::size_t i = 0; i < stored.size(); ++i) {
      const auto byte = static_cast<std::byte>(crc >> 8 * i);
      little &= stored[i] == byte;
      big &= stored[stored.size() - 1 - i] == byte;
    }
  }

  const char* order() const { return big && little ? "either" : big ? "big-endian" : "little-endian"; }
};

}  // namespace

int list_models(const std::vector<std::string>& names) {
  std::string text = "name\twidth\tpoly\tinit\trefin\trefout\txorout\tcheck\taliases\n";
  for (const std::string& name : names) text += row_of(model_called(name));
  if (names.empty()) {
    for (const NamedModel& entry : catalogue()) text += row_of(entry);
  }
  print(text);
  return exit_ok;
}

int identify(const std::vector<Source>& codewords) {
  if (codewords.empty()) throw InputError("give at least one codeword, with --hex or as a file");
  std::vector<Candidate> candidates;
  for (const NamedModel& entry : catalogue()) candidates.push_back({&entry});
  for (const Source& source : codewords) {
    const std::string codeword = read_codeword(source);
    if (codeword.empty()) throw InputError("the codeword " + in_quotes(source.argument) + " is empty");
    FirstError error;
#pragma omp parallel for schedule(dynamic) if (codeword.size() > worth_threads)
    for (Candidate& candidate : candidates) error.guard([&] { candidate.narrow(bytes_of(codeword)); });
    error.rethrow();
    std::erase_if(candidates, [](const Candidate& candidate) { return !candidate.big && !candidate.little; });
  }

  // A wide CRC is the least likely to fit by chance.
  std::ranges::stable_sort(candidates, std::greater{},
                           [](const Candidate& c) { return c.entry->model.width; });
  std::string text;
  for (const Candidate& candidate : candidates) {
    text.append(candidate.entry->name).append("\t").append(candidate.order()) += '\n';
  }
  print(text);
  if (candidates.empty()) {
    tell("no catalogued model fits; a codeword is the checked bytes and then their CRC, with no framing");
    return exit_wrong;
  }
  if (candidates.size() > 1) {
    tell("several models fit; more codewords may tell them apart");
  } else if (codewords.size() == 1 && candidates.front().crc_bytes() == 1) {
    tell("a CRC this short often fits one codeword by chance; give another to be sure");
  }
  return exit_ok;
}

}  // namespace laurentia::crc
