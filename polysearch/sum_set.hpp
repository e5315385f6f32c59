// Growing sets of syndrome sums on the host. Zero, the empty sum, is always in them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include "common/buffer.hpp"
#include "polysearch/bloom.hpp"

namespace laurentia::polysearch::detail {

// A hash table behind a Bloom filter.
template <class Value>
class SumSet {
 public:
  using Word = Value;

  // Per value at worst, with the old table that growing keeps for a moment.
  static constexpr std::size_t bytes_per_value = 3 * (sizeof(Word) + 2);
  static constexpr double look_ups_per_insertion = 16;

  // Keeps the memory for the next use.
  void start(int /*width*/) { clear(1024); }

  void clear(std::size_t slots) {
    const std::size_t bytes = slots * sizeof(Word) + slots / 2 * sizeof(std::uint32_t);
    if (bytes > memory_.size()) {
      memory_ = {};
      memory_ = HostBuffer<std::byte>(bytes);
    }
    std::memset(memory_.data(), 0, bytes);
    slots_ = {reinterpret_cast<Word*>(memory_.data()), slots};
    bloom_ = reinterpret_cast<std::uint32_t*>(slots_.data() + slots);
    shift_ = 32 - std::countr_zero(slots);
    size_ = 0;
    insert(0);
  }

  // Makes room for `more` values, in a table for at most `most` of them.
  void reserve(std::size_t more, std::size_t most) {
    if (2 * (size_ + more) <= slots_.size()) return;
    const std::size_t slots =
        std::max(std::bit_ceil(2 * (size_ + more)), std::min(4 * slots_.size(), 2 * most));
    auto end = slots_.begin();
    for (const Word value : slots_) end += (*end = value) != 0;  // with no branch to mispredict
    const std::vector<Word> old(slots_.begin(), end);
    clear(slots);
    insert_each(0, old);
  }

  // Returns the value's slot.
  std::size_t insert(Word value) {
    const std::uint32_t hash = hash_of(value);
    bloom_[hash >> shift_ >> 1] |= bloom_bits(hash);
    const std::size_t slot = slot_of(value);
    size_ += slots_[slot] != value;
    slots_[slot] = value;
    return slot;
  }

  // Inserts `base` plus each of `sums`, with their cache misses overlapped.
  void insert_each(Word base, std::span<const Word> sums) {
    constexpr std::size_t ahead = 24;
    if (sums.size() == 1) return static_cast<void>(insert(base ^ sums[0]));
    for (std::size_t i = 0; i < std::min(ahead, sums.size()); ++i) prefetch(base ^ sums[i]);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      if (i + ahead < sums.size()) prefetch(base ^ sums[i + ahead]);
      insert(base ^ sums[i]);
    }
  }

  // Where the value is, or would go.
  std::size_t slot_of(Word value) const {
    std::size_t slot = hash_of(value) >> shift_;
    while (slots_[slot] != value && slots_[slot] != 0) slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  // The index of the first of `sums` that is in the set once `base` is added, or their number.
  std::size_t find(Word base, std::span<const Word> sums) const {
    const std::uint32_t* bloom = bloom_;
    const int shift = shift_ + 1;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const Word value = base ^ sums[i];
      const std::uint32_t hash = hash_of(value);
      if (has_bloom_bits(bloom[hash >> shift], hash) != 0) [[unlikely]] {
        if (slots_[slot_of(value)] == value) return i;
      }
    }
    return sums.size();
  }

  std::size_t size() const { return size_; }

 private:
  __attribute__((always_inline)) void prefetch(Word value) const {
    const std::size_t slot = hash_of(value) >> shift_;
    __builtin_prefetch(&slots_[slot]);
    __builtin_prefetch(&bloom_[slot / 2]);
  }

  HostBuffer<std::byte> memory_;
  std::span<Word> slots_;
  std::uint32_t* bloom_ = nullptr;
  int shift_ = 0;
  std::size_t size_ = 0;
};

// A bit for each value, where syndromes are narrow enough for that.
class SumBitmap {
 public:
  using Word = std::uint32_t;
  static constexpr int most_width = 22;
  static constexpr std::size_t bytes_per_value = sizeof(Word);
  static constexpr double look_ups_per_insertion = 4;

  // A short test sets few bits, and undoing those is quicker than clearing all.
  void start(int width) {
    const std::size_t words = std::size_t{1} << std::max(width - 5, 0);
    if (words == bits_.size() && inserted_ <= std::min(recent_.size(), words / 16)) {
      for (const Word value : std::span(recent_).first(inserted_)) bits_[value / 32] = 0;
    } else {
      bits_.assign(words, 0);
    }
    inserted_ = 0;
    insert(0);
  }

  static void reserve(std::size_t /*more*/, std::size_t /*most*/) {}
  static std::size_t size() { return 0; }  // of those that take up room

  void insert(Word value) {
    bits_[value / 32] |= 1U << value % 32;
    recent_[inserted_++ % recent_.size()] = value;
  }

  void insert_each(Word base, std::span<const Word> sums) {
    for (const Word sum : sums) insert(base ^ sum);
  }

  std::size_t find(Word base, std::span<const Word> sums) const {
    const auto holds = [&](Word sum) { return (bits_[(base ^ sum) / 32] >> (base ^ sum) % 32 & 1) != 0; };
    return std::find_if(sums.begin(), sums.end(), holds) - sums.begin();
  }

 private:
  std::vector<std::uint32_t> bits_;
  std::array<Word, 4096> recent_;
  std::size_t inserted_ = 0;
};

}  // namespace laurentia::polysearch::detail
