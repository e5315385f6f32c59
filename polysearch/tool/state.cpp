#include "polysearch/tool/state.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "polysearch/tool/lists.hpp"
#include "util/status.hpp"

namespace laurentia::polysearch {
namespace {

constexpr std::uint64_t version = 1;
constexpr std::string_view signature = "# polysearch-state ";

constexpr std::array identity_names{
    "polysearch-state", "width", "data-bits", "hd", "both", "max-terms", "first", "count",
    "candidates",       "shard", "shards"};
constexpr std::array ending_names{"tested", "found", "finished", "checksum"};

using Numbers = std::vector<std::uint64_t>;

template <class... Fields>
Numbers numbers(Fields... fields) {
  return {static_cast<std::uint64_t>(fields)...};
}

Numbers numbers_of(const Identity& identity) {
  const auto& [goal, both, max_terms, first, count, candidates, shard] = identity;
  return numbers(version, goal.width, goal.data_bits, goal.hd, both, max_terms, first, count, candidates,
                 shard.index, shard.count);
}

Identity identity_of(const Numbers& n) {
  return {{static_cast<int>(n[1]), n[2], static_cast<int>(n[3])},
          n[4] != 0,
          static_cast<int>(n[5]),
          n[6],
          n[7] != 0,
          n[8],
          {n[9], n[10]}};
}

// The checksum comes last, and covers all the numbers of the file before it.
Numbers numbers_of(const Ending& ending, Digest digest) {
  Numbers all = numbers(ending.position.tested, ending.position.found, ending.finished);
  for (const std::uint64_t number : all) digest.add(number);
  all.push_back(digest.value());
  return all;
}

std::string line_of(std::span<const char* const> names, const Numbers& values) {
  std::string line = "#";
  for (std::size_t i = 0; i < names.size(); ++i)
    line += std::string(" ") + names[i] + " " + std::to_string(values[i]);
  return line + "\n";
}

}  // namespace

Identity Identity::of(const Search& search, bool count) {
  const Query& query = search.query();
  Identity identity{query.goal, query.both, query.max_terms, query.first, count, 0, query.shard};
  if (query.candidates) {
    Digest digest;
    for (const Koopman candidate : *query.candidates) digest.add(candidate);
    identity.candidates = std::max<std::uint64_t>(digest.value(), 1);
  }
  return identity;
}

std::string Identity::difference_from(const Identity& other) const {
  const Numbers ours = numbers_of(*this);
  const Numbers theirs = numbers_of(other);
  const std::size_t at = std::ranges::mismatch(ours, theirs).in1 - ours.begin();
  if (at == ours.size()) return "";
  const std::string name = identity_names[at];
  return name == "candidates" ? "other candidates"
                              : name + " " + std::to_string(ours[at]) + ", not " + std::to_string(theirs[at]);
}

StateWriter::StateWriter(const std::string& path, const Identity& identity)
    : output_(path), count_(identity.count) {
  const Numbers values = numbers_of(identity);
  for (const std::uint64_t value : values) digest_.add(value);
  output_.write(line_of(identity_names, values));
}

void StateWriter::add(std::span<const Koopman> survivors) {
  if (count_) return;
  for (const Koopman survivor : survivors) digest_.add(survivor);
  write_polynomials(output_, survivors, Notation::koopman);
}

void StateWriter::commit(const Ending& ending) {
  output_.write(line_of(ending_names, numbers_of(ending, digest_)));
  output_.commit();
}

StateReader::StateReader(const std::string& path, std::size_t piece_bytes)
    : file_(std::in_place, path), name_(file_->name()), piece_bytes_(piece_bytes) {
  read_identity();
}

StateReader::StateReader(TextReader whole) : name_(whole.name()), text_(std::move(whole)) { read_identity(); }

void StateReader::read_identity() {
  if (!next_line() || !text_->line().starts_with(signature)) {
    throw InputError(name_ + " is not a checkpoint or a shard of polysearch");
  }
  if (const std::string_view rest = text_->line().substr(signature.size());
      !rest.starts_with(std::to_string(version) + " ")) {
    throw InputError(name_ + " is of version " + in_quotes(rest.substr(0, rest.find(' '))) +
                     ", and this release reads version " + std::to_string(version));
  }
  const Numbers values = read_fields(identity_names);
  for (const std::uint64_t value : values) digest_.add(value);
  identity_ = identity_of(values);
  const auto& [index, count] = identity_.shard;
  if (numbers_of(identity_) != values || identity_.goal.width < least_width ||
      identity_.goal.width > most_width || index >= count || count > Shard::most) {
    damaged("a number is out of range");
  }
}

void StateReader::damaged(const std::string& problem) const {
  throw InputError(name_ + ":" + std::to_string(lines_before_ + text_->line_number()) +
                   ": the file is damaged: " + problem);
}

bool StateReader::next_line() {
  while (!text_ || !text_->next_line()) {
    if (!file_) return false;
    piece_.erase(0, whole_lines_);
    const std::size_t kept = piece_.size();
    piece_.resize(kept + piece_bytes_);
    const std::size_t added = file_->read(std::as_writable_bytes(std::span(piece_).subspan(kept)));
    piece_.resize(kept + added);
    const std::size_t last_break = piece_.find_last_of("\r\n");
    whole_lines_ = added < piece_bytes_ || last_break == std::string::npos ? piece_.size() : last_break + 1;
    if (text_) lines_before_ += text_->line_number();
    text_.emplace(name_, std::string_view(piece_).substr(0, whole_lines_));
    if (piece_.empty()) return false;
  }
  return true;
}

Numbers StateReader::read_fields(std::span<const char* const> names) {
  std::string_view rest = text_->line();
  Numbers values;
  for (const char* name : names) {
    const std::string label = std::string(values.empty() ? "# " : " ") + name + " ";
    if (!rest.starts_with(label)) damaged(std::string("\"") + name + "\" is missing");
    rest.remove_prefix(label.size());
    const auto [stop, error] = std::from_chars(rest.data(), rest.data() + rest.size(), values.emplace_back());
    if (error != std::errc{}) damaged(std::string("\"") + name + "\" has no number");
    rest.remove_prefix(stop - rest.data());
  }
  if (rest.find_first_not_of(" \t") != std::string_view::npos) damaged(in_quotes(rest) + " does not belong");
  return values;
}

void StateReader::read_ending() {
  const Numbers values = read_fields(ending_names);
  const Ending ending{{values[0], values[1]}, values[2] != 0};
  if (values != numbers_of(ending, digest_) || listed_ != (identity_.count ? 0 : ending.position.found)) {
    damaged("its checksum does not match");
  }
  if (next_line()) damaged("something follows its checksum");
  ending_ = ending;
}

std::span<const Koopman> StateReader::next() {
  survivors_.clear();
  while (!ending_ && survivors_.size() < piece_bytes_ / sizeof(Koopman)) {
    if (!next_line()) damaged("it is cut short");
    const std::string_view line = text_->line();
    if (line.starts_with('#')) {
      read_ending();
      break;
    }
    const Koopman before = last_;
    try {
      last_ = parse_polynomial(line.substr(0, line.find_last_not_of(" \t") + 1), Notation::koopman,
                               identity_.goal.width);
    } catch (const std::invalid_argument& error) {
      damaged(in_quotes(line) + ": " + error.what());
    }
    if (last_ <= before) damaged(in_quotes(line) + " is out of order");
    digest_.add(last_);
    survivors_.push_back(last_);
    ++listed_;
  }
  return survivors_;
}

Ending StateReader::finish() {
  while (!ending_) next();
  return *ending_;
}

bool is_state(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of("\r\n"), text.size())).starts_with(signature);
}

std::vector<Koopman> read_survivors(TextReader text, int width) {
  const std::string name = text.name();
  StateReader state(std::move(text));
  if (state.identity().count)
    throw InputError(name + " is of a search with --count, and lists no polynomials");
  if (const int found = state.identity().goal.width; found != width) {
    throw InputError(name + " is of width " + std::to_string(found) + ", not " + std::to_string(width));
  }
  std::vector<Koopman> survivors;
  for (auto some = state.next(); !some.empty(); some = state.next()) {
    survivors.append_range(some);
  }
  if (!state.finish().finished) throw InputError(name + " is of an unfinished search: resume that first");
  return survivors;
}

}  // namespace laurentia::polysearch
