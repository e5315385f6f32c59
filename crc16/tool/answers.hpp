// Standard output for a command that answers input by input.
#pragma once

#include <string>

#include "common/stopwatch.hpp"
#include "util/output.hpp"
#include "util/status.hpp"

namespace laurentia::crc {

// A write for each line would double the time that small files take, and one write at the end would
// hide the answers during long ones.
class Answers {
 public:
  void write(std::string_view line) {
    output_.write(line);
    if (since_flush_.seconds() > most_delay_s) flush();
  }

  // To standard error, in its place among the answers.
  void complain(const std::string& message) {
    flush();
    tell(message);
  }

  void flush() {
    output_.flush();
    since_flush_.lap();
  }

  void commit() { output_.commit(); }

 private:
  static constexpr double most_delay_s = 0.02;

  Output output_{"-"};
  Stopwatch since_flush_;
};

}  // namespace laurentia::crc
