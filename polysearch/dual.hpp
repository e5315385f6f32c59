// The weights of the dual code: the 2^width parities of a codeword's syndromes.
//
// Dual word u has the bit parity(u & syndrome) at each position, so length - 2 * weight is the
// Walsh-Hadamard transform, at u, of the syndromes' histogram. The transform is taken over the low bits of
// u, once for each value of the high bits, which only sign the histogram.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <map>
#include <vector>

#include "polysearch/algebra.hpp"

namespace laurentia::polysearch::detail {

// How many dual words have each value of length - 2 * weight.
using Spectrum = std::map<std::int64_t, std::uint64_t>;

inline constexpr int most_dual_width = 48;
inline constexpr std::uint64_t most_syndromes = 1 << 24;
inline constexpr int gpu_transform_bits = 13;

inline std::vector<std::uint64_t> syndromes_of(Koopman polynomial, std::uint64_t count) {
  std::vector<std::uint64_t> syndromes(count, 1);
  for (std::size_t i = 1; i < count; ++i) syndromes[i] = next_syndrome(syndromes[i - 1], polynomial);
  return syndromes;
}

// `length` is below 2^31, and it or the period is at most `most_syndromes`.
Spectrum spectrum_on_cpu(Koopman polynomial, std::uint64_t length);

// `length` is at most `most_syndromes`.
Spectrum spectrum_on_gpu(Koopman polynomial, std::uint64_t length, cudaStream_t stream);

}  // namespace laurentia::polysearch::detail
