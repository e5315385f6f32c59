// How every fast path holds a CRC register: as the bytes that it would be XORed with in memory.
//
// A model of any width becomes one of 32 or 64 bits when its polynomial is multiplied by a power of x.
// With the register in memory order too, a step is "XOR the next word, then look its bytes up", for
// reflected and unreflected models alike. Only the tables differ.
#pragma once

#include <bit>
#include <cstdint>

#include "common/catalogue.hpp"
#include "common/gf2.hpp"

namespace laurentia::crc {

static_assert(std::endian::native == std::endian::little);

LAURENTIA_HD std::uint32_t swap_bytes(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __byte_perm(word, 0, 0x0123);
#else
  return __builtin_bswap32(word);
#endif
}

LAURENTIA_HD std::uint64_t swap_bytes(std::uint64_t word) {
  return std::uint64_t{swap_bytes(static_cast<std::uint32_t>(word))} << 32 |
         swap_bytes(static_cast<std::uint32_t>(word >> 32));
}

template <class Word>
struct Layout {
  static constexpr int bits = 8 * sizeof(Word);

  CrcModel model;

  constexpr gf2::Modulus modulus() const { return {bits, model.poly << (bits - model.width)}; }

  // Turns a remainder of modulus() into memory order, and back.
  LAURENTIA_HD Word reorder(Word word) const {
    return model.refin ? static_cast<Word>(gf2::reflect(word, bits)) : swap_bytes(word);
  }

  LAURENTIA_HD Word initial() const { return reorder(static_cast<Word>(model.init << (bits - model.width))); }

  // The CRC without xorout. This is linear, so the parts of a message can be XORed after it.
  LAURENTIA_HD std::uint64_t output(Word state) const {
    return turn(model.refin ? state : swap_bytes(state) >> (bits - model.width));
  }

  LAURENTIA_HD std::uint64_t checksum(Word state) const { return output(state) ^ model.xorout; }

  // The inverse of checksum().
  LAURENTIA_HD Word state(std::uint64_t checksum) const {
    const auto word = static_cast<Word>(turn((checksum ^ model.xorout) & gf2::low_mask(model.width)));
    return model.refin ? word : swap_bytes(static_cast<Word>(word << (bits - model.width)));
  }

 private:
  LAURENTIA_HD std::uint64_t turn(std::uint64_t value) const {
    return model.refin == model.refout ? value : gf2::reflect(value, model.width);
  }
};

// Multiplies a word in memory order by a constant: the XOR of one entry for each of its bytes.
template <class Word>
struct alignas(16) ProductTable {
  Word entries[256][sizeof(Word)];

  // `factor` is a remainder of layout.modulus().
  void fill(const Layout<Word>& layout, std::uint64_t factor) {
    constexpr int bits = Layout<Word>::bits;
    Word of_bit[bits];
    for (int power = 0; power < bits; ++power) {
      of_bit[std::countr_zero(layout.reorder(Word{1} << power))] = layout.reorder(static_cast<Word>(factor));
      factor = layout.modulus().times_x(factor);
    }
    for (Word& entry : entries[0]) entry = 0;
    for (unsigned value = 1; value < 256; ++value) {
      for (unsigned byte = 0; byte < sizeof(Word); ++byte) {
        entries[value][byte] =
            entries[value & (value - 1)][byte] ^ of_bit[8 * byte + std::countr_zero(value)];
      }
    }
  }

  Word times(Word word) const {
    Word product = 0;
#ifndef __CUDACC__
#pragma GCC unroll 8
#endif
    for (unsigned byte = 0; byte < sizeof(Word); ++byte) product ^= entries[word >> 8 * byte & 0xff][byte];
    return product;
  }
};

}  // namespace laurentia::crc
