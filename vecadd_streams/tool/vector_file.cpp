#include "vecadd_streams/tool/vector_file.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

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
    commas = commas || (text.has_cell() && text.line().find(',') != std::string_view::npos);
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

// A table is read row by row. Two kinds of two-column file would be misread that way, without a sign.
class Lookalikes {
 public:
  void see(const TextReader& text, std::span<const float> row) {
    if (rows_++ == 0) first_ = row[0];
    if (row.size() > 1 && line_ == 0) {
      line_ = text.line_number();
      example_ = text.line();
    }
    numbered_ = numbered_ && row.size() == 2 && (first_ == 0 || first_ == 1) &&
                row[0] == first_ + static_cast<float>(rows_ - 1);
    if (decimal_commas_) {
      const std::size_t comma = text.line().find(',');
      decimal_commas_ =
          row.size() <= 2 && text.line().find_first_of(".\"") == std::string_view::npos &&
          (row.size() == 1 || (comma != std::string_view::npos &&
                               std::isdigit(static_cast<unsigned char>(text.line()[comma + 1])) != 0));
    }
  }

  void refuse(const TextReader& text) const {
    if (decimal_commas_ && rows_ > 1 && line_ > 0) {
      text.fail_at(line_, in_quotes(example_) +
                              " could be two values or one with a decimal comma: use a decimal point");
    }
    if (numbered_ && rows_ > 2)
      text.fail_at(line_, "the first column counts the rows: save the values without it");
  }

 private:
  std::size_t rows_ = 0;
  std::size_t line_ = 0;
  std::string example_;
  float first_ = 0;
  bool numbered_ = true;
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
  }
  for (const float value : values) {
    output.number(value);
    output.put('\n');
  }
}

}  // namespace laurentia::vecadd
