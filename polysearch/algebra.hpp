// Polynomials over GF(2) that end in +1, for the host and the device.
#pragma once

#include <bit>
#include <cstdint>

#include "common/gf2.hpp"

namespace laurentia::polysearch {

// Koopman's notation: bit i is the coefficient of x^(i+1), and the +1 is implied. 0x8810 is
// x^16 + x^12 + x^5 + 1. The value gives its own width, and width 64 fits in a word.
using Koopman = std::uint64_t;

LAURENTIA_HD int ones(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return std::popcount(bits);
#endif
}

LAURENTIA_HD int ones(__uint128_t bits) {
  return ones(static_cast<std::uint64_t>(bits)) + ones(static_cast<std::uint64_t>(bits >> 64));
}

// `bits` is not 0.
LAURENTIA_HD int lowest_bit(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return std::countr_zero(bits);
#endif
}

LAURENTIA_HD int width_of(Koopman polynomial) {
#ifdef __CUDA_ARCH__
  return 64 - __clzll(static_cast<long long>(polynomial));
#else
  return static_cast<int>(std::bit_width(polynomial));
#endif
}

LAURENTIA_HD int terms_of(Koopman polynomial) { return ones(polynomial) + 1; }

// A multiple of x + 1 detects every error of odd weight.
LAURENTIA_HD bool has_parity(Koopman polynomial) { return terms_of(polynomial) % 2 == 0; }

LAURENTIA_HD gf2::Modulus modulus_of(Koopman polynomial) {
  const int width = width_of(polynomial);
  return {width, (polynomial << 1 | 1) & gf2::low_mask(width)};
}

// The inverse of modulus_of, for a modulus that ends in +1.
LAURENTIA_HD Koopman koopman_of(gf2::Modulus modulus) {
  return Koopman{1} << (modulus.width - 1) | modulus.poly >> 1;
}

// The terms in the opposite order. It misses the same errors, mirrored.
LAURENTIA_HD Koopman reciprocal_of(Koopman polynomial) {
  const gf2::Modulus modulus = modulus_of(polynomial);
  return gf2::reflect(modulus.poly, modulus.width);
}

// A remainder divided by x. From 1, this steps through the syndromes of successive bits.
template <class Word>
LAURENTIA_HD Word next_syndrome(Word syndrome, Word polynomial) {
  return syndrome >> 1 ^ (polynomial & (0 - (syndrome & 1)));
}

// Stein's algorithm. The polynomial 1 is the Koopman value 0.
LAURENTIA_HD Koopman common_factor(Koopman a, Koopman b) {
  while (a != b) {
    const std::uint64_t difference = a ^ b;
    a = a < b ? a : b;
    b = difference >> lowest_bit(difference) >> 1;
  }
  return a;
}

// With a `remainder` whose bit i is the coefficient of x^i.
LAURENTIA_HD Koopman common_factor_with(Koopman polynomial, std::uint64_t remainder) {
  return remainder == 0 ? polynomial : common_factor(polynomial, remainder >> lowest_bit(remainder) >> 1);
}

// `factor` must divide `polynomial`.
LAURENTIA_HD Koopman quotient(Koopman polynomial, Koopman factor) {
  const int degree = width_of(polynomial) - width_of(factor);
  std::uint64_t rest = polynomial ^ factor;
  for (int i = 0; i < degree; ++i) rest ^= factor << i << 1 & (0 - (rest >> i & 1));
  return rest;
}

// Calls visit(product, degree, repeats) for each degree that irreducible factors have: `product` holds
// each of them once, and `repeats` is the highest power of one.
template <class Visit>
LAURENTIA_HD void for_each_factor_degree(Koopman polynomial, Visit visit) {
  const gf2::Modulus modulus = modulus_of(polynomial);
  const std::uint64_t x = modulus.times_x(1);
  std::uint64_t squared = x;
  Koopman rest = polynomial;
  for (int degree = 1; 2 * degree <= width_of(rest); ++degree) {
    squared = modulus.multiply(squared, squared);
    const Koopman product = common_factor_with(rest, squared ^ x);
    int repeats = 0;
    for (Koopman part = product; part != 0; part = common_factor(rest, part), ++repeats) {
      rest = quotient(rest, part);
    }
    if (product != 0) visit(product, degree, repeats);
  }
  if (rest != 0) visit(rest, width_of(rest), 1);
}

// The order of x modulo a `product` of distinct irreducible polynomials of one `degree`.
LAURENTIA_HD std::uint64_t order_of_x(Koopman product, int degree) {
  // Every prime that divides some 2^d - 1, by the least such d, for d up to 64.
  // clang-format off
  static constexpr std::uint64_t primes[]{
      3, 7, 5, 31, 127, 17, 73, 11, 23, 89, 13, 8191, 43, 151, 257, 131071, 19, 524287, 41, 337, 683, 47,
      178481, 241, 601, 1801, 2731, 262657, 29, 113, 233, 1103, 2089, 331, 2147483647, 65537, 599479, 43691,
      71, 122921, 37, 109, 223, 616318177, 174763, 79, 121369, 61681, 13367, 164511353, 5419, 431, 9719,
      2099863, 397, 2113, 631, 23311, 2796203, 2351, 4513, 13264529, 97, 673, 4432676798593, 251, 4051, 103,
      2143, 11119, 53, 157, 1613, 6361, 69431, 20394401, 87211, 881, 3191, 201961, 15790321, 32377, 1212847,
      59, 3033169, 179951, 3203431780337, 61, 1321, 2305843009213693951, 715827883, 92737, 649657, 641,
      6700417};
  // clang-format on
  const gf2::Modulus modulus = modulus_of(product);
  std::uint64_t order = gf2::low_mask(degree);
  std::uint64_t unfactored = order;
  for (int i = 0; unfactored > 1; ++i) {
    for (const std::uint64_t prime = primes[i]; unfactored % prime == 0; unfactored /= prime) {
      if (modulus.power_of_x(order / prime) == 1) order /= prime;
    }
  }
  return order;
}

// The least p for which the polynomial divides x^p + 1: the longest codeword with no undetected
// 2-bit error.
LAURENTIA_HD std::uint64_t period_of(Koopman polynomial) {
  std::uint64_t period = 1;
  int doublings = 0;
  for_each_factor_degree(polynomial, [&](Koopman product, int degree, int repeats) {
    const std::uint64_t order = order_of_x(product, degree);
    std::uint64_t shared = period;
    for (std::uint64_t rest = order; rest != 0;) {
      const std::uint64_t next = shared % rest;
      shared = rest;
      rest = next;
    }
    period *= order / shared;
    while (1 << doublings < repeats) ++doublings;
  });
  return period << doublings;
}

}  // namespace laurentia::polysearch
