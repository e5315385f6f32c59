#include "common/host.hpp"

#include <omp.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "common/error.hpp"

namespace laurentia {
namespace {

// The number that follows `label` in a file of the kernel's; with no label, the file's first word.
std::optional<std::size_t> read_figure(const std::filesystem::path& path, const std::string& label = "") {
  std::ifstream file(path);
  for (std::string word; word != label && file >> word;) continue;
  std::size_t value = 0;
  return file >> value ? std::optional(value) : std::nullopt;
}

std::size_t room(std::size_t limit, std::size_t used) { return limit - std::min(limit, used); }

// Batch schedulers and containers set their limit on the process's cgroup or on one above it.
std::size_t free_cgroup_bytes() {
  std::size_t bytes = std::numeric_limits<std::size_t>::max();
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && !line.contains(":memory:")) continue;
    const std::string root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::filesystem::path group = root + line.substr(line.find('/')); group.native().starts_with(root);
         group = group.parent_path()) {
      const auto limit = read_figure(group / (unified ? "memory.max" : "memory.limit_in_bytes"));
      const auto used = read_figure(group / "memory.stat", unified ? "anon" : "total_rss");
      if (limit) bytes = std::min(bytes, room(*limit, used.value_or(0)));
    }
  }
  return bytes;
}

}  // namespace

int thread_count(int requested) { return requested > 0 ? requested : omp_get_max_threads(); }

std::size_t free_host_bytes() {
  std::size_t bytes = free_cgroup_bytes();
  if (const auto kib = read_figure("/proc/meminfo", "MemAvailable:")) bytes = std::min(bytes, *kib * 1024);
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    bytes =
        std::min(bytes, room(limit.rlim_cur, read_figure("/proc/self/status", "VmSize:").value_or(0) * 1024));
  }
  return bytes;
}

void require_host_bytes(double bytes) {
  constexpr double not_worth_asking = 32 << 20;
  if (bytes < not_worth_asking) return;
  if (const auto free = static_cast<double>(free_host_bytes()); bytes > free) {
    throw ResourceError("out of host memory: " + describe_bytes(bytes) + " needed, " + describe_bytes(free) +
                        " available");
  }
}

void copy_streaming(void* to, const void* from, std::size_t bytes) {
  auto* out = static_cast<std::byte*>(to);
  const auto* in = static_cast<const std::byte*>(from);
  std::size_t done = 0;
#ifdef __SSE2__
  constexpr std::size_t line = 64;
  done = std::min(bytes, -reinterpret_cast<std::uintptr_t>(out) % line);
  std::copy_n(in, done, out);
  for (; done + line <= bytes; done += line) {
    __builtin_prefetch(in + done + 32 * line);
#pragma GCC unroll 4
    for (std::size_t part = done; part < done + line; part += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(out + part),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(in + part)));
    }
  }
  _mm_sfence();
#endif
  std::copy(in + done, in + bytes, out + done);
}

}  // namespace laurentia
