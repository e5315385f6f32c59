#include "polysearch/tool/choice.hpp"

#include <algorithm>

#include "util/status.hpp"

namespace laurentia::polysearch {
namespace {

// A wrong guess at the notation would give a plausible wrong answer.
[[noreturn]] void refuse_bare(const std::string& text, int width) {
  std::string readings;
  for (std::size_t i = 0; i < notation_names.size(); ++i) {
    const auto notation = static_cast<Notation>(i);
    const bool needs_width = notation == Notation::normal || notation == Notation::reversed;
    const int digits = static_cast<int>(text.size()) - (has_hex_prefix(text) ? 2 : 0);
    try {
      const Koopman polynomial =
          parse_polynomial(text, notation, needs_width && width == 0 ? 4 * digits : width);
      readings += std::string(readings.empty() ? "" : "; ") + "--" + notation_names[i] + " " +
                  to_text(polynomial, notation) +
                  (needs_width ? " --width " + std::to_string(width_of(polynomial)) : "") + " is " +
                  to_algebra(polynomial);
    } catch (const std::invalid_argument&) {
      continue;
    }
  }
  if (readings.empty())
    throw InputError(in_quotes(text) + " is not a CRC polynomial; for a name, use --model NAME");
  throw InputError("say which notation " + in_quotes(text) + " is in: " + readings);
}

Chosen by_name(const std::string& name, int width) {
  const NamedModel& found = find_model(name);
  if (width != 0 && width != found.model.width) {
    throw InputError(std::string(found.name) + " has width " + std::to_string(found.model.width) + ", not " +
                     std::to_string(width));
  }
  if (const std::string note = ambiguity_note(name); !note.empty()) tell(note);
  return {koopman_of(found.model.modulus()), &found};
}

}  // namespace

Chosen resolve(const Choice& choice) {
  if (!choice.bare.empty()) refuse_bare(choice.bare, choice.width);
  const auto given = [](const std::string& text) { return !text.empty(); };
  if (std::ranges::count_if(choice.by_notation, given) + static_cast<int>(given(choice.model)) != 1) {
    throw InputError("name one polynomial, with --koopman, --full, --normal, --reversed or --model");
  }
  if (given(choice.model)) return by_name(choice.model, choice.width);

  const std::size_t index = std::ranges::find_if(choice.by_notation, given) - choice.by_notation.begin();
  const std::string& text = choice.by_notation[index];
  try {
    if (text.find_first_not_of("0123456789") == std::string::npos) {
      throw std::invalid_argument("it could be decimal; write it in hexadecimal, with 0x");
    }
    return {parse_polynomial(text, static_cast<Notation>(index), choice.width), nullptr};
  } catch (const std::invalid_argument& error) {
    throw InputError(std::string("--") + notation_names[index] + " " + in_quotes(text) + ": " + error.what());
  }
}

}  // namespace laurentia::polysearch
