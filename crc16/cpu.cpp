// The CPU engine. Every model runs as one of 64 bits (layout.hpp): a message is folded (fold.cpp) or,
// on the portable path, braided through tables.
#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "common/host.hpp"
#include "crc16/crc.hpp"
#include "crc16/fold.hpp"
#include "crc16/layout.hpp"

namespace laurentia::crc {
namespace {

constexpr std::size_t word_bytes = 8;
constexpr std::size_t strands = 4;
constexpr std::size_t line_bytes = 64;
constexpr std::size_t likely_in_cache = 2 << 20;
constexpr std::size_t worth_aligning = 4096;
constexpr std::size_t worth_a_thread = 1 << 20;

std::uint64_t word_at(const std::byte* from) {
  std::uint64_t word = 0;
  std::memcpy(&word, from, word_bytes);
  return word;
}

int threads_for(std::uint64_t bytes, int limit) {
  if (bytes < 2 * worth_a_thread) return 1;
  return static_cast<int>(std::min<std::uint64_t>(thread_count(limit), bytes / worth_a_thread));
}

}  // namespace

class Engine::Core {
 public:
  Core(const CrcModel& model, CpuPath chosen)
      : layout{model}, path(chosen), keys_(layout.modulus()), fold_(detail::fold_for(path, model.refin)) {
    const gf2::Modulus modulus = layout.modulus();
    next_word_.fill(layout, modulus.power_of_x(64));
    if (!fold_) next_row_.emplace().fill(layout, modulus.power_of_x(64 * strands));
    std::uint64_t power = modulus.power_of_x(8);
    for (std::uint64_t& entry : doublings_) entry = std::exchange(power, modulus.multiply(power, power));
  }

  std::uint64_t update(std::uint64_t state, Bytes bytes) const {
    if (!fold_) {
      state = braid(state, bytes);
      return by_words(state, bytes);
    }
    if (bytes.size() >= worth_aligning) {
      const std::size_t head = -reinterpret_cast<std::uintptr_t>(bytes.data()) % line_bytes;
      state = by_words(state, bytes.first(head));
      bytes = bytes.subspan(head);
    }
    return bytes.size() >= detail::fold_bytes ? fold_(keys_, state, bytes) : by_words(state, bytes);
  }

  std::uint64_t update_in_parallel(std::uint64_t state, Bytes bytes, int threads) const {
    const std::size_t share = round_up(ceil_div(bytes.size(), threads), line_bytes);
    std::uint64_t sum = 0;
#pragma omp parallel for num_threads(threads) reduction(^ : sum)
    for (int thread = 0; thread < threads; ++thread) {
      const std::size_t begin = std::min(thread * share, bytes.size());
      const std::size_t end = std::min(begin + share, bytes.size());
      sum ^= advance(update(thread == 0 ? state : 0, bytes.subspan(begin, end - begin)), bytes.size() - end);
    }
    return sum;
  }

  // The register after that many zero bytes.
  std::uint64_t advance(std::uint64_t state, std::uint64_t zeros) const {
    std::uint64_t value = layout.reorder(state);
    for (; zeros != 0; zeros &= zeros - 1) {
      value = layout.modulus().multiply(value, doublings_[std::countr_zero(zeros)]);
    }
    return layout.reorder(value);
  }

  const Layout<std::uint64_t> layout;
  const CpuPath path;

 private:
  std::uint64_t by_words(std::uint64_t state, Bytes bytes) const {
    for (; bytes.size() >= word_bytes; bytes = bytes.subspan(word_bytes)) {
      state = next_word_.times(state ^ word_at(bytes.data()));
    }
    if (bytes.empty()) return state;
    // The last few bytes take one step too, as the end of a word.
    for (std::size_t i = 0; i < bytes.size(); ++i) state ^= std::to_integer<std::uint64_t>(bytes[i]) << 8 * i;
    return state >> 8 * bytes.size() ^ next_word_.times(state << 8 * (word_bytes - bytes.size()));
  }

  // Takes whole rows off `bytes`. Each word of a row has its own sum, so that lookups overlap.
  std::uint64_t braid(std::uint64_t state, Bytes& bytes) const {
    constexpr std::size_t row = strands * word_bytes;
    if (bytes.size() < 2 * row) return state;
    std::uint64_t sums[strands] = {state};
    for (; bytes.size() >= 2 * row; bytes = bytes.subspan(row)) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < strands; ++i) {
        sums[i] = next_row_->times(sums[i] ^ word_at(&bytes[i * word_bytes]));
      }
    }
    state = 0;
    for (const std::uint64_t sum : sums) {
      state = next_word_.times(state ^ sum ^ word_at(bytes.data()));
      bytes = bytes.subspan(word_bytes);
    }
    return state;
  }

  detail::FoldKeys keys_;
  detail::Fold fold_;
  std::uint64_t doublings_[64];  // x^(8 * 2^i)
  ProductTable<std::uint64_t> next_word_;
  std::optional<ProductTable<std::uint64_t>> next_row_;
};

Engine::Engine(const CrcModel& model, CpuPath path) {
  if (!std::ranges::contains(cpu_paths(), path)) {
    throw std::invalid_argument("this processor cannot run the CRC path that was asked for");
  }
  core_ = std::make_shared<const Core>(validated(model), path);
  empty_ = core_->layout.checksum(core_->layout.initial());
}

const CrcModel& Engine::model() const { return core_->layout.model; }
CpuPath Engine::path() const { return core_->path; }

std::uint64_t Engine::extend(std::uint64_t crc, Bytes more, int threads) const {
  const std::uint64_t state = core_->layout.state(crc);
  threads = threads_for(more.size(), threads);
  return core_->layout.checksum(threads == 1 ? core_->update(state, more)
                                             : core_->update_in_parallel(state, more, threads));
}

std::uint64_t Engine::combine(std::uint64_t first, std::uint64_t second, std::uint64_t second_size) const {
  // `second` started from the initial register, and should have started from the end of `first`.
  const Layout<std::uint64_t>& layout = core_->layout;
  return layout.checksum(layout.state(second) ^
                         core_->advance(layout.state(first) ^ layout.initial(), second_size));
}

void Engine::checksum_batch(Bytes bytes, std::span<const std::uint64_t> offsets,
                            std::span<std::uint64_t> results, int threads) const {
  detail::require_one_more_offset(offsets.size(), results.size());
  if (results.empty()) return;
  detail::require_ordered(offsets, bytes.size(), threads);
  const auto position = [&](std::size_t i) { return offsets[i] - offsets[0] + i * detail::overhead_bytes; };
  const std::uint64_t total = position(results.size());
  threads = threads_for(total, threads);
  const auto message = [&](std::size_t i) { return bytes.subspan(offsets[i], offsets[i + 1] - offsets[i]); };
  // Uneven lengths defeat the branch predictor, and with it the loads that would run ahead.
  const std::size_t look_ahead = total > likely_in_cache ? 2048 : 0;
  const auto sum_run = [&, layout = core_->layout](std::size_t first, std::size_t end) {
    const std::uint64_t initial = layout.initial();
    for (std::size_t i = first, fetched = offsets[first]; i < end; ++i) {
      const std::size_t horizon = std::min<std::size_t>(offsets[i] + look_ahead, bytes.size());
      for (fetched = std::max<std::size_t>(fetched, offsets[i]); fetched < horizon; fetched += line_bytes)
        __builtin_prefetch(&bytes[fetched]);
      results[i] = layout.checksum(core_->update(initial, message(i)));
    }
  };
  if (threads == 1) return sum_run(0, results.size());

  // Each task has the messages that start in one stretch. Only its last can be longer than the stretch,
  // and if so is left until all threads can share it.
  const std::size_t tasks = std::size_t{8} * threads;
  const std::uint64_t stretch = ceil_div(total, tasks);
  const auto first_of = [&](std::size_t task) {
    const auto indices = std::views::iota(std::size_t{0}, results.size());
    return std::size_t(std::ranges::lower_bound(indices, task * stretch, {}, position) - indices.begin());
  };
  const std::uint64_t longest_alone = std::max<std::uint64_t>(stretch, 2 * worth_a_thread);
  std::vector<std::optional<std::size_t>> left(tasks);
#pragma omp parallel for num_threads(threads) schedule(dynamic)
  for (std::size_t task = 0; task < tasks; ++task) {
    const std::size_t first = first_of(task);
    std::size_t end = first_of(task + 1);
    if (first < end && message(end - 1).size() > longest_alone) left[task] = --end;
    sum_run(first, end);
  }
  for (const std::optional<std::size_t>& i : left) {
    if (i) results[*i] = checksum(message(*i), threads);
  }
}

void detail::require_one_more_offset(std::size_t offsets, std::size_t results) {
  if (offsets == results + 1 || offsets + results == 0) return;
  throw std::invalid_argument("a batch of " + std::to_string(results) + " messages needs " +
                              std::to_string(results + 1) + " offsets, not " + std::to_string(offsets));
}

void detail::require_ordered(std::span<const std::uint64_t> offsets, std::size_t bytes, int threads) {
  threads = threads_for(offsets.size_bytes(), threads);
  bool in_order = threads > 1 || std::ranges::is_sorted(offsets);
  if (threads > 1) {
#pragma omp parallel for num_threads(threads) reduction(& : in_order)
    for (std::size_t i = 1; i < offsets.size(); ++i) in_order &= offsets[i - 1] <= offsets[i];
  }
  if (!in_order) {
    throw std::invalid_argument("offset " +
                                std::to_string(std::ranges::is_sorted_until(offsets) - offsets.begin()) +
                                " of the batch is less than the one before it");
  }
  if (offsets.back() <= bytes) return;
  throw std::invalid_argument("the batch ends at offset " + std::to_string(offsets.back()) +
                              ", but has only " + std::to_string(bytes) + " bytes");
}

}  // namespace laurentia::crc
