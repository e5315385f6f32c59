// The one polynomial that a command line names.
#pragma once

#include <array>
#include <string>

#include "common/catalogue.hpp"
#include "polysearch/polynomial.hpp"

namespace laurentia::polysearch {

// In the order of Notation.
inline constexpr std::array notation_names{"koopman", "full", "normal", "reversed"};

struct Choice {
  std::array<std::string, notation_names.size()> by_notation;
  std::string model;
  std::string bare;  // with no option before it
  int width = 0;
};

struct Chosen {
  Koopman polynomial;
  const NamedModel* model;  // null unless it was chosen by name

  std::string name() const { return model ? std::string(model->name) : to_text(polynomial); }
};

// Anything but one polynomial in a stated notation is an InputError.
Chosen resolve(const Choice& choice);

}  // namespace laurentia::polysearch
