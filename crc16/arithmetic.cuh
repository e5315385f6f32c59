// A thread's arithmetic modulo the model's polynomial, on two product tables in shared memory.
//
// A table has one row of 128 bytes, so of all 32 banks, for each byte value. The row holds that value's
// products for every position in a word, repeated until it is full. Neighbouring lanes look up a word's
// bytes in different orders, so at each step every lane has a bank to itself. That makes a table free
// of conflicts in 32 KiB, where a copy for each bank would take 128 KiB, or 256 KiB at 64 bits.
#pragma once

#include <cstdint>

#include "crc16/kernels.hpp"

namespace laurentia::crc::detail {

inline constexpr int warp_lanes = 32;
inline constexpr unsigned all_lanes = 0xffffffff;
inline constexpr int table_row_bytes = 128;
inline constexpr int table_bytes = 256 * table_row_bytes;
inline constexpr int shared_bytes = 2 * table_bytes;  // all that sm_75 has

extern __shared__ uint4 shared_tables[];

__device__ __forceinline__ unsigned lane() { return threadIdx.x % warp_lanes; }

// Integer multiplication of bits four apart: at most eight terms meet, so no carry reaches the next.
__device__ __forceinline__ std::uint64_t carryless_product(std::uint32_t a, std::uint32_t b) {
  std::uint64_t product = 0;
#pragma unroll
  for (int phase = 0; phase < 4; ++phase) {
    std::uint64_t sum = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      sum ^= std::uint64_t{a & 0x11111111U << i} * (b & 0x11111111U << ((phase - i) & 3));
    }
    product |= sum & 0x1111111111111111U << phase;
  }
  return product;
}

// Karatsuba's three products.
__device__ __forceinline__ __uint128_t carryless_product(std::uint64_t a, std::uint64_t b) {
  const auto part = [](std::uint64_t x, std::uint64_t y) {
    return carryless_product(static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y));
  };
  const std::uint64_t low = part(a, b);
  const std::uint64_t high = part(a >> 32, b >> 32);
  const std::uint64_t middle = part(a ^ a >> 32, b ^ b >> 32) ^ low ^ high;
  return __uint128_t{high ^ middle >> 32} << 64 | (low ^ middle << 32);
}

// The XOR over each run of `Lanes` lanes, in all of them.
template <int Lanes, class Word>
__device__ __forceinline__ Word xor_across(Word value) {
#pragma unroll
  for (int apart = Lanes / 2; apart > 0; apart /= 2) value ^= __shfl_xor_sync(all_lanes, value, apart);
  return value;
}

// One of `Threads` consecutive threads that fill the tables. Making it starts its loads, and the block
// must synchronise between store() and the first lookup.
template <int Threads, class Word>
class TableLoader {
 public:
  __device__ TableLoader(const ProductTable<Word>& next_word, const ProductTable<Word>& next_row) {
#pragma unroll
    for (int i = 0; i < rounds; ++i) {
      const unsigned at = source(i);
      const auto* table = reinterpret_cast<const uint4*>(at < source_vectors ? &next_word : &next_row);
      loaded_[i] = __ldg(table + at % source_vectors);
    }
  }

  // Neighbours start at different copies, so these stores have no conflicts either.
  __device__ void store() const {
#pragma unroll
    for (int i = 0; i < rounds; ++i) {
      const unsigned at = source(i);
      if (at >= 2 * source_vectors) break;
#pragma unroll
      for (int copy = 0; copy < row_vectors; copy += distinct) {
        shared_tables[at / distinct * row_vectors + (at % row_vectors ^ copy)] = loaded_[i];
      }
    }
  }

 private:
  static constexpr int row_vectors = table_row_bytes / vector_bytes;
  static constexpr int source_vectors = sizeof(ProductTable<Word>) / vector_bytes;
  static constexpr int distinct = source_vectors / 256;  // in a row
  static constexpr int rounds = ceil_div(2 * source_vectors, Threads);

  __device__ static unsigned source(int round) { return round * Threads + threadIdx.x % Threads; }

  uint4 loaded_[rounds];
};

template <class Word>
class Arithmetic {
 public:
  __device__ explicit Arithmetic(const DeviceModel<Word>& model) : model_(model) {
#pragma unroll
    for (int step = 0; step < 4; ++step) {
      const unsigned slot = threadIdx.x % (table_row_bytes / sizeof(Word)) ^ step;
      picks_[step] = pinned(table_row_bytes << 8 * (slot % 4));
      columns_[step] = pinned(slot * sizeof(Word));
    }
  }

  __device__ const GpuTables<Word>& tables() const { return *model_.tables; }
  __device__ const Layout<Word>& layout() const { return model_.layout; }

  __device__ Word to_next_word(Word word) const { return look_up(0, word); }
  __device__ Word to_next_row(Word word) const { return look_up(table_bytes, word); }

  __device__ Word multiply(Word a, Word b) const {
    constexpr int bits = Layout<Word>::bits;
    const bool reflected = model_.layout.model.refin;
    const auto product = carryless_product(reflected ? a : swap_bytes(a), reflected ? b : swap_bytes(b));
    const Word upper = reflected ? Word(product << 1) : swap_bytes(Word(product >> bits));
    const Word lower = reflected ? Word(product >> (bits - 1)) : swap_bytes(Word(product));
    return to_next_word(upper) ^ lower;
  }

  // The register after `zeros` * 256^place zero bytes.
  __device__ Word advance(Word state, std::uint64_t zeros, int place = 0) const {
#pragma unroll 1
    for (; zeros != 0; zeros >>= 8, ++place) {
      if (zeros % 256 != 0) state = multiply(state, __ldg(&tables().powers[place][zeros % 256]));
    }
    return state;
  }

 private:
  // Keeps a value in its register. The compiler would otherwise work it out again at each use.
  __device__ static unsigned pinned(unsigned value) {
    asm volatile("" : "+r"(value));
    return value;
  }

  // One dot product picks a byte, scales it to its row and adds the lane's column.
  __device__ Word look_up_four(int table, std::uint32_t bytes, unsigned flip) const {
    const char* rows = reinterpret_cast<const char*>(shared_tables) + table;
    Word sum = 0;
#pragma unroll
    for (int step = 0; step < 4; ++step) {
      sum ^= *reinterpret_cast<const Word*>(rows + __dp4a(bytes, picks_[step], columns_[step] ^ flip));
    }
    return sum;
  }

  __device__ Word look_up(int table, Word word) const {
    if constexpr (sizeof(Word) == 4) {
      return look_up_four(table, word, 0);
    } else {
      const bool high_first = (threadIdx.x & 4) != 0;
      const auto low = static_cast<std::uint32_t>(word);
      const auto high = static_cast<std::uint32_t>(word >> 32);
      return look_up_four(table, high_first ? high : low, 0) ^
             look_up_four(table, high_first ? low : high, 4 * sizeof(Word));
    }
  }

  DeviceModel<Word> model_;
  unsigned picks_[4];
  unsigned columns_[4];
};

}  // namespace laurentia::crc::detail
