// Syndromes for a warp, 32 at a time.
//
// A window of the polynomial's shift-register output is a linear, one-to-one image of the syndrome of the
// bit where it starts. So a set of bits is an undetected error exactly when their windows sum to zero, and
// 32 syndromes cost just 32 new bits of output, one from each lane.
#pragma once

#include <cstdint>

#include "polysearch/algebra.hpp"

namespace laurentia::polysearch::detail {

inline constexpr unsigned whole_warp = 0xffffffff;
inline constexpr int warp_size = 32;

// The whole warp constructs it and calls next().
template <class Word>
class Windows {
 public:
  __device__ explicit Windows(Koopman polynomial) : lane_(threadIdx.x % warp_size) {
    // The polynomial times a power of x, as wide as a Word and without its top term.
    const Word feedback = static_cast<Word>(polynomial << 1 | 1) << (bits - width_of(polynomial));
    taps_ = feedback;
#pragma unroll
    for (int step = 0; step < warp_size - 1; ++step) {
      if (step < lane_) taps_ = taps_ << 1 ^ (feedback & (0 - (taps_ >> (bits - 1))));
    }
    // The zeros before the first 1 are not output of the register.
    for (int skipped = 0; skipped < bits; skipped += warp_size) next();
  }

  // Call t gives lane l the syndrome of bit 32 t + l.
  __device__ Word next() {
    const Word old = state_;
    const Word tapped = old & taps_;
    if constexpr (bits == 32) {
      state_ = __ballot_sync(whole_warp, __popc(tapped) & 1);
      return __funnelshift_r(old, state_, lane_);
    } else {
      const Word fresh = __ballot_sync(whole_warp, __popc(static_cast<unsigned>(tapped ^ tapped >> 32)) & 1);
      state_ = old >> 32 | fresh << 32;
      return old >> lane_ | fresh << 32 << (32 - lane_);
    }
  }

 private:
  static constexpr int bits = 8 * sizeof(Word);

  int lane_;
  Word taps_;  // the bits of the state whose sum is this lane's next output
  Word state_ = Word{1} << (bits - 1);
};

}  // namespace laurentia::polysearch::detail
