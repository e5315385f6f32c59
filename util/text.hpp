// The one reader behind every text format. It takes UTF-8 with or without a byte-order mark, any line
// ending, blank lines and a missing last newline, and its errors give the file and the line.
#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "util/input.hpp"

namespace laurentia {

class TextReader {
 public:
  // Reads the whole file; "-" is standard input.
  explicit TextReader(const std::string& path);
  // Reads `text`, which must outlive the reader.
  TextReader(std::string name, std::string_view text);

  const std::string& name() const { return name_; }
  std::size_t line_number() const { return line_number_; }
  // All that follows the current line.
  std::string_view rest() const { return {next_line_, end_}; }
  std::size_t bytes_left() const { return rest().size(); }

  // Moves to the next line that is not blank. line() is that line without its ending.
  bool next_line();
  std::string_view line() const { return {line_, line_end_}; }

  // Moves to the next line of a table of numbers. Passes over "#" comments, rows of empty cells and,
  // above the first data row, titles and headers: lines that do not start like a number. A file with
  // such lines and no data at all is an error.
  bool next_row();

  // The last title or header that next_row() passed over, if any.
  struct Line {
    std::string_view text;
    std::size_t line = 0;
  };
  const Line& header() const { return header_; }

  // The cells of the current line. They are separated by commas, by semicolons or by blanks, but by
  // only one of the three within a line, and may be in double quotes. Empty cells at the end are dropped.
  bool has_cell() const { return cell_ != cells_end_; }
  std::string_view next_cell();

  // The next cell as an integer or a floating-point number.
  template <class Number>
  Number next_number() {
    // Most cells are a bare number, which is parsed where it stands.
    Number value{};
    const auto [stop, error] = std::from_chars(cell_, cells_end_, value);
    if (error != std::errc{} || (stop != cells_end_ && !is(*stop, blank | separator))) {
      return number<Number>(next_cell());
    }
    pass_separator(stop);
    return value;
  }

  // Also takes a leading "+" and, for integers, 0x1f and whole numbers such as 5.0 or 1e3.
  // Number is float, double, or a signed or unsigned integer of 32 or 64 bits.
  template <class Number>
  Number number(std::string_view cell) const;

  // Throws an InputError: "NAME:LINE: problem".
  [[noreturn]] void fail(const std::string& problem) const { fail_at(line_number_, problem); }
  [[noreturn]] void fail_at(std::size_t line, const std::string& problem) const;

 private:
  enum Kind : std::uint8_t { blank = 1, separator = 2 };
  static constexpr std::array<std::uint8_t, 256> kinds = [] {
    std::array<std::uint8_t, 256> table{};
    table[' '] = table['\t'] = blank;
    table[','] = table[';'] = separator;
    return table;
  }();
  static bool is(char c, int kind) { return (kinds[static_cast<unsigned char>(c)] & kind) != 0; }

  void start(std::string_view text);
  bool starts_like_number() const;
  void pass_separator(const char* from) {
    cell_ = from;
    if (has_cell()) pass_gap();
  }
  void pass_gap();

  std::string name_;
  FileContents contents_;
  const char* next_line_ = nullptr;
  const char* end_ = nullptr;
  const char* line_ = nullptr;
  const char* line_end_ = nullptr;
  const char* cell_ = nullptr;
  const char* cells_end_ = nullptr;
  std::size_t line_number_ = 0;
  char separator_ = 0;  // of the current line, once seen
  bool in_data_ = false;
  Line header_;
};

}  // namespace laurentia
