#include "crc16/wrapper_workload.hpp"

#include <algorithm>

#include "crc16/reference.hpp"
#include "util/random.hpp"
#include "util/verify.hpp"

namespace laurentia::crc {
namespace {

constexpr std::size_t piece_bytes = std::size_t{4} << 20;

// Takes the bare remainder of each piece on its own thread, and joins them by Horner's rule.
std::uint64_t bytewise_in_pieces(const CrcModel& model, Bytes message) {
  const Bytewise bare({.width = model.width, .poly = model.poly, .refin = model.refin});
  const auto piece = [&](std::size_t i) {
    return message.subspan(i * piece_bytes, std::min(piece_bytes, message.size() - i * piece_bytes));
  };
  std::vector<std::uint64_t> remainders(ceil_div(message.size(), piece_bytes));
#pragma omp parallel for
  for (std::size_t i = 0; i < remainders.size(); ++i) remainders[i] = bare.checksum(piece(i));

  const gf2::Modulus modulus = model.modulus();
  CrcModel rest = model;
  for (std::size_t i = 0; i < remainders.size(); ++i) {
    rest.init = modulus.multiply(rest.init, modulus.power_of_x(8 * piece(i).size())) ^ remainders[i];
  }
  return bitwise(rest, {});
}

}  // namespace

BatchShape::BatchShape(const Lengths& cut, std::uint64_t about_bytes)
    : lengths(cut),
      pairs(about_bytes / (cut.huge != 0 ? 2 : 1) / (cut.shortest + cut.longest)),
      huge_bytes(cut.huge != 0 ? about_bytes / 2 / cut.huge : 0),
      count(2 * pairs + cut.huge),
      bytes(pairs * (cut.shortest + cut.longest) + cut.huge * huge_bytes) {}

HostBuffer<std::uint64_t> BatchShape::offsets(std::uint64_t seed) const {
  const Random random(seed, 1);
  HostBuffer<std::uint64_t> result(count + 1, pinned_if_possible());
  std::uint64_t* next = result.data();
  const auto append = [&](std::uint64_t length) {
    next[1] = next[0] + length;
    ++next;
  };
  result[0] = 0;
  // The two of a pair lie half the batch apart, so neighbours are unrelated.
  for (std::uint64_t i = 0, huge = 0; i < 2 * pairs; ++i) {
    for (; huge < lengths.huge && huge * 2 * pairs <= i * lengths.huge; ++huge) append(huge_bytes);
    const std::uint64_t extra =
        random.below_at(i < pairs ? i : i - pairs, lengths.longest - lengths.shortest + 1);
    append(i < pairs ? lengths.shortest + extra : lengths.longest - extra);
  }
  while (next != &result[count]) append(huge_bytes);
  return result;
}

Workload::Workload(const CrcModel& crc, const std::function<WorkloadData()>& create)
    : WorkloadData(create()),
      model(crc),
      results(is_batch() ? offsets.size() - 1 : 1, pinned_if_possible()),
      expected(results.size()) {
  const Bytewise bytewise(model);
  const bool small = bytes().size() <= most_checked_bitwise;
  const auto is_huge = [&](std::size_t i) { return message(i).size() > piece_bytes; };
#pragma omp parallel for if (!small)
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (!is_huge(i)) expected[i] = small ? bitwise(model, message(i)) : bytewise.checksum(message(i));
  }
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (is_huge(i)) expected[i] = bytewise_in_pieces(model, message(i));
  }
}

void Workload::poison() {
  // At 64 bits any fixed pattern could be the right answer.
  generate(results, [&](std::size_t i) { return ~expected[i]; });
}

Mismatch Workload::check() const { return compare(results, expected); }

}  // namespace laurentia::crc
