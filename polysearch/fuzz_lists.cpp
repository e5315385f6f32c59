#include <cstdlib>

#include "polysearch/tool/lists.hpp"
#include "util/status.hpp"

using namespace laurentia;
using namespace laurentia::polysearch;

// Whatever is read must be written and read back the same.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  for (const int width : {0, 3, 16, 64}) {
    for (const Notation notation :
         {Notation::koopman, Notation::full, Notation::normal, Notation::reversed}) {
      std::vector<Koopman> list;
      try {
        TextReader text("fuzz", {data, size});
        list = width == 0 ? read_hdlen_list(text) : read_candidates(text, notation, width);
      } catch (const InputError&) {
        continue;
      }
      for (const Koopman each : list) {
        if (parse_polynomial(to_text(each, notation), notation, width_of(each)) != each) std::abort();
      }
    }
  }
  return 0;
}
