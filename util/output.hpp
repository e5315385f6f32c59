// Writing answers and result files. A write that fails is a ResourceError, never silence.
#pragma once

#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace laurentia {

// Buffered output to a file, or to standard output for the path "-".
//
// A file is written under a temporary name beside its target, and commit() puts it in place. Until
// then the target is untouched, and an exception or a signal removes the temporary file. Open outputs
// before long work, so that a bad path is reported at once.
class Output {
 public:
  explicit Output(const std::string& path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void write(std::string_view text);

  void put(char c) {
    make_room(1);
    buffer_[used_++] = c;
  }

  // An integer in decimal, or the shortest text that reads back as the same floating-point number.
  template <class Number>
  void number(Number value) {
    constexpr std::size_t longest = 32;
    make_room(longest);
    char* at = buffer_.data() + used_;
    used_ += std::to_chars(at, at + longest, value).ptr - at;
  }

  void flush();
  void commit();

 private:
  void make_room(std::size_t bytes) {
    if (buffer_.size() - used_ < bytes) flush();
  }
  void write_through(std::string_view text) const;
  [[noreturn]] void fail() const;

  std::string name_;
  std::string target_;
  std::string temporary_;  // empty for what cannot be renamed over, such as a pipe
  int descriptor_ = -1;
  std::vector<char> buffer_;
  std::size_t used_ = 0;
};

// All of `text`, at once.
void write_file(const std::string& path, std::string_view text);
inline void print(std::string_view text) { write_file("-", text); }

// An InputError if writing `output` would replace one of `inputs`, under whatever name.
void require_distinct(const std::string& output, const std::vector<std::string>& inputs);

}  // namespace laurentia
