// The CRCs of files and pipes of any size, in a few MiB of memory.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crc16/gpu.hpp"
#include "crc16/tool/answers.hpp"
#include "util/input.hpp"
#include "util/progress.hpp"
#include "util/tool.hpp"

namespace laurentia::crc {

class Summer {
 public:
  Summer(const CrcModel& model, Tool& tool) : cpu_(model), tool_(tool) {}

  const CrcModel& model() const { return cpu_.model(); }

  // "-" is standard input. A file that cannot be read is an InputError. Earlier answers are flushed
  // before a file that may take long.
  std::uint64_t of_file(const std::string& path, Answers& answers);
  std::uint64_t of_bytes(Bytes bytes);

  // Sums short files side by side. Any other, and any that cannot be read, gets no CRC here and is
  // left to of_file(). Give at most files_at_once.
  static constexpr std::size_t files_at_once = 512;
  std::vector<std::optional<std::uint64_t>> of_short_files(std::span<const std::string> paths);

 private:
  // The CRC of a run of bytes, and its length.
  struct Summed {
    std::uint64_t crc;
    std::uint64_t size;
  };

  bool use_gpu(std::uint64_t bytes);
  Summed on_all_threads(const InputFile& file, int threads, Progress& progress) const;
  Summed to_the_end(InputFile& file, Summed done, std::span<std::byte> buffer, Progress* progress) const;
  std::uint64_t on_cpu(InputFile& file, Progress& progress);
  std::uint64_t on_gpu(InputFile& file, Progress& progress);

  Engine cpu_;
  Tool& tool_;
  std::optional<GpuEngine> gpu_;
  HostBuffer<std::byte> buffer_, pinned_;
};

}  // namespace laurentia::crc
