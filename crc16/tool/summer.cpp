#include "crc16/tool/summer.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <system_error>
#include <thread>
#include <vector>

#include "common/host.hpp"

namespace laurentia::crc {
namespace {

constexpr std::size_t KiB = 1024;
constexpr std::size_t MiB = 1024 * KiB;

// A read this size is still in the core's cache when it is summed.
constexpr std::size_t read_bytes = 256 * KiB;
constexpr std::size_t gpu_window_bytes = 16 * MiB;
constexpr std::size_t worth_a_thread = 2 * MiB;
constexpr std::size_t most_threads = 32;

int threads_for(std::uint64_t bytes) {
  if (bytes < 2 * worth_a_thread) return 1;
  return static_cast<int>(
      std::min<std::uint64_t>({bytes / worth_a_thread, most_threads, std::size_t(thread_count())}));
}

// Calls work(index, buffer) for each index, in nearly ascending order; each thread has its own buffer.
// OpenMP's threads spin when they wait, which on a busy machine costs more than a short file does.
template <class Work>
void share_out(std::size_t count, int threads, Work work) {
  std::atomic<std::size_t> next = 0;
  FirstError error;
  const auto take_turns = [&] {
    error.guard([&] {
      HostBuffer<std::byte> buffer(read_bytes);
      for (std::size_t index = next++; index < count; index = next++) work(index, std::span(buffer));
    });
    next = count;
  };
  std::vector<std::jthread> helpers;
  try {
    for (int i = 1; i < threads && next < count; ++i) helpers.emplace_back(take_turns);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): those that did start do the work
  }
  take_turns();
  helpers.clear();
  error.rethrow();
}

// Fills `into` from `offset` on all threads. Returns the bytes up to the end of the file.
std::size_t read_in_parallel(const InputFile& file, std::uint64_t offset, std::span<std::byte> into) {
  std::vector<std::size_t> got(into.size() / read_bytes);
  share_out(got.size(), threads_for(into.size()), [&](std::size_t i, std::span<std::byte>) {
    got[i] = file.read_at(offset + i * read_bytes, into.subspan(i * read_bytes, read_bytes));
  });
  const auto cut = std::ranges::find_if(got, [](std::size_t size) { return size < read_bytes; });
  return cut == got.end() ? into.size() : (cut - got.begin()) * read_bytes + *cut;
}

// read_at() leaves the position alone, and whoever shares standard input expects it to move.
void skip(const InputFile& file, std::uint64_t bytes) {
  lseek(file.descriptor(), static_cast<off_t>(bytes), SEEK_CUR);
}

}  // namespace

// Both sides must read the file, so the GPU wins only against a slow CPU path on few threads.
bool Summer::use_gpu(std::uint64_t bytes) {
  constexpr double cpu_bytes_per_s[] = {3e9, 10e9, 25e9, 50e9};
  constexpr double link_bytes_per_s = 12e9;
  constexpr double launch_s = 1e-4;
  const auto size = static_cast<double>(bytes);
  const double cpu_s = size / (cpu_bytes_per_s[static_cast<int>(cpu_.path())] * threads_for(bytes));
  if (tool_.choose_backend(cpu_s, launch_s + size / link_bytes_per_s) == Backend::cpu) return false;
  if (!gpu_) gpu_.emplace(model());
  return true;
}

std::uint64_t Summer::of_bytes(Bytes bytes) {
  return use_gpu(bytes.size()) ? gpu_->checksum(bytes) : cpu_.checksum(bytes);
}

std::uint64_t Summer::of_file(const std::string& path, Answers& answers) {
  InputFile file(path);
  const std::uint64_t size = file.size().value_or(0);
  if (!file.size() || size > MiB) answers.flush();
#ifdef F_SETPIPE_SZ
  // A larger pipe lets its writer run ahead. Anything else refuses this, harmlessly.
  if (!file.size()) fcntl(file.descriptor(), F_SETPIPE_SZ, static_cast<int>(MiB));
#endif
  const bool gpu = use_gpu(size);
  Progress progress(file.name(), "B", static_cast<double>(size));
  return gpu ? on_gpu(file, progress) : on_cpu(file, progress);
}

std::vector<std::optional<std::uint64_t>> Summer::of_short_files(std::span<const std::string> paths) {
  constexpr int files_worth_a_thread = 16;
  constexpr off_t longest_short_file = 8 * MiB;
  std::vector<std::optional<std::uint64_t>> sums(paths.size());
  const int threads = std::min(static_cast<int>(paths.size()) / files_worth_a_thread, thread_count());
  if (threads < 2 || use_gpu(0)) return sums;

  std::vector<char> is_pipe(paths.size());
  share_out(paths.size(), threads, [&](std::size_t i, std::span<std::byte> buffer) {
    struct stat status{};
    if (paths[i] != "-" && (stat(paths[i].c_str(), &status) != 0 || S_ISDIR(status.st_mode))) return;
    is_pipe[i] = S_ISREG(status.st_mode) ? 0 : 1;
    if (is_pipe[i] != 0 || status.st_size > longest_short_file) return;
    FirstError().guard([&] {
      InputFile file(paths[i]);
      sums[i] = to_the_end(file, {cpu_.empty(), 0}, buffer, nullptr).crc;
    });
  });
  // Whoever writes to a pipe may still be writing the files that are named after it.
  sums.resize(std::ranges::find(is_pipe, 1) - is_pipe.begin());
  sums.resize(paths.size());
  return sums;
}

// Threads take pieces in turn, so that a disk sees nearly sequential reads. The file's size is only a
// hint: the first short piece ends the run.
Summer::Summed Summer::on_all_threads(const InputFile& file, int threads, Progress& progress) const {
  constexpr std::uint64_t most_pieces = 4096;
  constexpr std::uint64_t most_reads = 16;
  const std::thread::id caller = std::this_thread::get_id();
  const std::uint64_t size = file.size().value_or(0);
  const std::uint64_t piece_bytes =
      std::clamp<std::uint64_t>(size / threads / 8 / read_bytes, 1, most_reads) * read_bytes;
  Summed done{cpu_.empty(), 0};
  while (done.size < size) {
    std::vector<Summed> pieces(std::min(ceil_div(size - done.size, piece_bytes), most_pieces),
                               {cpu_.empty(), 0});
    share_out(pieces.size(), threads, [&](std::size_t i, std::span<std::byte> buffer) {
      const std::uint64_t offset = done.size + i * piece_bytes;
      for (std::size_t got = read_bytes; got == read_bytes && pieces[i].size < piece_bytes;) {
        got = file.read_at(offset + pieces[i].size, buffer);
        pieces[i] = {cpu_.extend(pieces[i].crc, buffer.first(got), 1), pieces[i].size + got};
      }
      if (std::this_thread::get_id() == caller) progress.update(static_cast<double>(offset));
    });
    for (const Summed& piece : pieces) {
      done = {cpu_.combine(done.crc, piece.crc, piece.size), done.size + piece.size};
      if (piece.size < piece_bytes) return done;
    }
  }
  return done;
}

Summer::Summed Summer::to_the_end(InputFile& file, Summed done, std::span<std::byte> buffer,
                                  Progress* progress) const {
  for (std::size_t got = read_bytes; got == read_bytes;) {
    got = file.read(buffer);
    done = {cpu_.extend(done.crc, buffer.first(got), 1), done.size + got};
    if (progress) progress->update(static_cast<double>(done.size));
  }
  return done;
}

std::uint64_t Summer::on_cpu(InputFile& file, Progress& progress) {
  Summed done{cpu_.empty(), 0};
  if (const int threads = threads_for(file.size().value_or(0)); threads > 1) {
    done = on_all_threads(file, threads, progress);
    skip(file, done.size);
  }
  if (buffer_.empty()) buffer_ = HostBuffer<std::byte>(read_bytes);
  return to_the_end(file, done, buffer_, &progress).crc;
}

std::uint64_t Summer::on_gpu(InputFile& file, Progress& progress) {
  if (pinned_.empty()) pinned_ = HostBuffer<std::byte>(gpu_window_bytes, Memory::pinned);
  const bool in_parallel = threads_for(file.size().value_or(0)) > 1;
  Summed done{cpu_.empty(), 0};
  for (std::size_t got = gpu_window_bytes; got == gpu_window_bytes;) {
    got = in_parallel ? read_in_parallel(file, done.size, pinned_) : file.read(pinned_);
    done = {gpu_->extend(done.crc, Bytes(pinned_).first(got)), done.size + got};
    progress.update(static_cast<double>(done.size));
  }
  if (in_parallel) skip(file, done.size);
  return done.crc;
}

}  // namespace laurentia::crc
