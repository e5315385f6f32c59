#include "polysearch/tool/wording.hpp"

#include <cmath>
#include <cstdio>
#include <numbers>

#include "util/status.hpp"

namespace laurentia::polysearch {

std::string error_text(std::span<const std::uint64_t> powers) {
  std::string text;
  for (std::size_t i = powers.size(); i-- > 0;) {
    text += powers[i] == 0 ? "1" : powers[i] == 1 ? "x" : "x^" + std::to_string(powers[i]);
    if (i > 0) text += " + ";
  }
  return text;
}

std::string checksum_options(const Chosen& chosen) {
  if (chosen.model) return "--model " + chosen.name();
  return "--width " + std::to_string(width_of(chosen.polynomial)) + " --poly " +
         to_text(chosen.polynomial, Notation::normal);
}

std::string probability_text(double logarithm) {
  if (std::isinf(logarithm)) return "0";
  constexpr double rounding = 1e-9;
  const double decimal = logarithm / std::numbers::ln10;
  double exponent = std::floor(decimal + rounding);
  if (std::pow(10, decimal - exponent) >= 9.999995) ++exponent;
  char text[400];
  std::snprintf(text, sizeof text, "%.5fe%+03.0f", std::pow(10, decimal - exponent), exponent);
  return text;
}

void confirm_duration(const Request& request, const std::string& work, double seconds) {
  const double hours = seconds / 3600;
  if (hours <= 1) return;
  const double years = hours / 24 / 365;
  char text[64] = "longer than can be estimated";
  if (hours < 48) {
    std::snprintf(text, sizeof text, "about %.1f hours", hours);
  } else if (std::isfinite(years)) {
    std::snprintf(text, sizeof text,
                  years < 2     ? "about %.0f days"
                  : years < 1e6 ? "about %.0f years"
                                : "about %.0e years",
                  years < 2 ? hours / 24 : years);
  }
  if (!request.yes) throw InputError(work + " would take " + text + "; give --yes to run it all the same");
  tell(work + " will take " + text);
}

}  // namespace laurentia::polysearch
