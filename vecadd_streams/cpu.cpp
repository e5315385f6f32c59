#include <algorithm>
#include <cstdint>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "common/forall.cuh"
#include "common/portable.hpp"
#include "vecadd_streams/vecadd.hpp"

namespace laurentia::vecadd {
namespace {

constexpr std::size_t piece = 1 << 14;
constexpr std::size_t worth_threads = 1 << 16;
constexpr std::size_t beyond_cache = 1 << 22;

void add_range(const Operands& v, std::size_t first, std::size_t last) {
#pragma omp simd
  for (std::size_t i = first; i < last; ++i) v.c[i] = v.a[i] + v.b[i];
}

// An ordinary store first reads the line that it is about to replace: a third more traffic.
void add_streaming(Operands v, std::size_t first, std::size_t last) {
#ifdef __SSE2__
  constexpr std::size_t line = 64 / sizeof(float);
  const std::size_t aligned =
      std::min(last, first + -reinterpret_cast<std::uintptr_t>(v.c + first) / sizeof(float) % line);
  add_range(v, first, aligned);
  for (first = aligned; first + line <= last; first += line) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < line; i += 4) {
      _mm_stream_ps(v.c + first + i,
                    _mm_add_ps(_mm_loadu_ps(v.a + first + i), _mm_loadu_ps(v.b + first + i)));
    }
  }
  _mm_sfence();
#endif
  add_range(v, first, last);
}

}  // namespace

void add_on_cpu(const Operands& host) {
  if (host.count < worth_threads) return add_range(host, 0, host.count);
  forall(OnCpu{}, 0, ceil_div(host.count, piece), [&](std::size_t index) {
    const std::size_t last = std::min(host.count, (index + 1) * piece);
    host.count < beyond_cache ? add_range(host, index * piece, last)
                              : add_streaming(host, index * piece, last);
  });
}

}  // namespace laurentia::vecadd
