// The lists that meeting in the middle works through. Any error can be shifted to start at bit 0. Level k
// lists the sums of up to k of the other bits' syndromes, in the order of their last bit, from the empty sum.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <vector>

#include "common/portable.hpp"
#include "polysearch/cost.hpp"

namespace laurentia::polysearch::detail {

struct LevelSizes {
  const std::uint32_t* table;  // from tabulate(), in the memory of whoever calls before()
  unsigned length;

  // The sums in `level` whose bits all lie before `bit`, which is at least 1.
  LAURENTIA_HD unsigned before(int level, unsigned bit) const {
    return level == 0 ? 1 : level == 1 ? bit : table[(level - 2) * (length + 1) + bit];
  }

  static std::vector<std::uint32_t> tabulate(int levels, unsigned length) {
    std::vector<std::uint32_t> table;
    for (int level = 2; level <= levels; ++level) {
      table.push_back(1);
      for (unsigned bit = 1; bit <= length; ++bit)
        table.push_back(std::llround(subsets_up_to(bit - 1, level)));
    }
    return table;
  }
};

// The powers of x in the error with these `bits`, which include 0 and `last`. A bit that is there twice
// cancels. Bits run against powers, as bit i has the syndrome of x^-i.
inline std::vector<std::uint64_t> powers_of(std::vector<std::uint64_t> bits, std::uint64_t last) {
  std::ranges::sort(bits, std::greater{});
  std::vector<std::uint64_t> powers;
  powers.reserve(bits.size());
  for (const std::uint64_t bit : bits) {
    !powers.empty() && powers.back() == last - bit ? powers.pop_back() : powers.push_back(last - bit);
  }
  return powers;
}

}  // namespace laurentia::polysearch::detail
