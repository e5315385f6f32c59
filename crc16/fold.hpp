// The CPU paths that use carry-less multiplication.
#pragma once

#include <array>
#include <cstdint>

#include "crc16/crc.hpp"

namespace laurentia::crc::detail {

inline constexpr std::size_t fold_bytes = 16;

// One multiplier for each half of 16 bytes.
using KeyPair = std::array<std::uint64_t, 2>;

struct FoldKeys {
  explicit FoldKeys(const gf2::Modulus& modulus);

  struct OfOrder {
    std::array<KeyPair, 5> ladder;  // entry k moves 16 bytes forward by 16 << k bytes
    KeyPair barrett;                // x^128 / polynomial, and the polynomial
  };
  OfOrder reflected;
  OfOrder normal;
};

// The register, in memory order, after at least fold_bytes more bytes.
using Fold = std::uint64_t (*)(const FoldKeys& keys, std::uint64_t state, Bytes bytes);

// Null for CpuPath::tables.
Fold fold_for(CpuPath path, bool reflected);

}  // namespace laurentia::crc::detail
