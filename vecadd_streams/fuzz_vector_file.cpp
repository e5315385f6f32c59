#include "util/status.hpp"
#include "vecadd_streams/tool/vector_file.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace laurentia;
  for (const auto format : {vecadd::Format::counted, vecadd::Format::plain, vecadd::Format::unknown}) {
    try {
      TextReader text("fuzz", {data, size});
      if (vecadd::parse_vector(text, format).size() > size) __builtin_trap();
    } catch (const InputError&) {
      continue;
    }
  }
  return 0;
}
