#include "util/size.hpp"
#include "util/status.hpp"
#include "util/text.hpp"

namespace {

template <class Number>
void read_table(std::string_view contents) {
  laurentia::TextReader text("fuzz", contents);
  while (text.next_row()) {
    while (text.has_cell()) text.next_number<Number>();
  }
}

void read_size(std::string_view contents) { laurentia::parse_size(std::string(contents)); }

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  for (const auto read :
       {read_table<std::int64_t>, read_table<std::uint32_t>, read_table<float>, read_size}) {
    try {
      read({data, size});
    } catch (const laurentia::InputError&) {
      continue;
    }
  }
  return 0;
}
