// What a search asks of a polynomial, and the quick tests that one thread can make of it.
#pragma once

#include <cstdint>

#include "polysearch/algebra.hpp"

namespace laurentia::polysearch {

inline constexpr int least_width = 3;
inline constexpr int most_width = 64;

// No error of fewer than `hd` bits, anywhere in the codeword, goes undetected.
struct Goal {
  int width = 0;
  std::uint64_t data_bits = 0;
  int hd = 0;

  LAURENTIA_HD std::uint64_t length() const { return data_bits + width; }

  // The heaviest error that must be looked for.
  LAURENTIA_HD int heaviest(bool parity) const { return parity ? (hd - 1) & ~1 : hd - 1; }

  bool operator==(const Goal&) const = default;
};

// Zeroes each polynomial whose syndromes repeat within `length` bits. The lanes fill the host's vectors.
template <class Word, int lanes>
LAURENTIA_HD void drop_repeating(Koopman (&polynomials)[lanes], int length) {
  Word feedback[lanes], syndromes[lanes], repeats[lanes];
  for (int i = 0; i < lanes; ++i) {
    feedback[i] = static_cast<Word>(polynomials[i]);
    syndromes[i] = 1;
    repeats[i] = 0;
  }
  for (int bit = 1; bit < length; ++bit) {
    for (int i = 0; i < lanes; ++i) {
      syndromes[i] = next_syndrome(syndromes[i], feedback[i]);
      repeats[i] |= static_cast<Word>(syndromes[i] == 1);
    }
  }
  for (int i = 0; i < lanes; ++i) polynomials[i] = repeats[i] != 0 ? 0 : polynomials[i];
}

// Zeroes polynomials, only on proof; some may be zero already. It settles a goal whose heaviest error has
// two bits; for HD 5 and up, the search for heavier errors finds those too.
template <int lanes>
LAURENTIA_HD void screen(Koopman (&polynomials)[lanes], const Goal& goal) {
  constexpr std::uint64_t stepping_is_quicker = 8192;
  for (Koopman& each : polynomials) each = terms_of(each) < goal.hd ? 0 : each;
  if (goal.hd != 3 && goal.hd != 4) return;
  // With no 3-bit error, the syndromes are a cap. By Davydov and Tombak's bound, a cap of over 5/16 of all
  // the points lies off some hyperplane, and then every codeword has even weight.
  if (goal.hd == 4 && goal.width >= 4 && goal.length() > std::uint64_t{5} << (goal.width - 4)) {
    for (Koopman& each : polynomials) each = has_parity(each) ? each : 0;
  }
  if (goal.length() > stepping_is_quicker) {
    for (Koopman& each : polynomials) each = each != 0 && period_of(each) >= goal.length() ? each : 0;
  } else if (goal.width <= 32) {
    drop_repeating<std::uint32_t>(polynomials, static_cast<int>(goal.length()));
  } else {
    drop_repeating<std::uint64_t>(polynomials, static_cast<int>(goal.length()));
  }
}

// Codewords that start at bit 0 are numbered in Gray-code order, which puts the shorter ones first.
// This many fit in `length` bits.
LAURENTIA_HD std::uint64_t codewords_within(std::uint64_t length, int width) {
  return length > static_cast<std::uint64_t>(width) ? std::uint64_t{1} << (length - width - 1) : 0;
}

// Word must be wide enough for it.
template <class Word>
LAURENTIA_HD Word codeword_number(Koopman polynomial, std::uint64_t number) {
  const Word generator = Word{polynomial} << 1 | 1;
  Word codeword = generator;
  for (std::uint64_t gray = number ^ number >> 1; gray != 0; gray &= gray - 1) {
    codeword ^= generator << (lowest_bit(gray) + 1);
  }
  return codeword;
}

// The number of the first codeword from `first` to `last` with at most `weight` bits set, or `last`.
template <class Word>
LAURENTIA_HD std::uint64_t first_light_codeword(Koopman polynomial, int weight, std::uint64_t first,
                                                std::uint64_t last) {
  const Word twice = (Word{polynomial} << 1 | 1) << 1;
  Word codeword = codeword_number<Word>(polynomial, first);
  for (std::uint64_t number = first; number < last;) {
    // Three steps in four change one of the two lowest bits, in a fixed pattern.
    if (number % 4 == 0 && last - number >= 4 &&
        ((ones(codeword) > weight) & (ones(codeword ^ twice) > weight) &
         (ones(codeword ^ twice ^ twice << 1) > weight) & (ones(codeword ^ twice << 1) > weight))) {
      number += 4;
      codeword ^= twice << 1;
    } else if (ones(codeword) <= weight) {
      return number;
    } else {
      ++number;
    }
    codeword ^= twice << lowest_bit(number);
  }
  return last;
}

}  // namespace laurentia::polysearch
