// Meeting in the middle on the host, one bit of length at a time.
//
// Any error can be shifted to start at bit 0. When bit m is tried as its last, a table holds every sum of
// up to a = tabled_bits() syndromes between the two. Bit 0, bit m and every sum of the remaining bits are
// looked up there, so the first hit is a shortest error. A table too large for memory is split by hash
// into parts, which take a pass each. Long clean stretches are skimmed first, with cost.hpp's stride.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "polysearch/cost.hpp"
#include "polysearch/deadline.hpp"
#include "polysearch/distance.hpp"
#include "polysearch/levels.hpp"
#include "polysearch/sum_set.hpp"

namespace laurentia::polysearch::detail {

// A set's find(), compiled for the processor at hand.
std::size_t find_sum(const SumBitmap& set, std::uint32_t base, std::span<const std::uint32_t> sums);
std::size_t find_sum(const SumSet<std::uint32_t>& set, std::uint32_t base,
                     std::span<const std::uint32_t> sums);
std::size_t find_sum(const SumSet<std::uint64_t>& set, std::uint64_t base,
                     std::span<const std::uint64_t> sums);

template <class Set>
class HostMeeting {
  using Word = typename Set::Word;

 public:
  // `weight` is 3 or more. The first `clean` bits are known to be clean.
  Finding run(Koopman polynomial, int weight, std::uint64_t clean, std::uint64_t length, const Effort& effort,
              Deadline& deadline) {
    polynomial_ = static_cast<Word>(polynomial);
    weight_ = weight;
    tabled_ = tabled_bits(weight);
    threads_ = effort.threads;
    room_ = std::bit_floor(std::clamp<std::size_t>(effort.bytes / Set::bytes_per_value, 512, 1 << 30));
    // The table takes at least half of the memory; the levels, whose vectors double, may have the rest.
    most_listed_ = room_ / 2;
    if (const std::uint64_t unskimmed = shortest_skimmed(); length > unskimmed) {
      if (clean < unskimmed) {
        Finding found = scan({}, clean, unskimmed, deadline);
        if (!found.error.empty()) return found;
        clean = found.clean;
      }
      if (clean >= unskimmed) clean = skim(clean, length, deadline);
      if (clean == length) return {length, {}};
    }
    Finding best = scan({}, clean, length, deadline);
    for (std::uint32_t parts = 4; best.error.empty() && best.clean < length && parts < 1 << 20; parts *= 4) {
      if (deadline.passed_after(0) || listed_ > most_listed_) break;
      best = scan_parts(parts, best.clean, length, deadline);
    }
    return best;
  }

 private:
  struct Pass {
    std::uint32_t part = 0, parts = 1;
    unsigned stride = 1;
  };

  // Level k lists the sums of up to k syndromes in the order of their last bit.
  struct Level {
    std::vector<Word> sums;
    std::vector<std::uint32_t> before;  // how many lie wholly before each bit; not kept for level 1
  };

  // Threads share the look-ups of a last bit, where there are enough of those, but not the insertions.
  double look_ups_per_entry() const { return Set::look_ups_per_insertion * (tabled_ > 1 ? threads_ : 1); }

  // Up to here, a stride would be too short to pay for the extra passes.
  std::uint64_t shortest_skimmed() const {
    constexpr int least_stride = 3;
    if (weight_ % 2 == 1) return ~std::uint64_t{0};
    return static_cast<std::uint64_t>(least_stride * least_stride * (tabled_ + 1) * look_ups_per_entry());
  }

  // Returns a clean length: within a stride of the shortest error, unless time or memory ran out.
  std::uint64_t skim(std::uint64_t clean, std::uint64_t length, Deadline& deadline) {
    while (clean < length) {
      const std::uint64_t to = std::min(length, clean + clean * 2 / tabled_);
      const unsigned stride = stride_for(to, weight_, look_ups_per_entry(), static_cast<double>(room_ - 1));
      if (stride == 1) break;
      clean = scan({.stride = stride}, clean, to, deadline).clean;
      if (clean < to) break;
    }
    return clean;
  }

  // Each part need only get as far as the parts before it.
  Finding scan_parts(std::uint32_t parts, std::uint64_t clean, std::uint64_t length, Deadline& deadline) {
    Finding best{length, {}};
    for (std::uint32_t part = 0; part < parts && best.clean > clean; ++part) {
      Finding found = scan({part, parts}, clean, best.clean, deadline);
      if (found.clean < best.clean) best = std::move(found);
    }
    return best;
  }

  // With a stride, which is less than `clean`, it stops short of an error and does not name it.
  Finding scan(Pass pass, std::uint64_t clean, std::uint64_t length, Deadline& deadline) {
    start(pass.stride);
    Word syndrome = 1;
    for (std::uint64_t last = 1; last < length; ++last) {
      syndrome = next_syndrome(syndrome, polynomial_);
      const bool tried = last + 1 == std::min(clean + pass.stride, length);
      if (tried) {
        if (const std::optional<Word> sum = look_up(1 ^ syndrome, last))
          return pass.stride > 1 ? Finding{clean, {}} : Finding{last, error_of(*sum, syndrome, last)};
        clean = last + 1;
      }
      const std::size_t added = sums_before(tabled_ - 1, last).size();
      const bool stop = deadline.passed_after(added * (weight_ % 2 == 0 && tried ? last : 8 * pass.stride));
      if (clean < length && (stop || !add(syndrome, last, pass))) break;
    }
    return {clean, {}};
  }

  void start(unsigned stride) {
    table_.start(width_of(polynomial_));
    first_bits_.clear();
    for (Word syndrome = 1; first_bits_.size() < stride; syndrome = next_syndrome(syndrome, polynomial_))
      first_bits_.push_back(syndrome ^ 1);
    table_.reserve(stride, room_);
    table_.insert_each(0, first_bits_);
    top_level_ = std::max(tabled_ - 1, 1);
    if (std::cmp_less_equal(levels_.size(), top_level_)) levels_.resize(top_level_ + 1);
    for (Level& level : levels_) {
      level.sums.assign(1, 0);
      level.before.assign(2, 1);
    }
    listed_ = 0;
  }

  std::span<const Word> sums_before(int level, std::uint64_t bit) const {
    return {levels_[level].sums.data(), level == 0 ? 1 : level == 1 ? bit : levels_[level].before[bit]};
  }

  Word syndrome_of(std::uint64_t bit) const { return levels_[1].sums[bit]; }

  // False if memory has run out.
  bool add(Word syndrome, std::uint64_t bit, Pass pass) {
    for (int level = top_level_; level > 1; --level) {
      std::vector<Word>& sums = levels_[level].sums;
      const std::span<const Word> lower = sums_before(level - 1, bit);
      listed_ += lower.size();
      if (listed_ > most_listed_) return false;
      sums.resize(sums.size() + lower.size());
      std::ranges::transform(lower, sums.end() - lower.size(), [=](Word sum) { return sum ^ syndrome; });
      levels_[level].before.push_back(sums.size());
    }
    if (++listed_ > most_listed_) return false;
    levels_[1].sums.push_back(syndrome);

    const std::span<const Word> lower = sums_before(tabled_ - 1, bit);
    if (table_.size() + lower.size() * pass.stride > room_) return false;
    table_.reserve(lower.size() * pass.stride, room_);
    if (pass.parts > 1) {
      for (const Word sum : lower) {
        if ((hash_of(hash_of(sum ^ syndrome) >> 7) >> 12 & (pass.parts - 1)) == pass.part)
          table_.insert(sum ^ syndrome);
      }
    } else if (lower.size() == 1) {
      table_.insert_each(syndrome, first_bits_);
    } else {
      for (const Word first : first_bits_) table_.insert_each(syndrome ^ first, lower);
    }
    return true;
  }

  // A value of the table that is `ends` plus one of `sums`.
  std::optional<Word> meet(Word ends, std::span<const Word> sums) const {
    const std::size_t at = sums.size() == 1 ? table_.find(ends, sums) : find_sum(table_, ends, sums);
    return at < sums.size() ? std::optional<Word>(ends ^ sums[at]) : std::nullopt;
  }

  // What `row` gives for the least index that gives anything, whatever the number of threads.
  template <class Row>
  std::optional<Word> first_of(std::size_t rows, std::size_t work, Row row) const {
    constexpr std::size_t worth_threads = 1 << 17;
    std::size_t first = 0;
    if (threads_ > 1 && work >= worth_threads) {
      first = rows;
#pragma omp parallel for num_threads(threads_) schedule(static, 1) reduction(min : first)
      for (std::size_t i = 0; i < rows; ++i) {
        if (i < first && row(i)) first = i;
      }
    }
    for (; first < rows; ++first) {
      if (const std::optional<Word> sum = row(first)) return sum;
    }
    return std::nullopt;
  }

  std::optional<Word> look_up(Word ends, std::uint64_t last) const {
    constexpr std::size_t piece = 1024;
    const int untabled = weight_ - 2 - tabled_;
    if (untabled <= top_level_) {
      const std::span<const Word> sums = sums_before(untabled, last);
      if (sums.size() <= piece) return meet(ends, sums);
      return first_of(ceil_div(sums.size(), piece), sums.size(), [&](std::size_t i) {
        return meet(ends, sums.subspan(i * piece, std::min(piece, sums.size() - i * piece)));
      });
    }
    // One level above those that are kept. Bit 0 stands for no bit.
    return first_of(last, sums_before(top_level_, last).size() * last / untabled, [&](std::size_t bit) {
      return meet(ends ^ syndrome_of(bit), sums_before(top_level_, std::max<std::size_t>(bit, 1)));
    });
  }

  // Appends up to `most` bits before `end` whose syndromes add up to `sum`.
  void decompose(Word sum, int most, std::uint64_t end, std::vector<std::uint64_t>& bits) const {
    for (std::uint64_t bit = 1; sum != 0 && bit < end; ++bit) {
      const std::span<const Word> lower = sums_before(most - 1, bit);
      if (std::ranges::find(lower, sum ^ syndrome_of(bit)) == lower.end()) continue;
      bits.push_back(bit);
      return decompose(sum ^ syndrome_of(bit), most - 1, bit, bits);
    }
  }

  std::vector<std::uint64_t> error_of(Word tabled_sum, Word last_syndrome, std::uint64_t last) const {
    std::vector<std::uint64_t> bits;
    bits.reserve(weight_);
    bits = {0, last};
    decompose(tabled_sum, tabled_, last, bits);
    decompose(tabled_sum ^ 1 ^ last_syndrome, weight_ - 2 - tabled_, last, bits);
    return powers_of(std::move(bits), last);
  }

  Word polynomial_ = 0;
  int weight_ = 0;
  int tabled_ = 0;
  int top_level_ = 0;
  int threads_ = 1;
  std::size_t room_ = 0;
  std::size_t listed_ = 0;
  std::size_t most_listed_ = 0;
  std::vector<Level> levels_;
  std::vector<Word> first_bits_;  // what moving an error's first bit away from bit 0 adds to its sum
  Set table_;
};

}  // namespace laurentia::polysearch::detail
