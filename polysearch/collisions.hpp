// The two tables behind a Filter, for the host and the device.
//
// The first holds the latest syndrome or sum with each key. The second holds sums of two of those, whose
// key is zero. An entry's slot implies its key, so the key's bits hold the round's tag instead, and the
// tables need clearing only when the tags run out.
#pragma once

#include <cstdint>
#include <type_traits>

#include "common/portable.hpp"

namespace laurentia::polysearch::detail {

// The type by which CUDA's atomics know a Word.
template <class Word>
using AtomicWord = std::conditional_t<sizeof(Word) == 4, unsigned, unsigned long long>;

// The bits of a slot in each table.
struct TableBits {
  int key, sum;

  LAURENTIA_HD int words() const { return (1 << key) + (1 << sum); }
};

// A Word holds a syndrome.
template <class Word>
class Collisions {
 public:
  // `tables` need not be cleared.
  LAURENTIA_HD Collisions(Word* tables, TableBits bits)
      : first_(tables),
        second_(tables + (1 << bits.key)),
        key_((unit << bits.key) - unit),
        second_key_((unit << bits.sum) - unit),
        tag_(key_) {}

  // True if the caller must now zero the tables.
  LAURENTIA_HD bool start_round() {
    const bool wrapped = tag_ == key_;
    tag_ = wrapped ? unit : tag_ + unit;
    return wrapped;
  }

  // If two windows agree in a run of bits, so do half of their neighbours, and those pairs would only
  // repeat each other. This one-to-one linear map scatters the key.
  static LAURENTIA_HD Word scatter(Word window) { return window ^ (window >> 17 & 0x1a6c); }

  // Both give the sum of `value` and the entry with its key. The key bits of that sum are zero if the
  // entry is of this round. The first also puts `value` in the entry's place.
  LAURENTIA_HD Word replace(Word value) const {
    return exchange(first_slot(value), tagged(value)) ^ tagged(value);
  }
  LAURENTIA_HD Word match(Word value) const { return *first_slot(value) ^ tagged(value); }

  // Both give zero just if such a sum is valid and was seen before in this round. The first also remembers
  // it.
  LAURENTIA_HD Word remember(Word sum) const {
    const bool valid = (sum & key_) == 0;
    Word* entry = second_slot(sum);
#ifdef __CUDA_ARCH__
    // The comparison stays out of the branch, so that the warp does not wait there.
    Word old = ~(sum | tag_);
    if (valid) old = exchange(entry, sum | tag_);
    return old ^ (sum | tag_);
#else
    // A branch on `valid` would be mispredicted half the time.
    const Word change = *entry ^ (sum | tag_);
    *entry ^= change & (0 - static_cast<Word>(valid));
    return change | (sum & key_);
#endif
  }
  LAURENTIA_HD Word recall(Word sum) const { return (*second_slot(sum) ^ (sum | tag_)) | (sum & key_); }

 private:
  // A key starts above the lowest bits, so that it is a byte offset as it stands.
  static constexpr std::uint32_t unit = sizeof(Word);

  LAURENTIA_HD Word tagged(Word value) const { return (value & ~Word{key_}) | tag_; }
  LAURENTIA_HD Word* first_slot(Word value) const { return slot(first_, value & key_); }
  LAURENTIA_HD Word* second_slot(Word sum) const { return slot(second_, sum >> 13 & second_key_); }

  static LAURENTIA_HD Word* slot(Word* table, std::uint32_t key) {
    return reinterpret_cast<Word*>(reinterpret_cast<char*>(table) + key);
  }

  static LAURENTIA_HD Word exchange(Word* entry, Word value) {
#ifdef __CUDA_ARCH__
    return atomicExch(reinterpret_cast<AtomicWord<Word>*>(entry), value);
#else
    const Word old = *entry;
    *entry = value;
    return old;
#endif
  }

  Word* first_;
  Word* second_;
  std::uint32_t key_;
  std::uint32_t second_key_;
  std::uint32_t tag_;
};

// The sum of the syndromes that a Filter's tuple names. Syndrome 0 is zero.
template <class Word>
LAURENTIA_HD Word tuple_sum(const Word* syndromes, std::uint32_t tuple) {
  return syndromes[tuple & 1023] ^ syndromes[tuple >> 10 & 1023] ^ syndromes[tuple >> 20];
}

}  // namespace laurentia::polysearch::detail
