// The two textbook CPU algorithms. They share no arithmetic with the fast paths.
#pragma once

#include <array>
#include <cstdint>

#include "crc16/crc.hpp"

namespace laurentia::crc {

// The definition: a shift register, one bit at a time.
std::uint64_t bitwise(const CrcModel& model, Bytes message);

// Sarwate's method: one table, one byte at a time.
class Bytewise {
 public:
  explicit Bytewise(const CrcModel& model);
  std::uint64_t checksum(Bytes message) const;

 private:
  CrcModel model_;
  std::array<std::uint64_t, 256> table_{};
};

}  // namespace laurentia::crc
