// Lists of polynomials as text.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "polysearch/polynomial.hpp"
#include "util/output.hpp"
#include "util/text.hpp"

namespace laurentia::polysearch {

// One to a line, each with "0x" and of this width. Other cells may follow, such as a name or a profile.
std::vector<Koopman> read_candidates(TextReader& text, Notation notation, int width);

// As hdlen reads them: Koopman's notation, any number to a line, and "0x" optional.
std::vector<Koopman> read_hdlen_list(TextReader& text);

// Appends each between `before` and `after`. They all have one width.
void append_polynomials(std::string& text, std::span<const Koopman> polynomials, Notation notation,
                        std::string_view before = "", std::string_view after = "\n");
void write_polynomials(Output& output, std::span<const Koopman> polynomials, Notation notation,
                       std::string_view before = "", std::string_view after = "\n");

}  // namespace laurentia::polysearch
