// The longest length that any polynomial of a width reaches at a Hamming distance, proved by exhaustion.
#pragma once

#include <functional>

#include "polysearch/engine.hpp"

namespace laurentia::polysearch {

struct Record {
  int hd = 0;
  std::uint64_t data_bits = 0;
  Koopman polynomial = 0;  // the smallest that reaches the length

  bool operator==(const Record&) const = default;
};

// `hd` is from 3 to width + 1. `progress` gets the share of the candidates that have been tested.
Record best(int width, int hd, Engine& engine, const std::function<void(double)>& progress = {});

// Roughly its work, in the unit of Engine::speed.
double cost_of_best(int width, int hd);

}  // namespace laurentia::polysearch
