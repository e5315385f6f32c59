// Seeded data that is the same on every platform and for any number of threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "common/portable.hpp"

namespace laurentia {

// SplitMix64 (Steele, Lea and Flood, 2014), whose n-th output needs none of the earlier ones.
class Random {
 public:
  // Different `series` of one seed are unrelated.
  LAURENTIA_HD explicit Random(std::uint64_t seed, std::uint64_t series = 0)
      : state_(mix(mix(seed) + series)) {}

  LAURENTIA_HD std::uint64_t at(std::uint64_t index) const { return mix(state_ + (index + 1) * step); }
  LAURENTIA_HD std::uint64_t below_at(std::uint64_t index, std::uint64_t bound) const {
    return static_cast<std::uint64_t>(__uint128_t{at(index)} * bound >> 64);
  }
  // In [-1, 1).
  LAURENTIA_HD float real_at(std::uint64_t index) const {
    return static_cast<float>(at(index) >> 40) * 0x1p-23F - 1;
  }

  LAURENTIA_HD std::uint64_t next() { return at(drawn_++); }
  LAURENTIA_HD std::uint64_t below(std::uint64_t bound) { return below_at(drawn_++, bound); }

 private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;

  LAURENTIA_HD static std::uint64_t mix(std::uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
  }

  std::uint64_t state_;
  std::uint64_t drawn_ = 0;
};

// items[i] = make(i), on all threads.
template <class Items, class Make>
void generate(Items& items, Make make) {
  auto* data = items.data();
  const std::size_t size = items.size();
#pragma omp parallel for if (size > 1 << 16)
  for (std::size_t i = 0; i < size; ++i) data[i] = make(i);
}

inline void fill_random(std::span<std::byte> bytes, const Random& random) {
  const std::size_t words = bytes.size() / 8;
#pragma omp parallel for if (words > 1 << 16)
  for (std::size_t word = 0; word < words; ++word) {
    const std::uint64_t bits = random.at(word);
    std::memcpy(&bytes[word * 8], &bits, 8);
  }
  for (std::size_t i = words * 8; i < bytes.size(); ++i) bytes[i] = std::byte(random.at(words) >> i % 8 * 8);
}

}  // namespace laurentia
