#include "vecadd_streams/tool/vector_file.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>
#include <utility>

#include "common/host.hpp"
#include "util/status.hpp"

namespace laurentia::vecadd {
namespace {

std::vector<float> parse_counted(TextReader& text) {
  if (!text.next_row()) text.fail("the file is empty; a .raw or .dat file starts with its count");
  const std::size_t count_line = text.line_number();
  __uint128_t claimed = 1;
  for (int factor = 0; text.has_cell(); ++factor) {
    const auto size = text.next_number<double>();
    const bool in_range = size >= 0 && size < 0x1p63;  // NaN is not
    if (factor == 2 || !in_range || size != static_cast<double>(static_cast<std::uint64_t>(size))) {
      text.fail(in_quotes(text.line()) +
                " is not a count or \"rows columns\"; a file of only numbers is named .csv");
    }
    claimed *= static_cast<std::uint64_t>(size);
  }
  const std::string says = "the count line says " + in_quotes(text.line());
  if (claimed > text.bytes_left())
    text.fail(says + ", but only " + std::to_string(text.bytes_left()) + " bytes follow");

  require_host_bytes(static_cast<double>(claimed) * sizeof(float));
  std::vector<float> values;
  values.reserve(static_cast<std::size_t>(claimed));
  bool commas = false;
  while (text.next_row()) {
    values.push_back(text.next_number<float>());
    commas = commas || (text.has_cell() && text.line().contains(','));
    while (text.has_cell()) values.push_back(text.next_number<float>());
  }
  if (values.size() != claimed) {
    text.fail_at(
        count_line,
        says + ", but " + std::to_string(values.size()) + " values follow" +
            (commas && values.size() > claimed ? "; a comma separates values, so use a decimal point" : ""));
  }
  return values;
}

// Whether every comma stands before a group of three digits, as in 1,234,567.8.
bool looks_grouped(std::string_view line, std::size_t cells) {
  constexpr std::string_view digits = "0123456789";
  line.remove_prefix(line.find_first_not_of(" \t+-"));
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const std::size_t length = std::min(line.find_first_not_of(digits), line.size());
    if (cell == 0 ? length > 3 : length != 3) return false;
    if (cell + 1 < cells && !line.substr(length).starts_with(',')) return false;
    line.remove_prefix(std::min(length + 1, line.size()));
  }
  return true;
}

// A table is read row by row. Some files of several rows and columns would be misread that way, without a
// sign.
class Lookalikes {
 public:
  void see(const TextReader& text, std::span<const float> row) {
    if (rows_++ == 0) {
      first_ = row[0];
      columns_ = row.size();
    }
    if (row.size() > 1 && example_.line == 0) example_ = {text.line(), text.line_number()};
    if (uneven_line_ == 0 && (short_line_ != 0 || row.size() > columns_)) {
      uneven_line_ = short_line_ != 0 ? short_line_ : text.line_number();
    }
    if (row.size() < columns_) short_line_ = text.line_number();
    numbered_ = numbered_ && row.size() > 1 && row[0] == std::floor(first_) + static_cast<float>(rows_ - 1);
    grouped_ = grouped_ && (row.size() == 1 || looks_grouped(text.line(), row.size()));
    if (decimal_commas_) {
      const std::size_t comma = text.line().find(',');
      decimal_commas_ =
          row.size() <= 2 && text.line().find_first_of(".\"") == std::string_view::npos &&
          (row.size() == 1 || (comma < text.line().size() - 1 &&
                               std::isdigit(static_cast<unsigned char>(text.line()[comma + 1])) != 0));
    }
  }

  void refuse(const TextReader& text) const {
    if (rows_ < 2 || example_.line == 0) return;
    if (decimal_commas_ || grouped_) {
      text.fail_at(example_.line, in_quotes(example_.text) + " could be " +
                                      (decimal_commas_ ? "two values or one with a decimal comma"
                                                       : "several values or one with grouped digits") +
                                      ": use a decimal point and no grouping, or tabs between values");
    }
    if (numbered_ && (rows_ > 2 || first_ == 0 || first_ == 1))
      text.fail_at(example_.line, "the first column counts the rows: save the values without it");
    if (uneven_line_ != 0) {
      text.fail_at(uneven_line_, "this row differs in length from the first, which has " +
                                     std::to_string(columns_) + ": only the last may be shorter");
    }
    const auto& header = text.header();
    const auto gaps =
        std::ranges::count_if(header.text, [](char c) { return c == ',' || c == ';' || c == '\t'; });
    if (std::cmp_equal(gaps + 1, columns_)) {
      text.fail_at(header.line,
                   "the header names " + std::to_string(columns_) +
                       " columns: save only the vector's, or drop the header to read row by row");
    }
  }

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t short_line_ = 0;
  std::size_t uneven_line_ = 0;
  TextReader::Line example_;  // the first with several values
  float first_ = 0;
  bool numbered_ = true;
  bool grouped_ = true;
  bool decimal_commas_ = true;
};

std::vector<float> parse_plain(TextReader& text, bool may_be_counted) {
  std::vector<float> values;
  Lookalikes lookalikes;
  std::size_t first_line = 0;
  std::size_t first_cells = 0;
  while (text.next_row()) {
    const std::size_t before = values.size();
    while (text.has_cell()) values.push_back(text.next_number<float>());
    lookalikes.see(text, std::span(values).subspan(before));
    if (before > 0) continue;
    first_line = text.line_number();
    first_cells = values.size();
    may_be_counted = may_be_counted && !text.line().starts_with('+');
  }
  lookalikes.refuse(text);
  if (may_be_counted && first_cells <= 2 && values.size() > first_cells &&
      values[0] * (first_cells == 2 ? values[1] : 1) == static_cast<float>(values.size() - first_cells)) {
    text.fail_at(first_line,
                 "this line could be a count or data: name the file .raw if it is a count, else .csv");
  }
  return values;
}

}  // namespace

Format format_of(const std::string& path) {
  std::string extension = std::filesystem::path(path).extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char c) { return std::tolower(c); });
  if (extension == ".raw" || extension == ".dat") return Format::counted;
  return extension == ".csv" || extension == ".tsv" ? Format::plain : Format::unknown;
}

std::vector<float> parse_vector(TextReader& text, Format format) {
  return format == Format::counted ? parse_counted(text) : parse_plain(text, format == Format::unknown);
}

std::vector<float> read_vector(const std::string& path) {
  TextReader text(path);
  return parse_vector(text, format_of(path));
}

void write_vector(std::span<const float> values, Format format, Output& output) {
  if (format == Format::counted) {
    output.number(values.size());
    output.put('\n');
  } else if (format == Format::unknown && values.size() > 1 &&
             values[0] == static_cast<float>(values.size() - 1)) {
    output.put('+');  // a count has no sign
  }
  for (const float value : values) {
    output.number(value);
    output.put('\n');
  }
}

}  // namespace laurentia::vecadd
