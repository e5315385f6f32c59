// Arithmetic on polynomials over GF(2), for the host and the device. Bit i is the coefficient of x^i.
#pragma once

#include <cstdint>

#include "common/portable.hpp"

namespace laurentia::gf2 {

// The lowest `width` bits set, for a width of 1 to 64.
LAURENTIA_HD constexpr std::uint64_t low_mask(int width) { return ~std::uint64_t{0} >> (64 - width); }

// The lowest `width` bits in the opposite order. Higher bits are dropped.
LAURENTIA_HD constexpr std::uint64_t reflect(std::uint64_t value, int width) {
#ifdef __CUDA_ARCH__
  if (!__builtin_is_constant_evaluated()) return __brevll(value) >> (64 - width);
#endif
  value = (value & 0x5555555555555555) << 1 | (value >> 1 & 0x5555555555555555);
  value = (value & 0x3333333333333333) << 2 | (value >> 2 & 0x3333333333333333);
  value = (value & 0x0f0f0f0f0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f0f0f0f0f);
  value = (value & 0x00ff00ff00ff00ff) << 8 | (value >> 8 & 0x00ff00ff00ff00ff);
  value = (value & 0x0000ffff0000ffff) << 16 | (value >> 16 & 0x0000ffff0000ffff);
  return (value << 32 | value >> 32) >> (64 - width);
}

// The polynomial x^width + poly, of degree 1 to 64. It may be reducible, or even. Operands and results
// are remainders: they fit in `width` bits.
struct Modulus {
  int width;
  std::uint64_t poly;

  LAURENTIA_HD constexpr std::uint64_t times_x(std::uint64_t a) const {
    return (a << 1 & low_mask(width)) ^ (poly & (0 - (a >> (width - 1))));
  }

  LAURENTIA_HD constexpr std::uint64_t multiply(std::uint64_t a, std::uint64_t b) const {
    std::uint64_t product = 0;
    for (int bit = width - 1; bit >= 0; --bit) product = times_x(product) ^ (a & (0 - (b >> bit & 1)));
    return product;
  }

  LAURENTIA_HD constexpr std::uint64_t power(std::uint64_t base, std::uint64_t exponent) const {
    std::uint64_t result = 1;
    for (; exponent != 0; exponent >>= 1) {
      if (exponent & 1) result = multiply(result, base);
      base = multiply(base, base);
    }
    return result;
  }

  LAURENTIA_HD constexpr std::uint64_t power_of_x(std::uint64_t exponent) const {
    return power(times_x(1), exponent);
  }
};

}  // namespace laurentia::gf2
