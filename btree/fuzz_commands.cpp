#include "btree/tool/commands.hpp"
#include "util/status.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace laurentia;
  try {
    TextReader text("fuzz", {data, size});
    for (const btree::Command& command : btree::parse_commands(text)) {
      if ((command.letter == 'k' || command.letter == 'j') && command.operands[0] < 0) __builtin_trap();
    }
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
