#include "crc16/tool/list.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <utility>

#include "crc16/tool/notation.hpp"
#include "util/status.hpp"
#include "util/text.hpp"

namespace laurentia::crc {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view blanks = " \t";
constexpr std::string_view separators = " \t,;";
constexpr std::string_view special = "\\\n\r";
constexpr std::string_view special_letters = "\\nr";
constexpr std::size_t piece_bytes = 1 << 20;

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string with_name(std::string_view before, std::string_view name, std::string_view after) {
  const bool exact = name.find_first_of(special) != npos || trimmed(name) != name;
  std::string line(exact ? "\\" : "");
  line += before;
  for (const char c : name) {
    const std::size_t at = special.find(c);
    if (at != npos) line += '\\';
    line += at != npos ? special_letters[at] : c;
  }
  return line.append(after) += '\n';
}

std::string unescaped(std::string_view name) {
  std::string plain;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] != '\\') {
      plain += name[i];
      continue;
    }
    const std::size_t at = ++i < name.size() ? special_letters.find(name[i]) : npos;
    if (at == npos) throw InputError(R"(the name has an escape other than \\, \n and \r)");
    plain += special[at];
  }
  return plain;
}

// The inverse of describe().
CrcModel parse_tag(std::string_view tag) {
  if (!tag.starts_with("width=")) return find_model(tag).model;
  const auto field = [&](const std::string& key) {
    const std::size_t at = tag.find(key + "=");
    if (at == npos) throw InputError("the model has no " + key);
    const std::string_view rest = tag.substr(at + key.size() + 1);
    return std::string(rest.substr(0, rest.find(' ')));
  };
  const std::string digits = field("width");
  int width = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), width);
  const CrcModel model = choose_model({std::nullopt, width, field("poly"), field("init"), field("xorout"),
                                       field("refin") == "true", field("refout") == "true"});
  if (digits != std::to_string(width) || field("refin") != (model.refin ? "true" : "false") ||
      field("refout") != (model.refout ? "true" : "false")) {
    throw InputError(in_quotes(tag) + " is not a model");
  }
  return model;
}

struct Fields {
  std::optional<std::string_view> tag;
  std::string_view crc;
  std::string_view name;
};

Fields split(std::string_view line) {
  const std::size_t end = std::min(line.find_first_of(separators), line.size());
  const std::string_view first = without_hex_prefix(line.substr(0, end));
  const std::size_t open = line.find(" (");
  const std::size_t close = line.rfind(") = ");
  if (!is_hex(first) && open != npos && close != npos && open < close) {
    return {line.substr(0, open), without_hex_prefix(trimmed(line.substr(close + 4))),
            line.substr(open + 2, close - open - 2)};
  }
  const std::string_view rest = line.substr(end);
  const std::size_t gap = rest.starts_with("  ") || rest.starts_with(" *") ? 2 : 1;
  return {std::nullopt, first, rest.substr(std::min(gap, rest.size()))};
}

// A damaged checksum is not a title, or its file would go unchecked in silence.
bool could_be_title(const Fields& fields, int width) {
  const auto others =
      std::ranges::count_if(fields.crc, [](unsigned char c) { return std::isxdigit(c) == 0; });
  const bool has_digit = fields.crc.find_first_of("0123456789") != npos;
  const bool right_length = std::cmp_equal(fields.crc.size(), digits_in(width));
  const bool like_checksum = (right_length && others <= 1) || (has_digit && others == 0);
  return !fields.tag && !like_checksum;
}

ListEntry entry_of(const Fields& fields, const CrcModel& model, bool exact) {
  if (!is_hex(fields.crc)) throw InputError("expected a checksum in hex, not " + in_quotes(fields.crc));
  std::uint64_t crc = 0;
  std::from_chars(fields.crc.data(), fields.crc.data() + fields.crc.size(), crc, 16);
  if (std::cmp_not_equal(fields.crc.size(), digits_in(model.width)) || crc > gf2::low_mask(model.width)) {
    throw InputError(in_quotes(fields.crc) + " is not a checksum of " + describe(model) + ", which has " +
                     std::to_string(digits_in(model.width)) + " digits" +
                     (fields.tag ? "" : "; see --model"));
  }
  std::string name = exact ? unescaped(fields.name) : std::string(trimmed(fields.name));
  if (name.empty()) throw InputError("the checksum has no file name");
  return {model, crc, std::move(name)};
}

}  // namespace

std::string list_line(const CrcModel& model, std::uint64_t crc, std::string_view name, bool tagged) {
  const std::string digits = hex_digits(crc, model.width);
  return tagged ? with_name(describe(model) + " (", name, ") = " + digits)
                : with_name(digits + "  ", name, "");
}

std::string verdict_line(std::string_view name, std::string_view verdict) {
  return with_name("", name, ": " + std::string(verdict));
}

ListReader::ListReader(std::string name, const CrcModel& model, Handlers handlers)
    : name_(std::move(name)), model_(model), handlers_(std::move(handlers)) {}

void ListReader::parse(std::string_view text) {
  TextReader reader(name_, text);
  while (reader.next_line()) parse_line(reader.line(), lines_before_ + reader.line_number());
  lines_before_ += reader.line_number();
}

void ListReader::parse_line(std::string_view line, std::size_t number) {
  line.remove_prefix(std::min(line.find_first_not_of(separators), line.size()));
  if (line.empty() || line.starts_with('#')) return;
  const auto place = [&] { return name_ + ":" + std::to_string(number) + ": "; };
  const bool exact = line.starts_with('\\');
  const Fields fields = split(line.substr(exact ? 1 : 0));
  if (!in_entries_ && could_be_title(fields, model_.width)) {
    return handlers_.other_line(place() + "not a checksum line; taken as a title", false);
  }
  in_entries_ = true;
  ListEntry entry;
  try {
    if (fields.tag && *fields.tag != last_tag_) {
      last_model_ = parse_tag(*fields.tag);
      last_tag_ = *fields.tag;
    }
    entry = entry_of(fields, fields.tag ? last_model_ : model_, exact);
  } catch (const std::invalid_argument& error) {
    return handlers_.other_line(place() + error.what(), true);
  }
  handlers_.entry(entry);
}

void ListReader::read(const std::string& path, const CrcModel& model, const Handlers& handlers) {
  InputFile file(path);
  ListReader reader(file.name(), model, handlers);
  HostBuffer<char> buffer(piece_bytes);
  for (std::size_t held = 0;;) {
    held += file.read(std::as_writable_bytes(std::span(buffer)).subspan(held));
    const std::string_view text(buffer.data(), held);
    if (held < buffer.size()) return reader.parse(text);
    // A "\r" at the very end may be half of a "\r\n".
    const std::size_t whole = text.find_last_of("\r\n", held - (text.ends_with('\r') ? 2 : 1)) + 1;
    if (whole == 0) {
      throw InputError(file.name() + ":" + std::to_string(reader.lines_before_ + 1) +
                       ": a line of over 1 MiB: this is not a checksum list");
    }
    reader.parse(text.substr(0, whole));
    held = std::copy(text.begin() + whole, text.end(), buffer.begin()) - buffer.begin();
  }
}

}  // namespace laurentia::crc
