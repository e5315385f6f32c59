#include "util/text.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "util/status.hpp"

namespace laurentia {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

const char* find_line_break(const char* from, const char* end) {
#ifdef __SSE2__
  // Lines are short and of uneven length, where a loop over bytes mispredicts once per line.
  for (; end - from >= 16; from += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(from));
    const int found = _mm_movemask_epi8(
        _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n')), _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\r'))));
    if (found != 0) return from + __builtin_ctz(found);
  }
#endif
  return std::find_if(from, end, [](char c) { return c == '\n' || c == '\r'; });
}

template <class Number, class... Base>
std::errc parse_all(std::string_view text, Number& value, Base... base) {
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return stop == text.data() + text.size() ? error : std::errc::invalid_argument;
}

// Spreadsheets and NumPy write whole numbers as 5.0 or 5.000e+00. The digits are shifted as text, so
// nothing is rounded. A short form such as 1.23457E+11 has lost digits, and 1.000 may mean a thousand:
// neither is taken.
std::optional<std::string> as_plain_integer(std::string_view text) {
  const std::size_t e = std::min(text.find_first_of("eE"), text.size());
  int exponent = 0;
  if (e < text.size()) {
    const std::string_view power = text.substr(e + 1 + text.substr(e + 1).starts_with('+'));
    if (parse_all(power, exponent) != std::errc{} || exponent < 0 || exponent > 20) return std::nullopt;
  }
  const std::size_t point = std::min(text.find('.'), e);
  std::string fraction(point < e ? text.substr(point + 1, e - point - 1) : "");
  const bool lost_digits = fraction.size() >= 2 && std::cmp_less(fraction.size(), exponent);
  const bool may_be_grouped = fraction.size() == 3 && e == text.size();
  if (point == 0 || !is_digit(text[point - 1]) || lost_digits || may_be_grouped ||
      fraction.find_first_not_of('0', exponent) != std::string::npos) {
    return std::nullopt;
  }
  fraction.resize(exponent, '0');
  return std::string(text.substr(0, point)) + fraction;
}

template <class Integer>
std::errc parse_integer(std::string_view text, Integer& value) {
  if ((text.starts_with("0x") || text.starts_with("0X")) && !text.substr(2).starts_with('-')) {
    return parse_all(text.substr(2), value, 16);
  }
  const std::optional<std::string> plain = as_plain_integer(text);
  if (!plain) return std::errc::invalid_argument;
  if (Integer size{}; std::is_unsigned_v<Integer> && plain->starts_with('-') &&
                      parse_all(plain->substr(1), size) != std::errc::invalid_argument) {
    return std::errc::result_out_of_range;
  }
  return parse_all(*plain, value);
}

// What spreadsheets and statistics packages write in place of a value. It is neither a comment nor a header.
bool starts_with_missing_value(std::string_view cells) {
  constexpr std::array marks{"#n/a", "#n/b", "#n/d", "#nv", "n/a", "na", "null", "none", "-", "?"};
  cells.remove_prefix(cells.starts_with('"') ? 1 : 0);
  std::string first(cells.substr(0, cells.find_first_of(",;\t\"")));
  // Such as #DIV/0! or #NAME?, in any language.
  if (first.starts_with('#') && first.size() > 2 && !first.contains(' ') &&
      (first.back() == '!' || first.back() == '?')) {
    return true;
  }
  std::ranges::transform(first, first.begin(), [](unsigned char c) { return std::tolower(c); });
  return std::ranges::contains(marks, first);
}

// As in "abc,5", which may be a row whose first cell is damaged.
bool ends_in_number_cell(std::string_view cells) {
  const std::size_t gap = cells.find_last_of(",;\t");
  double ignored = 0;
  return gap != std::string_view::npos && parse_all(cells.substr(gap + 1), ignored) == std::errc{};
}

template <class Real>
std::errc parse_real(std::string_view text, Real& value) {
  const std::errc error = parse_all(text, value);
  if (error != std::errc::result_out_of_range) return error;
  // Too small to hold rounds to zero, as any other digits round. Too large is an error.
  const std::string terminated(text);  // for a long double, libstdc++ may read on to a zero byte
  if (long double wide = 0; parse_all(terminated, wide) == std::errc{} && std::abs(wide) < 1) {
    value = static_cast<Real>(wide);
    return {};
  }
  return error;
}

}  // namespace

TextReader::TextReader(const std::string& path)
    : name_(path == "-" ? "standard input" : path), contents_(read_file(path)) {
  start({reinterpret_cast<const char*>(contents_.storage.data()), contents_.size});
}

TextReader::TextReader(std::string name, std::string_view text) : name_(std::move(name)) { start(text); }

void TextReader::start(std::string_view text) {
  if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
    fail_at(1 + std::count(text.begin(), text.begin() + nul, '\n'),
            "a zero byte: this is UTF-16 or binary data; save the file as UTF-8 text");
  }
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  next_line_ = text.data();
  end_ = text.data() + text.size();
}

bool TextReader::next_line() {
  while (next_line_ != end_) {
    ++line_number_;
    line_ = next_line_;
    next_line_ = line_end_ = find_line_break(line_, end_);
    if (line_end_ != end_) {
      const bool crlf = *line_end_ == '\r' && line_end_ + 1 != end_ && line_end_[1] == '\n';
      next_line_ += crlf ? 2 : 1;
    }

    cell_ = line_;
    while (cell_ != line_end_ && is(*cell_, blank)) ++cell_;
    if (cell_ == line_end_) continue;
    cells_end_ = line_end_;
    while (cells_end_ != cell_ && is(cells_end_[-1], blank | separator)) --cells_end_;
    separator_ = 0;
    return true;
  }
  cell_ = cells_end_ = end_;
  return false;
}

// Errs towards yes, so that a damaged first row is reported and not dropped as a title.
bool TextReader::starts_like_number() const {
  const char* first = std::find_if(cell_, cells_end_, [](char c) {
    return static_cast<unsigned char>(c) < 0x80 && !is(c, blank | separator) && !std::strchr("\"'([=$+-.", c);
  });
  if (first == cells_end_) return false;
  const char* last =
      std::find_if(first, cells_end_, [](char c) { return is(c, blank | separator) || c == '"'; });
  double ignored = 0;
  return is_digit(*first) || parse_all({first, last}, ignored) == std::errc{};
}

bool TextReader::next_row() {
  Line first;
  while (next_line()) {
    const std::string_view cells(cell_, cells_end_);
    if (cells.empty() || (*cell_ == '#' && !starts_with_missing_value(cells))) continue;
    if (line() == R"("")")
      fail("an empty cell where a number should be");  // as pandas writes a missing value
    if (*cell_ == '"' &&
        std::all_of(cell_, cells_end_, [](char c) { return c == '"' || is(c, blank | separator); })) {
      continue;
    }
    if (in_data_ || starts_like_number() || starts_with_missing_value(cells)) return in_data_ = true;
    if (ends_in_number_cell(cells)) {
      fail(in_quotes(cells) + " could be a title or a damaged row: correct it, or put # before a title");
    }
    header_ = {line(), line_number_};
    if (first.line == 0) first = header_;
  }
  if (first.line != 0)
    fail_at(first.line, "no line starts with a number, from " + in_quotes(first.text) + " on");
  return false;
}

std::string_view TextReader::next_cell() {
  if (!has_cell()) fail("the line ends where a number should follow");
  const char* first = cell_;
  if (*first != '"') {
    const char* last = std::find_if(first, cells_end_, [](char c) { return is(c, blank | separator); });
    pass_separator(last);
    return {first, last};
  }
  const char* last = std::find(++first, cells_end_, '"');
  if (last == cells_end_) fail("a quote is not closed");
  if (last + 1 != cells_end_ && !is(last[1], blank | separator)) fail("text follows a closing quote");
  pass_separator(last + 1);
  while (first != last && is(*first, blank)) ++first;
  while (first != last && is(last[-1], blank)) --last;
  return {first, last};
}

// The line's cells end in something other than a gap, so these loops stop within it.
void TextReader::pass_gap() {
  while (is(*cell_, blank)) ++cell_;
  const char found = is(*cell_, separator) ? *cell_++ : ' ';
  while (is(*cell_, blank)) ++cell_;
  // A change of separator is how a decimal comma or grouped digits show themselves.
  if (const char before = std::exchange(separator_, found); before != 0 && before != found) {
    fail(in_quotes(line()) + " mixes separators: write numbers with a decimal point and no grouping");
  }
}

template <class Number>
Number TextReader::number(std::string_view cell) const {
  if (cell.empty()) fail("an empty cell where a number should be");
  const std::string_view text = cell.substr(cell.starts_with('+') && !cell.starts_with("+-"));
  Number value{};
  std::errc error{};
  if constexpr (std::is_integral_v<Number>) {
    error = parse_integer(text, value);
  } else {
    error = parse_real(text, value);
  }
  if (error == std::errc::result_out_of_range) {
    using Limits = std::numeric_limits<Number>;
    fail(in_quotes(cell) + " is out of range for " +
         (Limits::is_integer ? "a whole number from " + std::to_string(Limits::min()) + " to " +
                                   std::to_string(Limits::max())
                             : "a " + std::to_string(8 * sizeof(Number)) + "-bit float"));
  }
  if (error != std::errc{}) {
    fail(in_quotes(cell) +
         (std::is_integral_v<Number> ? " is not a whole number written in full, with no grouping"
          : cell.contains(',')       ? " is not a number: use a decimal point and no grouping"
                                     : " is not a number"));
  }
  return value;
}

template float TextReader::number(std::string_view) const;
template double TextReader::number(std::string_view) const;
template std::int32_t TextReader::number(std::string_view) const;
template std::uint32_t TextReader::number(std::string_view) const;
template std::int64_t TextReader::number(std::string_view) const;
template std::uint64_t TextReader::number(std::string_view) const;

void TextReader::fail_at(std::size_t line, const std::string& problem) const {
  throw InputError(name_ + ":" + std::to_string(std::max<std::size_t>(line, 1)) + ": " + problem);
}

}  // namespace laurentia
