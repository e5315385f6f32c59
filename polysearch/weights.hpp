// Exact counts of undetected errors by weight.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <span>
#include <vector>

#include "polysearch/algebra.hpp"
#include "polysearch/count.hpp"

namespace laurentia::polysearch {

inline constexpr int most_counted_weight = 1024;

class Weights {
 public:
  enum class Method {
    meeting,    // count each weight by meeting in the middle: for light errors
    codewords,  // go through every codeword: for short data
    dual,       // MacWilliams's identity, from all 2^width words of the dual code: for narrow polynomials
  };

  // Arguments that are out of range are a std::invalid_argument.
  Weights(Koopman polynomial, std::uint64_t data_bits, int max_weight);

  // Estimates; infinite for what is out of reach. Only the dual method runs on the GPU.
  double cpu_seconds(Method method) const;
  double gpu_seconds() const;
  Method quickest_on_cpu() const;

  // Item w counts the undetected errors of w + 1 bits, anywhere in the codeword. A method that is out of
  // reach is a ResourceError.
  std::vector<Count> on_cpu() const { return on_cpu(quickest_on_cpu()); }
  std::vector<Count> on_cpu(Method method) const;
  std::vector<Count> on_gpu(cudaStream_t stream = nullptr) const;

 private:
  Koopman polynomial_;
  int max_weight_;
  std::uint64_t length_;
};

// Natural logarithms of probabilities, which can be too small for a double.
struct Risk {
  double undetected;  // of an undetected error with one of the counted weights
  double heavier;     // of any error with more bits, detected or not: a bound on what is left out
};

void validate_bit_error_rate(double bit_error_rate);

// For a codeword of `length` bits that each flip with probability `bit_error_rate`, between 0 and 1.
Risk risk_of(std::span<const Count> counts, std::uint64_t length, double bit_error_rate);

}  // namespace laurentia::polysearch
