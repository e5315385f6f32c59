// Phrases that more than one subcommand prints.
#pragma once

#include <span>
#include <string>

#include "polysearch/tool/commands.hpp"

namespace laurentia::polysearch {

// "x^9 + x^2 + 1", from ascending powers.
std::string error_text(std::span<const std::uint64_t> powers);

// The options of `crc16 sum` that use the polynomial.
std::string checksum_options(const Chosen& chosen);

// "1.23456e-400", from its natural logarithm.
std::string probability_text(double logarithm);

// Says how long work of over an hour will take: as an InputError, unless the request has --yes.
void confirm_duration(const Request& request, const std::string& work, double seconds);

}  // namespace laurentia::polysearch
