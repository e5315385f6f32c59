#include "polysearch/marks.hpp"

#include <array>

#include "polysearch/dispatch.hpp"

namespace laurentia::polysearch::detail {
namespace {

// The places of each byte's set bits.
constexpr auto places = [] {
  std::array<std::array<std::uint64_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    for (unsigned bits = byte, i = 0; bits != 0; bits &= bits - 1) table[byte][i++] = std::countr_zero(bits);
  }
  return table;
}();

// Appends `base` plus the place of each set bit, with no branch on the bits, and may write 8 words beyond.
POLYSEARCH_HOT Koopman* append_marked(Koopman* __restrict to, Koopman base, std::uint64_t bits) {
  for (int done = 0; done < 64; done += 8, bits >>= 8) {
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) to[i] = base + done + places[bits % 256][i];
    to += ones(bits % 256);
  }
  return to;
}

}  // namespace

void deliver_marked(const Batch& batch, int width, const std::uint64_t* marks, const Sink& sink) {
  static_assert(Shard::run == 64);
  constexpr std::ptrdiff_t piece = 1024;  // stays in the nearest cache
  std::array<Koopman, piece + 2 * Shard::run> survivors;
  Koopman* end = survivors.data();
  // A word of marks may straddle two runs of the shard.
  const std::uint64_t split = Shard::run - batch.first % Shard::run;
  for (std::size_t i = 0; i < batch.size; i += Shard::run) {
    const std::uint64_t bits = marks[i / Shard::run];
    if (bits == 0) continue;
    end = append_marked(end, batch.at(i, width), bits & gf2::low_mask(static_cast<int>(split)));
    if (split < Shard::run) end = append_marked(end, batch.at(i + split, width), bits >> split);
    if (end - survivors.data() < piece) continue;
    sink({survivors.data(), end});
    end = survivors.data();
  }
  sink({survivors.data(), end});
}

}  // namespace laurentia::polysearch::detail
