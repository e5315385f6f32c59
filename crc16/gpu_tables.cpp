#include "crc16/gpu_tables.hpp"

#include <utility>

namespace laurentia::crc::detail {
namespace {

// An even polynomial has no inverse of x. But x^width, and all its multiples, share the polynomial's
// low zero bits, and among such remainders division by x is exact and unique.
std::uint64_t divide_by_x(const gf2::Modulus& modulus, std::uint64_t value) {
  const std::uint64_t lowest_term = modulus.poly & (0 - modulus.poly);
  if ((value & lowest_term) == 0) return value >> 1;
  return (value ^ modulus.poly) >> 1 | std::uint64_t{1} << (modulus.width - 1);
}

}  // namespace

template <class Word>
void GpuTables<Word>::fill(const CrcModel& model) {
  constexpr int bits = Layout<Word>::bits;
  const Layout<Word> layout{model};
  const gf2::Modulus modulus = layout.modulus();
  const auto row_step = [&](int team) { return modulus.power_of_x(8 * vector_bytes * (team - 1) + bits); };
  next_word.fill(layout, row_step(1));
  next_group_row.fill(layout, row_step(group_lanes));
  next_small_row.fill(layout, row_step(small_team));
  next_large_row.fill(layout, row_step(large_team));

  ProductTable<Word> step;
  step.fill(layout, modulus.power_of_x(8));

  Word state = layout.initial();
  for (Word& entry : after_zeros) entry = std::exchange(state, step.times(state));

  // A last vector is padded with up to 15 zero bytes, which its closer takes back.
  std::uint64_t first_closer = modulus.power_of_x(bits);
  for (int bit = 0; bit < 8 * (vector_bytes - 1); ++bit) first_closer = divide_by_x(modulus, first_closer);
  Word closer = layout.reorder(static_cast<Word>(first_closer));
  for (int n = 0; n < vector_bytes * large_team; ++n) {
    closers[n % vector_bytes][n / vector_bytes] = std::exchange(closer, step.times(closer));
  }

  for (auto& place : powers) {
    Word power = layout.reorder(1);
    for (Word& entry : place) entry = std::exchange(power, step.times(power));
    step.fill(layout, layout.reorder(power));
  }
}

template struct GpuTables<std::uint32_t>;
template struct GpuTables<std::uint64_t>;

}  // namespace laurentia::crc::detail
