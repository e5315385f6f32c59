// The shortest undetected error of one polynomial.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "polysearch/algebra.hpp"

namespace laurentia::polysearch {

struct Effort {
  double seconds = std::numeric_limits<double>::infinity();
  std::size_t bytes = std::size_t{1} << 30;
  int threads = 1;
  std::size_t device_bytes = 0;  // unless 0, long tests run on the current device, in this much of its memory
  cudaStream_t stream = nullptr;
};

struct Finding {
  // Every error that was asked about is detected in a codeword of this many bits.
  std::uint64_t clean = 0;

  // The powers of x in an undetected error that is one bit longer, ascending from 0. Empty if there is
  // none in the length that was asked about, or if the effort ran out before that length.
  std::vector<std::uint64_t> error;
};

// Keeps its memory from one call to the next.
class ErrorFinder {
 public:
  ErrorFinder();
  ~ErrorFinder();

  // Errors of at most `weight` bits in codewords of up to `length` bits. Those of up to `known_clean` bits
  // are taken to be clean already.
  Finding shortest(Koopman polynomial, int weight, std::uint64_t length, const Effort& effort,
                   std::uint64_t known_clean = 0);

 private:
  struct Memory;
  std::unique_ptr<Memory> memory_;
};

}  // namespace laurentia::polysearch
