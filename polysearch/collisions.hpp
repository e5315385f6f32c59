// The two tables behind a Filter, for the host and the device.
//
// The first holds the latest syndrome or sum with each key. The second holds sums of two of those, whose
// key is zero. An entry's slot implies its key, so the key's bits hold the round's tag instead, and the
// tables need clearing only when the tags run out.
#pragma once

#include <cstdint>

#include "common/portable.hpp"

namespace laurentia::polysearch::detail {

class Collisions {
 public:
  static constexpr LAURENTIA_HD int words(int key_bits) { return 2 << key_bits; }

  // `tables` need not be cleared.
  LAURENTIA_HD Collisions(std::uint32_t* tables, int key_bits)
      : first_(tables), second_(tables + (1 << key_bits)), key_(((1U << key_bits) - 1) * 4), tag_(key_) {}

  // True if the caller must now zero the tables.
  LAURENTIA_HD bool start_round() {
    const bool wrapped = tag_ == key_;
    tag_ = wrapped ? 4 : tag_ + 4;
    return wrapped;
  }

  // If two windows agree in a run of bits, so do half of their neighbours, and those pairs would only
  // repeat each other. This one-to-one linear map scatters the key.
  static LAURENTIA_HD std::uint32_t scatter(std::uint32_t window) { return window ^ (window >> 17 & 0x1a6c); }

  // Both give the sum of `value` and the entry with its key. The key bits of that sum are zero if the
  // entry is of this round. The first also puts `value` in the entry's place.
  LAURENTIA_HD std::uint32_t replace(std::uint32_t value) const {
    return exchange(slot(first_, value), tagged(value)) ^ tagged(value);
  }
  LAURENTIA_HD std::uint32_t match(std::uint32_t value) const { return *slot(first_, value) ^ tagged(value); }

  // Whether such a sum is valid and was seen before in this round.
  LAURENTIA_HD bool repeats(std::uint32_t sum) const {
    const bool valid = (sum & key_) == 0;
    std::uint32_t* entry = slot(second_, sum >> 13);
#ifdef __CUDA_ARCH__
    return valid && exchange(entry, sum | tag_) == (sum | tag_);
#else
    // A branch on `valid` would be mispredicted half the time.
    const std::uint32_t change = *entry ^ (sum | tag_);
    *entry ^= change & (0 - static_cast<std::uint32_t>(valid));
    return (change | (sum & key_)) == 0;
#endif
  }

 private:
  LAURENTIA_HD std::uint32_t tagged(std::uint32_t value) const { return (value & ~key_) | tag_; }

  // The key starts at bit 2, so that it is a byte offset as it stands.
  LAURENTIA_HD std::uint32_t* slot(std::uint32_t* table, std::uint32_t value) const {
    return reinterpret_cast<std::uint32_t*>(reinterpret_cast<char*>(table) + (value & key_));
  }

  static LAURENTIA_HD std::uint32_t exchange(std::uint32_t* entry, std::uint32_t value) {
#ifdef __CUDA_ARCH__
    return atomicExch(entry, value);
#else
    const std::uint32_t old = *entry;
    *entry = value;
    return old;
#endif
  }

  std::uint32_t* first_;
  std::uint32_t* second_;
  std::uint32_t key_;
  std::uint32_t tag_;
};

// The sum of the syndromes that a Filter's tuple names. Syndrome 0 is zero.
LAURENTIA_HD std::uint32_t tuple_sum(const std::uint32_t* syndromes, std::uint32_t tuple) {
  return syndromes[tuple & 1023] ^ syndromes[tuple >> 10 & 1023] ^ syndromes[tuple >> 20];
}

}  // namespace laurentia::polysearch::detail
