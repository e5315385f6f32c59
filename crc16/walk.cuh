// The CRC of a range of bytes by a team of threads.
//
// The range is cut into aligned rows with one 16-byte vector for each member. A member sums its own
// column as if every other byte were zero, and then multiplies once to carry its sum to the end of the
// range. The XOR over the team is the register that a start from zero would give.
#pragma once

#include "crc16/arithmetic.cuh"

#ifndef DEPTH
#define DEPTH 4
#endif
#ifndef ROLL
#define ROLL 1
#endif
#ifndef ALIGN
#define ALIGN 128
#endif
#ifndef HINT
#define HINT 1
#endif

namespace laurentia::crc::detail {

inline constexpr int line_bytes = 128;

// Addresses.
struct Range {
  std::uintptr_t begin;
  std::uintptr_t end;
};

LAURENTIA_HD Range range_of(std::span<const std::byte> bytes) {
  const auto begin = reinterpret_cast<std::uintptr_t>(bytes.data());
  return {begin, begin + bytes.size()};
}

__device__ __forceinline__ void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

template <int Team>
__device__ __forceinline__ uint4 load_vector(std::uintptr_t at) {
#if HINT
  if (Team > 1) {
  uint4 v;
#if HINT == 1
  asm volatile("ld.global.nc.L1::no_allocate.v4.u32 {%0,%1,%2,%3}, [%4];" : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "l"(at));
#else
  asm volatile("ld.global.nc.L2::256B.v4.u32 {%0,%1,%2,%3}, [%4];" : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w) : "l"(at));
#endif
  return v;
  }
#endif
  return __ldg(reinterpret_cast<const uint4*>(at));
}

// For the two vectors that may reach outside the caller's buffer.
inline __device__ __noinline__ uint4 load_bytes(std::uintptr_t at, Range buffer) {
  unsigned words[4] = {};
#pragma unroll
  for (int i = 0; i < vector_bytes; ++i) {
    if (at + i < buffer.begin || at + i >= buffer.end) continue;
    words[i / 4] |= unsigned{__ldg(reinterpret_cast<const unsigned char*>(at + i))} << 8 * (i % 4);
  }
  return {words[0], words[1], words[2], words[3]};
}

template <int Team>
__device__ __forceinline__ uint4 load_within(std::uintptr_t at, Range buffer) {
  return at >= buffer.begin && at + vector_bytes <= buffer.end ? load_vector<Team>(at) : load_bytes(at, buffer);
}

__device__ __forceinline__ uint4 operator&(uint4 a, uint4 b) { return {a.x & b.x, a.y & b.y, a.z & b.z, a.w & b.w}; }
__device__ __forceinline__ uint4 operator~(uint4 a) { return {~a.x, ~a.y, ~a.z, ~a.w}; }

// Ones from byte `first` on, which may be out of range on either side.
__device__ __forceinline__ uint4 ones_from(int first) {
  const auto word = [&](int i) { return __funnelshift_lc(0, ~0U, max(8 * first - 32 * i, 0)); };
  return {word(0), word(1), word(2), word(3)};
}

template <class Word>
__device__ __forceinline__ Word absorb(const Arithmetic<Word>& math, Word carried, uint4 vector) {
  if constexpr (sizeof(Word) == 4) {
    const Word half = math.to_next_word(carried ^ vector.x) ^ vector.y;
    return math.to_next_word(math.to_next_word(half) ^ vector.z) ^ vector.w;
  } else {
    return math.to_next_word(carried ^ (Word{vector.y} << 32 | vector.x)) ^ (Word{vector.w} << 32 | vector.z);
  }
}

// One member's walk. Making it starts the first loads, and needs no table. Nothing outside `buffer` is read.
template <int Team, class Word, int InFlight = DEPTH>
class Walk {
 public:
  __device__ Walk(const GpuTables<Word>& tables, Range range, Range buffer)
      : head_(static_cast<int>(range.begin % alignment) - threadIdx.x % Team * vector_bytes),
        at_(range.begin - head_),
        idle_(at_ >= range.end) {
    if (idle_) return;
    const std::uint64_t reach = range.end - 1 - at_;
    tail_ = reach % row_bytes;
    inner_ = static_cast<int>(reach / row_bytes) - 1;
#pragma unroll
    for (int i = 0; i < InFlight; ++i) {
      if (i < inner_) fetch(i);
    }
    if (head_ < vector_bytes) first_ = load_within<Team>(at_, buffer);
    if (inner_ >= 0) last_ = load_within<Team>(range.end - 1 - tail_, buffer);
    closer_ = __ldg(&tables.closers[tail_ % vector_bytes][tail_ / vector_bytes]);
  }

  // This member's share of the register. For a team of more than one, the row table must be the team's.
  __device__ Word finish(const Arithmetic<Word>& math) {
    if (idle_) return 0;
    uint4 edge = first_ & ones_from(head_);
    Word sum = 0;
    if (inner_ >= 0) {
      sum = sum_inner(math, step(math, 0, edge));
      edge = last_;
    }
    return math.multiply(absorb(math, sum, edge & ~ones_from(tail_ + 1)), closer_);
  }

 private:
  static constexpr int row_bytes = Team * vector_bytes;
  static constexpr int alignment = Team == 1 ? vector_bytes : line_bytes;

  __device__ static Word step(const Arithmetic<Word>& math, Word sum, uint4 vector) {
    sum = absorb(math, sum, vector);
    return Team == 1 ? math.to_next_word(sum) : math.to_next_row(sum);
  }

  __device__ void fetch(int i) { ahead_[i] = load_vector<Team>(at_ + (i + 1) * row_bytes); }

  // Each vector is replaced as soon as it is summed, so the loads never drain.
  template <bool NearEnd>
  __device__ Word sum_ahead(const Arithmetic<Word>& math, Word sum) {
    at_ += InFlight * row_bytes;
#pragma unroll
    for (int i = 0; i < InFlight; ++i) {
      if (!NearEnd || i < inner_) sum = step(math, sum, ahead_[i]);
      if (!NearEnd || i + InFlight < inner_) fetch(i);
    }
    inner_ -= InFlight;
    return sum;
  }

  __device__ Word sum_inner(const Arithmetic<Word>& math, Word sum) {
#if ROLL == 2
#pragma unroll 1
    while (inner_ > 0) sum = Team > 1 && inner_ >= 2 * InFlight ? sum_ahead<false>(math, sum) : sum_ahead<true>(math, sum);
#else
#if ROLL == 3
#pragma unroll 1
    while (Team > 8 && inner_ >= 2 * InFlight) sum = sum_ahead<false>(math, sum);
#endif
#pragma unroll 1
    while (inner_ > 0) sum = sum_ahead<true>(math, sum);
#endif
    return sum;
  }

  int head_;  // bytes of the first vector that precede the range
  std::uintptr_t at_;
  bool idle_;
  unsigned tail_ = 0;  // from the start of the last vector to the last byte of the range
  int inner_ = 0;      // vectors still to sum, not counting the first and the last
  uint4 first_{};
  uint4 last_{};
  uint4 ahead_[InFlight]{};
  Word closer_ = 0;
};

}  // namespace laurentia::crc::detail
