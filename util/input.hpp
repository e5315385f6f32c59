// Reading users' files. The path "-" is standard input.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/buffer.hpp"

namespace laurentia {

// A file that cannot be opened or read is an InputError that names it and gives the reason.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::string& name() const { return name_; }
  int descriptor() const { return descriptor_; }

  // The bytes left at opening, for a regular file. It is a hint: files in /proc claim 0, and files grow.
  std::optional<std::uint64_t> size() const { return size_; }

  // Returns the bytes read, which are fewer than asked for only at the end of the file.
  std::size_t read(std::span<std::byte> into);

  // The same from a regular file, at `offset` from where it stood at opening. Safe from many threads.
  std::size_t read_at(std::uint64_t offset, std::span<std::byte> into) const;

 private:
  template <class Read>
  std::size_t fill(std::span<std::byte> into, Read read_some) const;

  std::string name_;
  int descriptor_;
  std::uint64_t origin_ = 0;
  std::optional<std::uint64_t> size_;
};

// A whole file in memory.
struct FileContents {
  HostBuffer<std::byte> storage;
  std::size_t size = 0;

  std::span<const std::byte> bytes() const { return {storage.data(), size}; }
};

FileContents read_file(const std::string& path, Memory memory = Memory::pageable);

// Refuses standard input or a pipe that is named twice, as it can be read only once.
void require_separate_streams(const std::vector<std::string>& paths);

}  // namespace laurentia
