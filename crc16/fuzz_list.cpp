// Every entry that a checksum list yields must be written as a line that reads back the same.
#include <cstdlib>
#include <vector>

#include "crc16/tool/list.hpp"
#include "util/status.hpp"

namespace {

using laurentia::crc::ListEntry;

constexpr laurentia::CrcModel xmodem{16, 0x1021};

std::vector<ListEntry> entries_of(std::string_view text) {
  std::vector<ListEntry> entries;
  const auto keep = [&](const ListEntry& entry) { entries.push_back(entry); };
  laurentia::crc::ListReader("fuzz", xmodem, {keep, [](const std::string&, bool) {}}).parse(text);
  return entries;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  std::vector<ListEntry> entries;
  try {
    entries = entries_of({data, size});
  } catch (const laurentia::InputError&) {
    return 0;
  }
  for (const ListEntry& entry : entries) {
    const std::string line =
        laurentia::crc::list_line(entry.model, entry.crc, entry.name, entry.model != xmodem);
    if (entries_of(line) != std::vector{entry}) std::abort();
  }
  return 0;
}
