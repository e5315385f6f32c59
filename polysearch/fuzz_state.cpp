#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "polysearch/tool/state.hpp"
#include "util/status.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const int file = memfd_create("state", 0);
  if (ftruncate(file, 0) != 0 || std::cmp_not_equal(pwrite(file, data, size, 0), size)) std::abort();
  for (const std::size_t piece_bytes : {16, 128, 4096}) {
    try {
      laurentia::polysearch::StateReader("/proc/self/fd/" + std::to_string(file), piece_bytes).finish();
    } catch (const laurentia::InputError&) {
      continue;
    }
  }
  return 0;
}
