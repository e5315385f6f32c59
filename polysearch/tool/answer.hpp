// A search's answer as `search` and `merge` write it: a list, a count or JSON.
#pragma once

#include "polysearch/tool/commands.hpp"
#include "polysearch/tool/state.hpp"

namespace laurentia::polysearch {

class Answer {
 public:
  Answer(const ListRequest& request, const Identity& identity);

  void add(std::span<const Koopman> survivors);

  // So that a reader sees the survivors of a long search as they come.
  void flush() { output_.flush(); }

  void commit(std::uint64_t found);

 private:
  Output output_;
  Identity identity_;
  Notation notation_;
  bool json_;
  bool empty_ = true;
};

}  // namespace laurentia::polysearch
