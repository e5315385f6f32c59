#include "crc16/tool/notation.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "util/status.hpp"

namespace laurentia::crc {
namespace {

// Hex needs its 0x: "1021" could be either, and a wrong guess would give a plausible wrong CRC.
// `top_bit`, if set, is dropped, which is the only way that 65 bits can be given.
std::uint64_t parse_parameter(const std::string& option, std::string_view text, bool top_bit = false) {
  std::string_view digits = without_hex_prefix(text);
  if (!is_hex(digits)) throw InputError(option + ": " + in_quotes(text) + " is not a number such as 0x1021");
  const bool prefixed = digits.size() != text.size();
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size() - 1));
  const bool could_be_decimal = digits.find_first_not_of("0123456789") == std::string_view::npos;
  if (!prefixed && could_be_decimal && digits.size() > 1) {
    throw InputError(option + ": " + in_quotes(text) + " could be hex or decimal; write it in hex, after 0x");
  }
  if (top_bit && digits.size() == 17 && digits.front() == '1') digits.remove_prefix(1);
  std::uint64_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value, 16).ec != std::errc{}) {
    throw InputError(option + ": " + in_quotes(text) + " does not fit the width");
  }
  return value;
}

void append_bytes(std::string& bytes, std::string_view word) {
  const std::string_view digits = without_hex_prefix(word);
  if (!is_hex(digits)) throw InputError("--hex: " + in_quotes(word) + " is not hexadecimal");
  const std::size_t step = digits.size() == 1 && word.size() > 1 ? 1 : 2;
  if (digits.size() % step != 0) {
    throw InputError("--hex: " + in_quotes(word) + " has an odd number of digits; a byte takes two");
  }
  for (const char* at = digits.data(); at != digits.data() + digits.size(); at += step) {
    unsigned char byte = 0;
    std::from_chars(at, at + step, byte, 16);
    bytes += static_cast<char>(byte);
  }
}

}  // namespace

const NamedModel& model_called(std::string_view name) {
  const NamedModel& found = find_model(name);
  if (const std::string note = ambiguity_note(name); !note.empty()) tell(note);
  return found;
}

CrcModel choose_model(const ModelOptions& options) {
  const bool custom = !options.name && (options.width || options.poly);
  if (custom && !(options.width && options.poly))
    throw InputError("a model of your own needs --width and --poly");
  CrcModel model =
      custom ? CrcModel{} : model_called(options.name.value_or(std::string(default_model))).model;
  if (options.name && options.width.value_or(model.width) != model.width) {
    throw InputError("--width " + std::to_string(*options.width) + " is not the width of " + describe(model));
  }
  model.width = options.width.value_or(model.width);
  if (options.poly) model.poly = parse_parameter("--poly", *options.poly, model.width == 64);
  if (options.init) model.init = parse_parameter("--init", *options.init);
  if (options.xorout) model.xorout = parse_parameter("--xorout", *options.xorout);
  model.refin = options.refin.value_or(model.refin);
  model.refout = options.refout.value_or(model.refout);
  return validated(model);
}

std::string describe(const CrcModel& model) {
  const auto named = std::ranges::find(catalogue(), model, &NamedModel::model);
  if (named != catalogue().end()) return std::string(named->name);
  const auto hex = [&](std::uint64_t value) { return "0x" + hex_digits(value, model.width); };
  return "width=" + std::to_string(model.width) + " poly=" + hex(model.poly) + " init=" + hex(model.init) +
         " refin=" + (model.refin ? "true" : "false") + " refout=" + (model.refout ? "true" : "false") +
         " xorout=" + hex(model.xorout);
}

std::string hex_digits(std::uint64_t value, int width) {
  std::string digits(digits_in(width), '0');
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit, value >>= 4) {
    *digit = "0123456789abcdef"[value % 16];
  }
  return digits;
}

bool is_hex(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char c) { return std::isxdigit(c) != 0; });
}

std::string_view without_hex_prefix(std::string_view text) {
  const bool prefixed = text.starts_with("0x") || text.starts_with("0X") || text.starts_with("\\x");
  return text.substr(prefixed ? 2 : 0);
}

std::string parse_hex_bytes(std::string_view text) {
  constexpr std::string_view separators = " \t\r\n,;:-_{}[]";
  std::string bytes;
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
    if (text.empty()) return bytes;
    // A word also ends where the next prefix starts.
    std::size_t end = 1;
    while (end < text.size() && !separators.contains(text[end]) &&
           without_hex_prefix(text.substr(end)).size() == text.size() - end) {
      ++end;
    }
    append_bytes(bytes, text.substr(0, end));
    text.remove_prefix(end);
  }
}

}  // namespace laurentia::crc
