#include "util/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <set>

#include "util/status.hpp"

namespace laurentia {

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) throw InputError(name_ + ": " + std::strerror(errno));
  if (struct stat status{}; fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) {
    origin_ = std::clamp<off_t>(lseek(descriptor_, 0, SEEK_CUR), 0, status.st_size);
    size_ = status.st_size - origin_;
  }
}

InputFile::~InputFile() { close(descriptor_); }

template <class Read>
std::size_t InputFile::fill(std::span<std::byte> into, Read read_some) const {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t got = read_some(into.data() + done, into.size() - done, done);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) throw InputError(name_ + ": " + std::strerror(errno));
    done += std::max<ssize_t>(got, 0);
  }
  return done;
}

std::size_t InputFile::read(std::span<std::byte> into) {
  return fill(into, [&](void* to, std::size_t bytes, std::size_t) { return ::read(descriptor_, to, bytes); });
}

std::size_t InputFile::read_at(std::uint64_t offset, std::span<std::byte> into) const {
  return fill(into, [&](void* to, std::size_t bytes, std::size_t done) {
    return pread(descriptor_, to, bytes, static_cast<off_t>(origin_ + offset + done));
  });
}

FileContents read_file(const std::string& path, Memory memory) {
  InputFile file(path);
  // One byte more than expected, so that a short read marks the end.
  FileContents contents{
      HostBuffer<std::byte>(std::max<std::size_t>(file.size().value_or(0), 1 << 16) + 1, memory)};
  while (true) {
    contents.size += file.read(std::span(contents.storage).subspan(contents.size));
    if (contents.size < contents.storage.size()) return contents;
    HostBuffer<std::byte> larger(2 * contents.size, memory);
    std::ranges::copy(contents.storage, larger.begin());
    contents.storage = std::move(larger);
  }
}

void require_separate_streams(const std::vector<std::string>& paths) {
  std::set<std::pair<dev_t, ino_t>> seen;
  for (const std::string& path : paths) {
    struct stat status{};
    const bool stream = path == "-" ? fstat(STDIN_FILENO, &status) == 0
                                    : stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode);
    if (stream && !seen.emplace(status.st_dev, status.st_ino).second) {
      throw InputError("only one of the files can be standard input, or any other one pipe");
    }
  }
}

}  // namespace laurentia
