// The files of whole numbers that the tools read: keys, queries and ranges.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/buffer.hpp"

namespace laurentia::btree {

enum class Content {
  entries,  // a key, or a key and a value; refused if the first row could be a count
  list,     // the same, with no count
  counted,  // the same, after a count
  rodinia,  // a count, then one key to a row
  queries,  // one key to a row
  ranges,   // a low and a high key
};

// Rows of one or two numbers. Where a row has one, it stands for the second too.
class Table {
 public:
  Table() = default;

  // An InputError gives the line and the cause. A text longer than `piece_bytes` is parsed on all threads.
  Table(const std::string& name, std::string_view text, Content content, std::size_t piece_bytes = 1 << 20);
  static Table read(const std::string& path, Content content);

  std::size_t size() const;
  std::size_t pairs() const;  // the rows that were read with two numbers
  bool fits_32_bits() const;

  // Drops the rows whose first number is outside [low, high].
  void keep(std::int64_t low, std::int64_t high);

  // Column 0 or 1. Number is std::int64_t, or std::int32_t if everything fits.
  template <class Number>
  HostBuffer<Number> column(int index) const;

  // The rows of one part of the text.
  struct Piece {
    std::vector<std::int64_t> firsts;
    std::vector<std::int64_t> seconds;  // empty if no row has two numbers
    std::size_t pairs = 0;              // rows that do
    std::size_t grouped = 0;            // those of them that look like 12,345
    std::size_t padded = 0;             // and those of these that look like 12,045
    bool wide = false;
  };

 private:
  std::vector<Piece> pieces_;
};

// A key given on the command line; `name` is for the message.
std::int64_t parse_key(const std::string& name, const std::string& text);

inline bool fits_32_bits(std::int64_t number) { return number == static_cast<std::int32_t>(number); }

}  // namespace laurentia::btree
