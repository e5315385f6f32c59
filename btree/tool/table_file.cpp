#include "btree/tool/table_file.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "common/host.hpp"
#include "util/status.hpp"
#include "util/text.hpp"

namespace laurentia::btree {
namespace {

using Piece = Table::Piece;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

const char* row_rule(Content content) {
  if (content == Content::ranges) return "a low key and a high key";
  return content == Content::queries || content == Content::rodinia ? "one key"
                                                                    : "a key, or a key and a value";
}

// As 12,345 or 12 345.
bool looks_grouped(std::string_view line) {
  line = line.substr(0, line.find_last_of("0123456789") + 1);
  return line.size() >= 5 && (line.end()[-4] == ',' || line.end()[-4] == ' ') && is_digit(line.end()[-5]) &&
         std::ranges::all_of(line.substr(line.size() - 3), is_digit);
}

Piece parse_rows(TextReader& text, Content content) {
  const bool may_pair = content != Content::queries && content != Content::rodinia;
  Piece piece;
  piece.firsts.reserve(std::min<std::size_t>(text.bytes_left() / 6, 1 << 18));
  while (text.next_row()) {
    const auto first = text.next_number<std::int64_t>();
    const bool paired = may_pair && text.has_cell();
    const auto second = paired ? text.next_number<std::int64_t>() : first;
    if (text.has_cell() || (content == Content::ranges && !paired)) {
      text.fail(in_quotes(text.line()) + " should hold " + row_rule(content));
    }
    if (paired && piece.pairs++ == 0) {
      piece.seconds.reserve(piece.firsts.capacity());
      piece.seconds = piece.firsts;
    }
    if (paired && first > -1000 && first < 1000 && looks_grouped(text.line())) {
      ++piece.grouped;
      piece.padded += second < 100;
    }
    piece.firsts.push_back(first);
    if (piece.pairs > 0) piece.seconds.push_back(second);
    piece.wide |= !fits_32_bits(first) || !fits_32_bits(second);
  }
  return piece;
}

// Every piece but the first starts with a number, so that none of its lines can pass for a title.
std::vector<std::string_view> cut(std::string_view text, std::size_t piece_bytes) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    std::size_t end = std::min(piece_bytes, text.size());
    const auto starts_row = [&] {
      if (text[end - 1] != '\n' && text[end - 1] != '\r') return false;
      const std::size_t digit = text.find_first_not_of(" \t\"+-", end);
      return digit < text.size() && is_digit(text[digit]);
    };
    while (end < text.size() && !starts_row()) ++end;
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  return pieces;
}

std::vector<Piece> parse_pieces(const std::string& name, std::string_view text, Content content,
                                std::size_t piece_bytes) {
  const std::vector<std::string_view> parts = cut(text, piece_bytes);
  std::vector<Piece> pieces(parts.size());
  FirstError error;
#pragma omp parallel for schedule(dynamic) if (parts.size() > 2)
  for (std::size_t i = 0; i < parts.size(); ++i) {
    error.guard([&] {
      TextReader reader(name, parts[i]);
      pieces[i] = parse_rows(reader, content);
    });
  }
  try {
    error.rethrow();
    return pieces;
  } catch (const InputError&) {
    // Only a reader that starts at the top knows the first fault and the number of its line.
    pieces.clear();
    TextReader reader(name, text);
    pieces.push_back(parse_rows(reader, content));
    return pieces;
  }
}

// Columns are taken by position, so a header that gives them in another order must not pass.
void check_header(const TextReader& reader) {
  std::string header(reader.header().text);
  std::erase_if(header, [](char c) { return c == '"' || c == ' '; });
  std::ranges::transform(header, header.begin(), [](unsigned char c) { return std::tolower(c); });
  const std::string second = header.substr(std::min(header.find_first_of(",;\t"), header.size()));
  for (const std::string_view leader : {"key", "keys", "lo", "low"}) {
    if (second.empty() || second.substr(1) != leader) continue;
    reader.fail_at(reader.header().line,
                   "the header puts " + in_quotes(leader) + " second, but it must be the first column");
  }
}

void refuse_grouping(const std::string& name, std::string_view text) {
  for (TextReader reader(name, text); reader.next_row();) {
    if (!looks_grouped(reader.line())) continue;
    reader.fail(
        in_quotes(reader.line()) +
        " could be two numbers or one with grouped digits: drop the grouping, or put a tab between two"
        " numbers");
  }
}

std::size_t total(const std::vector<Piece>& pieces, std::size_t Piece::* count) {
  return std::accumulate(pieces.begin(), pieces.end(), std::size_t{0},
                         [&](std::size_t sum, const Piece& piece) { return sum + piece.*count; });
}

}  // namespace

Table::Table(const std::string& name, std::string_view text, Content content, std::size_t piece_bytes) {
  const bool counted = content == Content::counted || content == Content::rodinia;
  TextReader head(name, text);
  if (!head.next_row()) {
    if (counted) head.fail("the file is empty; in Rodinia's format it starts with the number of keys");
    return;
  }
  const auto first = head.next_number<std::int64_t>();
  const bool alone = !head.has_cell();
  if (!alone) check_header(head);
  if (counted && !alone) head.fail(in_quotes(head.line()) + " should be the number of keys");
  const std::string says = "the count line says " + std::to_string(first) + ", but ";
  if (counted && std::cmp_greater(first, head.bytes_left())) {
    head.fail(says + "only " + std::to_string(head.bytes_left()) + " bytes follow");
  }

  require_host_bytes(static_cast<double>(text.size()));  // about what its numbers take
  pieces_ = parse_pieces(name, text, content, piece_bytes);
  const std::size_t rest = size() - 1;
  const bool odd_pairs = pairs() + counted < size() || total(pieces_, &Piece::padded) > 0;
  if (pairs() > 0 && odd_pairs && pairs() == total(pieces_, &Piece::grouped)) refuse_grouping(name, text);
  if (content == Content::entries && alone && std::cmp_equal(first, rest)) {
    head.fail(std::to_string(first) +
              " could be a key or the count of the lines after it: give --format list or"
              " --format rodinia");
  }
  if (!counted) return;
  if (std::cmp_not_equal(first, rest)) head.fail(says + "the keys after it number " + std::to_string(rest));
  Piece& top = *std::ranges::find_if(pieces_, [](const Piece& piece) { return !piece.firsts.empty(); });
  top.firsts.erase(top.firsts.begin());
  if (top.pairs > 0) top.seconds.erase(top.seconds.begin());
}

Table Table::read(const std::string& path, Content content) {
  const FileContents file = read_file(path);
  return {path == "-" ? "standard input" : path,
          {reinterpret_cast<const char*>(file.storage.data()), file.size},
          content};
}

std::size_t Table::size() const {
  std::size_t rows = 0;
  for (const Piece& piece : pieces_) rows += piece.firsts.size();
  return rows;
}

std::size_t Table::pairs() const { return total(pieces_, &Piece::pairs); }

bool Table::fits_32_bits() const { return std::ranges::none_of(pieces_, &Piece::wide); }

void Table::keep(std::int64_t low, std::int64_t high) {
#pragma omp parallel for if (pieces_.size() > 2)
  for (Piece& piece : pieces_) {
    std::size_t kept = 0;
    for (std::size_t row = 0; row < piece.firsts.size(); ++row) {
      if (piece.firsts[row] < low || piece.firsts[row] > high) continue;
      if (piece.pairs > 0) piece.seconds[kept] = piece.seconds[row];
      piece.firsts[kept++] = piece.firsts[row];
    }
    piece.firsts.resize(kept);
    if (piece.pairs > 0) piece.seconds.resize(kept);
  }
}

template <class Number>
HostBuffer<Number> Table::column(int index) const {
  std::vector<std::size_t> starts{0};
  for (const Piece& piece : pieces_) starts.push_back(starts.back() + piece.firsts.size());
  HostBuffer<Number> numbers(starts.back());
#pragma omp parallel for if (pieces_.size() > 2)
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const Piece& piece = pieces_[i];
    std::ranges::copy(index == 1 && piece.pairs > 0 ? piece.seconds : piece.firsts,
                      numbers.data() + starts[i]);
  }
  return numbers;
}

template HostBuffer<std::int32_t> Table::column(int) const;
template HostBuffer<std::int64_t> Table::column(int) const;

std::int64_t parse_key(const std::string& name, const std::string& text) {
  try {
    return TextReader(name, "").number<std::int64_t>(text);
  } catch (const InputError&) {
    throw InputError(name + " must be a whole number of 64 bits with a sign, not " + in_quotes(text));
  }
}

}  // namespace laurentia::btree
