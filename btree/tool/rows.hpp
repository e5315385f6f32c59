// Prints many rows of numbers, formatted on all threads.
#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <concepts>

#include "common/buffer.hpp"
#include "common/host.hpp"
#include "common/portable.hpp"
#include "util/output.hpp"

namespace laurentia::btree {

// Takes a row of up to three numbers, and what stands between them.
class RowWriter {
 public:
  static constexpr std::size_t most_bytes = 80;

  explicit RowWriter(char* start) : at_(start) {}
  const char* end() const { return at_; }

  RowWriter& operator<<(std::string_view text) {
    at_ = std::copy(text.begin(), text.end(), at_);
    return *this;
  }
  template <std::integral Number>
  RowWriter& operator<<(Number number) {
    at_ = std::to_chars(at_, at_ + 20, number).ptr;
    return *this;
  }

 private:
  char* at_;
};

// Calls write(writer, i) for each row i.
template <class Write>
void print_rows(Output& output, std::size_t rows, Write write) {
  constexpr std::size_t block_rows = 1 << 14;
  const std::size_t blocks = ceil_div(rows, block_rows);
  const int threads = blocks > 4 ? std::min<std::size_t>(thread_count(), blocks) : 1;
  const std::size_t block_bytes = std::min(rows, block_rows) * RowWriter::most_bytes;
  HostBuffer<char> text(threads * block_bytes);
  FirstError error;
  std::atomic<bool> failed = false;
#pragma omp parallel for ordered schedule(static, 1) num_threads(threads)
  for (std::size_t block = 0; block < blocks; ++block) {
    if (failed) continue;
    char* start = text.data() + omp_get_thread_num() * block_bytes;
    RowWriter writer(start);
    for (std::size_t row = block * block_rows; row < std::min(rows, (block + 1) * block_rows); ++row) {
      write(writer, row);
    }
#pragma omp ordered
    if (!failed) {
      bool written = false;
      error.guard([&] {
        output.write({start, writer.end()});
        written = true;
      });
      failed = !written;
    }
  }
  error.rethrow();
}

}  // namespace laurentia::btree
