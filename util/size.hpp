// Sizes as people type and read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace laurentia {

// Takes 4096, 1e6, 64Ki, 1GiB, 1.5M. k, M, G and T are powers of 1000; Ki, Mi, Gi and Ti, of 1024.
// Anything else, or a value that is not a whole number below 2^63, is an InputError.
std::uint64_t parse_size(const std::string& text);

// For case names: 1048576 is "1M" and 1000 is "1000".
std::string short_size(std::uint64_t size);

// "1.23 ms"
std::string describe_seconds(double seconds);

// "2.92 TB/s" for the unit "B", and "37.1 G lookups/s" for "lookups".
std::string describe_rate(double per_second, std::string_view unit);

}  // namespace laurentia
