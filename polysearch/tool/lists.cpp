#include "polysearch/tool/lists.hpp"

#include <algorithm>

#include "util/status.hpp"

namespace laurentia::polysearch {
namespace {

std::string_view without_remark(std::string_view line) {
  return line.substr(0, std::min(line.find('#'), line.find('{')));
}

std::size_t count_prefixes(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t i = 0; i + 1 < text.size(); ++i) count += has_hex_prefix(text.substr(i));
  return count;
}

// Errs towards no, so that a damaged first polynomial is reported and not dropped.
bool is_title(std::string_view line) {
  return count_prefixes(line) == 0 &&
         line.find_first_not_of("0123456789abcdefABCDEFoOxXhH$+. \t,;\"'") != std::string_view::npos;
}

// Calls `read_row` on each line but titles, comments and rows of empty cells.
template <class ReadRow>
void for_each_row(TextReader& text, ReadRow read_row) {
  std::size_t first_title = 0;
  bool in_data = false;
  while (text.next_line()) {
    const std::string_view line = text.line();
    const std::size_t start = line.find_first_not_of(" \t,;\"");
    if (start == std::string_view::npos || line[start] == '#') continue;
    if (in_data || !is_title(without_remark(line))) {
      in_data = true;
      read_row();
    } else if (first_title == 0) {
      first_title = text.line_number();
    }
  }
  if (first_title != 0 && !in_data)
    text.fail_at(first_title, "no line starts with a polynomial, such as 0x8810");
}

Koopman parse_cell(const TextReader& text, std::string_view cell, Notation notation, int width) {
  try {
    return parse_polynomial(cell, notation, width);
  } catch (const std::invalid_argument& error) {
    text.fail(in_quotes(cell) + ": " + error.what());
  }
}

}  // namespace

std::vector<Koopman> read_candidates(TextReader& text, Notation notation, int width) {
  std::vector<Koopman> candidates;
  for_each_row(text, [&] {
    const std::string_view cell = text.next_cell();
    if (!has_hex_prefix(cell))
      text.fail(in_quotes(cell) + ": a line must start with a polynomial in hexadecimal, with 0x");
    if (text.has_cell() && count_prefixes(without_remark(text.line())) > 1)
      text.fail("give one polynomial to a line");
    candidates.push_back(parse_cell(text, cell, notation, width));
  });
  return candidates;
}

std::vector<Koopman> read_hdlen_list(TextReader& text) {
  std::vector<Koopman> polynomials;
  for_each_row(text, [&] {
    while (text.has_cell()) {
      const std::string_view cell = text.next_cell();
      if (cell.starts_with('#') || cell.starts_with('{')) return;
      polynomials.push_back(parse_cell(text, cell, Notation::koopman, 0));
    }
  });
  return polynomials;
}

void append_polynomials(std::string& text, std::span<const Koopman> polynomials, Notation notation,
                        std::string_view before, std::string_view after) {
  if (polynomials.empty()) return;
  const std::size_t each = before.size() + to_text(polynomials[0], notation).size() + after.size();
  const std::size_t start = text.size();
  text.resize(start + each * polynomials.size() + longest_polynomial_text);
  char* to = &text[start];
  for (const Koopman polynomial : polynomials) {
    for (const char c : before) *to++ = c;
    to = write_polynomial(to, polynomial, notation);
    for (const char c : after) *to++ = c;
  }
  text.resize(start + each * polynomials.size());
}

void write_polynomials(Output& output, std::span<const Koopman> polynomials, Notation notation,
                       std::string_view before, std::string_view after) {
  constexpr std::size_t piece = 1 << 14;
  std::string text;
  for (std::size_t done = 0; done < polynomials.size(); done += piece, text.clear()) {
    append_polynomials(text, polynomials.subspan(done, std::min(piece, polynomials.size() - done)), notation,
                       before, after);
    output.write(text);
  }
}

}  // namespace laurentia::polysearch
