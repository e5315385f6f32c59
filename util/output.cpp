#include "util/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <utility>

#include "common/error.hpp"
#include "util/status.hpp"

namespace laurentia {
namespace {

namespace fs = std::filesystem;

// The temporary files that exist now, in a form that a signal handler may read.
std::array<std::atomic<const char*>, 16> unfinished;

extern "C" void remove_unfinished(int signal) {
  for (const auto& path : unfinished) {
    if (const char* name = path.load()) unlink(name);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void replace_unfinished(const char* before, const char* after) {
  for (auto& path : unfinished) {
    if (const char* expected = before; path.compare_exchange_strong(expected, after)) return;
  }
}

// Leaves alone a signal that is ignored, as under nohup, or that the program handles itself.
void clean_up_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction current{};
    if (sigaction(signal, nullptr, &current) == 0 && current.sa_handler == SIG_DFL) {
      std::signal(signal, remove_unfinished);
    }
  }
  std::signal(SIGXFSZ, SIG_IGN);  // the write then fails, and is reported
}

fs::path descriptor_folder() { return "/proc/" + std::to_string(getpid()) + "/fd"; }

// Follows links, also to a file that is not there yet, but stops at a descriptor such as /dev/stderr.
fs::path resolve(const std::string& path) {
  constexpr int most_links = 40;
  std::error_code error;
  fs::path at = fs::absolute(path, error);
  for (int links = 0; links < most_links && !error; ++links) {
    const fs::path folder = fs::weakly_canonical(at.parent_path(), error);
    if (error) break;
    at = folder / at.filename();
    if (folder == descriptor_folder() || !fs::is_symlink(at, error)) return at;
    at = folder / fs::read_symlink(at, error);
  }
  return path;
}

// The one that `path` stands for, or -1.
int open_descriptor(const std::string& path) {
  if (path == "-") return STDOUT_FILENO;
  const fs::path resolved = resolve(path);
  const std::string name = resolved.filename();
  int descriptor = -1;
  if (resolved.parent_path() == descriptor_folder())
    std::from_chars(name.data(), name.data() + name.size(), descriptor);
  return descriptor;
}

}  // namespace

Output::Output(const std::string& path) : name_(path), buffer_(1 << 16) {
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (const int given = open_descriptor(path); given >= 0) {
    if (given == STDOUT_FILENO) name_ = "standard output";
    descriptor_ = dup(given);
  } else if (path.empty() || (exists && !S_ISREG(status.st_mode))) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (!exists || access(path.c_str(), W_OK) == 0) {
    clean_up_on_signals();
    target_ = resolve(path);  // through a link, so that the link survives
    static std::atomic<int> serial;
    do {
      temporary_ = fs::path(target_).replace_filename(".laurentia-" + std::to_string(getpid()) + "-" +
                                                      std::to_string(serial++) + ".tmp");
      descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (descriptor_ < 0 && errno == EEXIST);
    if (descriptor_ >= 0) replace_unfinished(nullptr, temporary_.c_str());
    if (descriptor_ >= 0 && exists) fchmod(descriptor_, status.st_mode & 0777);
  }
  if (descriptor_ >= 0) return;
  if (errno == ENOSPC || errno == EDQUOT) fail();
  throw InputError("cannot write " + name_ + ": " + std::strerror(errno));
}

Output::~Output() {
  if (descriptor_ >= 0) close(descriptor_);
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  replace_unfinished(temporary_.c_str(), nullptr);
}

void Output::fail() const { throw ResourceError("cannot write " + name_ + ": " + std::strerror(errno)); }

void Output::write_through(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor_, text.data(), text.size());
    if (written < 0 && errno != EINTR) fail();
    text.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

void Output::write(std::string_view text) {
  make_room(text.size());
  if (text.size() > buffer_.size()) return write_through(text);
  std::ranges::copy(text, buffer_.data() + used_);
  used_ += text.size();
}

void Output::flush() { write_through({buffer_.data(), std::exchange(used_, 0)}); }

void Output::commit() {
  flush();
  if (!temporary_.empty() && fsync(descriptor_) != 0 && errno != EINVAL) fail();
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
  if (!temporary_.empty() && rename(temporary_.c_str(), target_.c_str()) != 0) fail();
}

void write_file(const std::string& path, std::string_view text) {
  Output output(path);
  output.write(text);
  output.commit();
}

void require_distinct(const std::string& output, const std::vector<std::string>& inputs) {
  std::error_code ignored;
  if (output.empty() || output == "-" || fs::is_other(output, ignored)) return;
  for (const std::string& input : inputs) {
    if (input.empty()) continue;
    if (fs::equivalent(output, input == "-" ? "/dev/stdin" : input, ignored) ||
        resolve(output) == resolve(input)) {
      throw InputError("writing " + output + " would replace " + input + ", which this command also uses");
    }
  }
}

}  // namespace laurentia
