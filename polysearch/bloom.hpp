// A Bloom filter with a value's three bits in one word, for the host and the device. Nearly every
// look-up of an exact test misses, and this answers those with one load.
#pragma once

#include <cstdint>

#include "common/portable.hpp"

namespace laurentia::polysearch::detail {

// The top bits choose a word or a slot. Syndromes can be sparse, so they cannot do that as they stand.
LAURENTIA_HD std::uint32_t hash_of(std::uint32_t value) { return value * 0x9e3779b1U; }
LAURENTIA_HD std::uint32_t hash_of(std::uint64_t value) {
  return hash_of(static_cast<std::uint32_t>(value) + static_cast<std::uint32_t>(value >> 32) * 0x85ebca6bU);
}

LAURENTIA_HD std::uint32_t bloom_bits(std::uint32_t hash) {
  return 1U << (hash & 31) | 1U << (hash >> 5 & 31) | 1U << (hash >> 10 & 31);
}

// 1 if `word` has them all, else 0.
LAURENTIA_HD std::uint32_t has_bloom_bits(std::uint32_t word, std::uint32_t hash) {
#ifdef __CUDA_ARCH__
  // A funnel shift wraps its count for free.
  return __funnelshift_r(word, 0, hash) & __funnelshift_r(word, 0, hash >> 5) &
         __funnelshift_r(word, 0, hash >> 10) & 1;
#else
  return word >> (hash & 31) & word >> (hash >> 5 & 31) & word >> (hash >> 10 & 31) & 1;
#endif
}

}  // namespace laurentia::polysearch::detail
