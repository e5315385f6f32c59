// The constants of one model, as the kernels read them. Every value is in memory order (layout.hpp).
#pragma once

#include <cstdint>

#include "crc16/layout.hpp"

namespace laurentia::crc::detail {

inline constexpr int vector_bytes = 16;
inline constexpr int length_digits = 6;  // in base 256

// How many threads share a row of a message, with one vector each.
inline constexpr int group_lanes = 8;  // in a batch
inline constexpr int small_team = 256;
inline constexpr int large_team = 1024;

template <class Word>
struct GpuTables {
  // These step to the next word of a vector, and from a vector's last word to the first word of the
  // vector one row on.
  ProductTable<Word> next_word;
  ProductTable<Word> next_group_row;
  ProductTable<Word> next_small_row;
  ProductTable<Word> next_large_row;

  // [place][digit] is x^(8 * digit * 256^place).
  Word powers[length_digits][256];

  // The register after that many zero bytes.
  Word after_zeros[256];

  // [n % 16][n / 16] turns a thread's sum into a register, if the message's last byte lies n bytes
  // after the start of the thread's last vector.
  Word closers[vector_bytes][large_team];

  void fill(const CrcModel& model);
};

}  // namespace laurentia::crc::detail
