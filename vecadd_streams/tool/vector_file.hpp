// libwb's vector files. The name's extension, in any letter case, gives the format.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "util/output.hpp"
#include "util/text.hpp"

namespace laurentia::vecadd {

enum class Format {
  counted,  // .raw and .dat: a count, or "rows columns", then the numbers
  plain,    // .csv and .tsv: only numbers
  unknown,  // as plain, but refused if it starts with what could be its count
};

Format format_of(const std::string& path);

std::vector<float> parse_vector(TextReader& text, Format format);
std::vector<float> read_vector(const std::string& path);

// One value to a line, each of which reads back exactly.
void write_vector(std::span<const float> values, Format format, Output& output);

}  // namespace laurentia::vecadd
