// Seeded models, bytes and batches for the tests.
#pragma once

#include <vector>

#include "crc16/reference.hpp"
#include "crc16/tool/notation.hpp"
#include "util/random.hpp"
#include "util/testing.hpp"

namespace laurentia::crc {

using Numbers = std::vector<std::uint64_t>;

// Every third polynomial is even, some of them many times over.
inline CrcModel random_model(Random& random, int width) {
  const std::uint64_t mask = gf2::low_mask(width);
  const std::uint64_t poly =
      random.below(3) == 0 ? random.next() << random.below(width + 1) % 64 : random.next() | 1;
  return {width,
          poly & mask,
          random.next() & mask,
          random.below(2) == 0,
          random.below(2) == 0,
          random.next() & mask};
}

// Both bit orders on both sides of 32 bits, where the GPU changes its word.
inline std::vector<CrcModel> assorted_models() {
  return {find_model("CRC-32").model,
          {13, 0x1cf4, 0x1abc, false, true, 0x0155},
          find_model("CRC-64/NVME").model,
          {41, 0x104c11db700, 0x123456789ab, false, false, 0x1}};
}

inline std::vector<std::byte> random_bytes(std::size_t size, std::uint64_t seed = 1) {
  std::vector<std::byte> bytes(size);
  fill_random(bytes, Random(seed));
  return bytes;
}

// Lengths of every order of magnitude are as likely as each other.
inline std::size_t random_length(Random& random, int most_bits) {
  return random.below(std::uint64_t{1} << random.below(most_bits + 1));
}

template <class Length>
Numbers offsets_of(std::size_t count, Length length_of) {
  Numbers offsets{5};
  for (std::size_t i = 0; i < count; ++i) offsets.push_back(offsets.back() + length_of(i));
  return offsets;
}

inline constexpr std::size_t most_batch_bytes = 12 << 20;

inline std::vector<Numbers> assorted_batches() {
  Random random(7);
  return {offsets_of(1, [](std::size_t) { return 0; }),
          offsets_of(1, [](std::size_t) { return 3'000'001; }),
          offsets_of(5000, [](std::size_t) { return 0; }),
          offsets_of(700, [](std::size_t i) { return i; }),
          offsets_of(20'000, [](std::size_t) { return 64; }),
          offsets_of(6000, [&](std::size_t) { return 64 + random.below(1455); }),
          offsets_of(1500, [](std::size_t) { return 4096; }),
          offsets_of(2000, [&](std::size_t) { return random_length(random, 16); }),
          offsets_of(9001, [&](std::size_t i) { return i % 4500 == 0 ? 3'500'000 + i : random.below(40); })};
}

inline Numbers expected_of(const CrcModel& model, Bytes bytes, const Numbers& offsets) {
  const Bytewise bytewise(model);
  Numbers expected(offsets.size() - 1);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    expected[i] = bytewise.checksum(bytes.subspan(offsets[i], offsets[i + 1] - offsets[i]));
  }
  return expected;
}

struct Codeword {
  std::string model, message;
  std::uint64_t crc;
  std::string order, as_published;
};

inline std::vector<Codeword> published_codewords() {
  std::ifstream table(testing::reference_path("reveng/codewords.tsv"));
  std::vector<Codeword> codewords;
  std::string line;
  for (std::getline(table, line); std::getline(table, line);) {
    std::istringstream row(line);
    std::string cells[5];
    for (std::string& cell : cells) std::getline(row, cell, '\t');
    codewords.push_back(
        {cells[0], parse_hex_bytes(cells[1]), std::stoull(cells[2], nullptr, 16), cells[3], cells[4]});
  }
  return codewords;
}

}  // namespace laurentia::crc
