// The CRC of a range of bytes by a team of threads.
//
// The range is cut into aligned rows with one 16-byte vector for each member. A member sums its own
// column as if every other byte were zero, and then multiplies once to carry its sum to the end of the
// range. The XOR over the team is the register that a start from zero would give.
#pragma once

#include "crc16/arithmetic.cuh"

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

// A team uses a line once, so it need not stay in L1. A lone thread comes back for the rest of it.
template <int Team>
__device__ __forceinline__ uint4 load_vector(std::uintptr_t at) {
  if constexpr (Team == 1) {
    return __ldg(reinterpret_cast<const uint4*>(at));
  } else {
    uint4 loaded;
    asm volatile("ld.global.nc.L1::no_allocate.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(loaded.x), "=r"(loaded.y), "=r"(loaded.z), "=r"(loaded.w)
                 : "l"(at));
    return loaded;
  }
}

// For the two vectors that may reach outside the caller's buffer. Unrolled in full, this rare path would
// take the registers of the common one.
__device__ __forceinline__ uint4 load_bytes(std::uintptr_t at, Range buffer) {
  uint4 vector{};
#pragma unroll 1
  for (int word = 0; word < 4; ++word) {
    vector = {vector.y, vector.z, vector.w, 0};
#pragma unroll
    for (int byte = 0; byte < 4; ++byte, ++at) {
      if (at < buffer.begin || at >= buffer.end) continue;
      vector.w |= unsigned{__ldg(reinterpret_cast<const unsigned char*>(at))} << 8 * byte;
    }
  }
  return vector;
}

template <int Team>
__device__ __forceinline__ uint4 load_within(std::uintptr_t at, Range buffer) {
  return at >= buffer.begin && at + vector_bytes <= buffer.end ? load_vector<Team>(at)
                                                               : load_bytes(at, buffer);
}

__device__ __forceinline__ uint4 operator&(uint4 a, uint4 b) {
  return {a.x & b.x, a.y & b.y, a.z & b.z, a.w & b.w};
}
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

// One member's walk.
template <int Team, class Word, int InFlight>
class Walk {
 public:
  // Starts the first loads, and needs no table in shared memory. Nothing outside `buffer` is read.
  __device__ void start(const GpuTables<Word>& tables, Range range, Range buffer) {
    head_ = static_cast<int>(range.begin % alignment) - threadIdx.x % Team * vector_bytes;
    at_ = range.begin - head_;
    idle_ = at_ >= range.end;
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
  __device__ Word sum_inner(const Arithmetic<Word>& math, Word sum) {
#pragma unroll 1
    for (; inner_ > 0; inner_ -= InFlight) {
      at_ += InFlight * row_bytes;
#pragma unroll
      for (int i = 0; i < InFlight; ++i) {
        if (i < inner_) sum = step(math, sum, ahead_[i]);
        if (i + InFlight < inner_) fetch(i);
      }
    }
    return sum;
  }

  int head_ = 0;  // bytes of the first vector that precede the range
  std::uintptr_t at_ = 0;
  bool idle_ = true;
  unsigned tail_ = 0;  // from the start of the last vector to the last byte of the range
  int inner_ = 0;      // vectors still to sum, not counting the first and the last
  uint4 first_{};
  uint4 last_{};
  uint4 ahead_[InFlight]{};
  Word closer_ = 0;
};

}  // namespace laurentia::crc::detail
