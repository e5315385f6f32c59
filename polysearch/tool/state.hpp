// The file that holds a search's state: a checkpoint, or the result of a shard. It is a list of the
// survivors between two comment lines, which say what the search is, and how far it has come.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "polysearch/search.hpp"
#include "util/input.hpp"
#include "util/output.hpp"
#include "util/text.hpp"

namespace laurentia::polysearch {

// Everything that decides a search's answer.
struct Identity {
  Goal goal;
  bool both = false;
  int max_terms = 0;
  std::uint64_t first = 0;
  bool count = false;            // the survivors are counted and not listed
  std::uint64_t candidates = 0;  // a digest of their list; 0 for the whole width
  Shard shard;

  static Identity of(const Search& search, bool count);

  // Such as "hd 6, not 5". Empty if there is none.
  std::string difference_from(const Identity& other) const;
};

struct Ending {
  Position position;
  bool finished = false;
};

// Of a run of numbers. A change to any one of them changes it.
class Digest {
 public:
  void add(std::uint64_t number) { value_ = (value_ ^ value_ >> 29 ^ number) * 0x9fb21c651e98df25; }
  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 1;
};

// The file at `path` is untouched until commit().
class StateWriter {
 public:
  StateWriter(const std::string& path, const Identity& identity);

  void add(std::span<const Koopman> survivors);
  void commit(const Ending& ending);

 private:
  Output output_;
  bool count_;
  Digest digest_;
};

// Reads a piece at a time, as the file may be larger than memory. Damage is an InputError.
class StateReader {
 public:
  explicit StateReader(const std::string& path, std::size_t piece_bytes = usual_piece_bytes);
  // Of a file that is in memory already.
  explicit StateReader(TextReader whole);

  const Identity& identity() const { return identity_; }

  // Some more survivors, until there are none. They stay until the next call.
  std::span<const Koopman> next();

  // Passes over the survivors that are left, and checks the whole file.
  Ending finish();

 private:
  static constexpr std::size_t usual_piece_bytes = 1 << 20;

  void read_identity();
  bool next_line();
  std::vector<std::uint64_t> read_fields(std::span<const char* const> names);
  void read_ending();
  [[noreturn]] void damaged(const std::string& problem) const;

  std::optional<InputFile> file_;
  std::string name_;
  std::size_t piece_bytes_ = usual_piece_bytes;
  std::string piece_;
  std::size_t whole_lines_ = 0;  // bytes of the piece
  std::optional<TextReader> text_;
  std::size_t lines_before_ = 0;
  Identity identity_;
  Digest digest_;
  std::vector<Koopman> survivors_;
  Koopman last_ = 0;
  std::uint64_t listed_ = 0;
  std::optional<Ending> ending_;
};

bool is_state(std::string_view text);

// Refuses a state that does not hold its search's whole answer.
std::vector<Koopman> read_survivors(TextReader text, int width);

}  // namespace laurentia::polysearch
