// Figures from Philip Koopman's CRC tables (CC BY 4.0), which the benchmark and the tests check against.
// Each list holds the longest data length at HD 3, 4 and so on.
#pragma once

#include <cstdint>
#include <vector>

#include "polysearch/algebra.hpp"

namespace laurentia::polysearch::published {

using Lengths = std::vector<std::uint64_t>;

inline constexpr Koopman crc32 = 0x82608edb;
inline const Lengths crc32_profile{4294967263, 91607, 2974, 268, 171, 91, 57, 34, 21, 12, 10, 10, 10};

inline constexpr Koopman crc32c = 0x8f6e37a0;
inline const Lengths crc32c_profile{2147483615, 2147483615, 5243, 5243, 177, 177, 47, 47,
                                    20,         20,         8,    8,    6,   6,   1,  1};

// The best of a width, from complete surveys.
inline const Lengths best_of_11{2036, 1012, 26, 22, 12, 4, 1, 1, 1, 1};
inline const Lengths best_of_16{65519, 32751, 241, 135, 19, 15, 6, 5, 2, 2, 1, 1, 1, 1, 1};

// The best known: lower bounds.
inline const Lengths best_known_of_20{1048555, 524267, 1005, 494, 49, 45, 21, 13, 11, 7, 2, 2, 1};
inline const Lengths best_known_of_24{16777191, 8388583, 4073, 2026, 231, 105, 39, 26, 23, 23, 7, 6, 3, 2, 2};

}  // namespace laurentia::polysearch::published
