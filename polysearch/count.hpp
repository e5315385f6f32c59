// A count of any size.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace laurentia::polysearch {

class Count {
 public:
  // Arithmetic wraps at `words` 64-bit words, so a sum may go negative on its way to a result that fits.
  explicit Count(__uint128_t value = 0, std::size_t words = 2);

  // `other` has as many words.
  void add_product(const Count& other, std::int64_t factor);

  // Returns the remainder.
  std::uint64_t divide(std::uint64_t divisor);

  bool is_zero() const;
  std::string decimal() const;
  double logarithm() const;  // natural; minus infinity for 0

 private:
  std::vector<std::uint64_t> words_;  // lowest first
};

}  // namespace laurentia::polysearch
