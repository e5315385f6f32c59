#include "btree/tool/commands.hpp"

#include <algorithm>
#include <cctype>

#include "btree/wrapper.hpp"
#include "util/status.hpp"

namespace laurentia::btree {
namespace {

constexpr std::array<std::string_view, 12> forms{"k N",     "j N SIZE", "i KEY", "d KEY", "f KEY", "p KEY",
                                                 "r LO HI", "l",        "t",     "v",     "x",     "q"};

std::string_view form_of(std::string_view word, const TextReader& text) {
  const int letter = word.size() == 1 ? std::tolower(static_cast<unsigned char>(word[0])) : 0;
  const auto* form = std::ranges::find(forms, letter, [](std::string_view each) { return each[0]; });
  if (form != forms.end()) return *form;
  std::string known;
  for (const std::string_view each : forms) known.append(known.empty() ? "" : ", ").append(each);
  text.fail("unknown command " + in_quotes(word) + "; the commands are " + known);
}

void require_within(const char* what, std::int64_t number, std::int64_t most, const TextReader& text) {
  if (number >= 0 && number <= most) return;
  text.fail(std::string(what) + " must be from 0 to " + std::to_string(most) + ", not " +
            std::to_string(number));
}

}  // namespace

std::vector<Command> parse_commands(TextReader& text) {
  std::vector<Command> commands;
  while (text.next_line()) {
    while (text.has_cell()) {
      const std::string_view word = text.next_cell();
      if (word.starts_with('#')) break;
      const std::string_view form = form_of(word, text);
      if (form == "q") return commands;
      Command& command = commands.emplace_back(Command{form[0], {}});
      for (std::int64_t& operand : std::span(command.operands).first(std::ranges::count(form, ' '))) {
        if (!text.has_cell()) text.fail(in_quotes(text.line()) + " lacks a number: write " + in_quotes(form));
        operand = text.next_number<std::int64_t>();
      }
      if (command.letter == 'k' || command.letter == 'j') {
        require_within("the number of lookups", command.operands[0], most_batch, text);
        require_within("the size of a range", command.operands[1], UINT32_MAX, text);
      }
    }
  }
  return commands;
}

}  // namespace laurentia::btree
