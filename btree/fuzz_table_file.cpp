#include "btree/tool/table_file.hpp"
#include "util/status.hpp"

namespace {

using namespace laurentia;

// Every number, or the message.
std::string outcome(std::string_view text, btree::Content content, std::size_t piece_bytes) {
  try {
    const btree::Table table("fuzz", text, content, piece_bytes);
    std::string numbers;
    for (const int index : {0, 1}) {
      for (const std::int64_t number : table.column<std::int64_t>(index))
        numbers += std::to_string(number) + " ";
    }
    return numbers;
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace

// Cutting a text into pieces must change nothing.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using enum btree::Content;
  for (const btree::Content content : {entries, list, counted, rodinia, queries, ranges}) {
    if (outcome({data, size}, content, size / 2 + 1) != outcome({data, size}, content, size + 1))
      __builtin_trap();
  }
  return 0;
}
