// forall: calls a functor once for each index of a range or a box, on the GPU or on CPU threads.
// This header stands alone. Compile with C++17 or later; lambdas need nvcc's --extended-lambda, and
// CPU threads need -fopenmp. Under a plain C++ compiler only the CPU form exists.
//
//   forall(OnGpu{stream}, 0, n, [=] __device__(int i) { c[i] = a[i] + b[i]; });
//   forall(OnCpu{}, Box<int, 2>{{-1, -1}, {w, h}}, [=](Point<int, 2> p) { ... });
//   forall<8>(OnGpu{}, 0, n, m, functor);  // unrolled 8 times; functor(i, k) for each k in [0, m)
//
// Calls run in no fixed order and must not depend on each other. On the GPU, each block takes one tile
// of consecutive indices. A full tile has no bounds checks between its unrolled calls, so the compiler
// can issue all their loads before the first store, if it knows that the arrays differ: see no_alias.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#ifdef __CUDACC__
#include <cuda_runtime.h>
#define LAURENTIA_FORALL_HD __host__ __device__ __forceinline__
#else
#define LAURENTIA_FORALL_HD inline
#endif

namespace laurentia {

inline constexpr int default_unroll = 4;

template <class Index, int N>
struct Point {
  Index at[N];
  LAURENTIA_FORALL_HD Index& operator[](int axis) { return at[axis]; }
  LAURENTIA_FORALL_HD const Index& operator[](int axis) const { return at[axis]; }
};

// Every point with start[d] <= p[d] < end[d]. The first coordinate varies fastest.
template <class Index, int N>
struct Box {
  Point<Index, N> start, end;
};

// Returns when the work is done. The functor must not throw.
struct OnCpu {
  int threads = 0;  // 0: as many as OpenMP would use
};

#ifdef __CUDACC__
// Queues the work and returns. A launch that fails throws std::runtime_error.
struct OnGpu {
  cudaStream_t stream = nullptr;
};
#endif

template <class Functor>
struct NoAlias {
  Functor functor;
};

// forall(where, 0, n, no_alias(functor)) promises what __restrict__ does: memory that is written through
// one of the functor's pointers is reached through no other. nvcc ignores __restrict__ on members and
// captures, and so makes each call's loads wait for the previous call's store.
template <class Functor>
NoAlias<Functor> no_alias(const Functor& functor) {
  return {functor};
}

namespace forall_detail {

template <class Functor>
const Functor& unwrap(const Functor& functor) {
  return functor;  // NOLINT(bugprone-return-const-ref-from-parameter): used within the caller's expression
}
template <class Functor>
const Functor& unwrap(const NoAlias<Functor>& promised) {
  return promised.functor;
}

// Unsigned arithmetic, so that neither a negative start nor an end at the type's maximum overflows.
template <class Index>
std::uint64_t extent(Index start, Index end) {
  static_assert(std::is_integral_v<Index>, "forall needs an integer index");
  return start < end ? static_cast<std::uint64_t>(end) - static_cast<std::uint64_t>(start) : 0;
}

template <class Index, class Offset>
LAURENTIA_FORALL_HD Index advance(Index start, Offset offset) {
  using Unsigned = std::make_unsigned_t<Index>;
  return static_cast<Index>(static_cast<Unsigned>(start) + static_cast<Unsigned>(offset));
}

template <class Index, int N>
std::uint64_t volume(const Box<Index, N>& box) {
  for (int axis = 0; axis < N; ++axis) {
    if (box.start[axis] >= box.end[axis]) return 0;
  }
  std::uint64_t points = 1;
  for (int axis = 0; axis < N; ++axis) {
    const std::uint64_t side = extent(box.start[axis], box.end[axis]);
    if (side > INT64_MAX / points) throw std::invalid_argument("forall: a box holds at most 2^63 - 1 points");
    points *= side;
  }
  return points;
}

// Division by a fixed number as a multiply, an add and a shift (Granlund and Montgomery, 1994).
// Exact when both numbers have their top bit clear.
template <class Word>
struct Divisor {
  Word value = 1, multiplier = 1;
  int shift = 0;

  Divisor() = default;
  explicit Divisor(Word divisor) : value(divisor) {
    while ((Word{1} << shift) < value) ++shift;
    multiplier = static_cast<Word>((__uint128_t{(Word{1} << shift) - value} << 8 * sizeof(Word)) / value + 1);
  }

  LAURENTIA_FORALL_HD Word divide(Word number) const {
    using Wide = std::conditional_t<sizeof(Word) == 4, std::uint64_t, __uint128_t>;
    return (static_cast<Word>(Wide{number} * multiplier >> 8 * sizeof(Word)) + number) >> shift;
  }
};

// A space turns a position, counted from 0, into what the functor is given.
template <class Index>
struct Line {
  using Position = std::uint64_t;
  Index start;
  LAURENTIA_FORALL_HD Index operator[](Position position) const { return advance(start, position); }
};

template <class Index, int N, class Word>
struct Grid {
  using Position = Word;
  Point<Index, N> start;
  Divisor<Word> sides[N];

  explicit Grid(const Box<Index, N>& box) : start(box.start) {
    for (int axis = 0; axis < N; ++axis) {
      sides[axis] = Divisor<Word>(static_cast<Word>(extent(box.start[axis], box.end[axis])));
    }
  }

  LAURENTIA_FORALL_HD Point<Index, N> operator[](Position position) const {
    Point<Index, N> point;
    for (int axis = 0; axis + 1 < N; ++axis) {
      const Word rest = sides[axis].divide(position);
      point[axis] = advance(start[axis], position - rest * sides[axis].value);
      position = rest;
    }
    point[N - 1] = advance(start[N - 1], position);
    return point;
  }
};

// Stands for the multi count where the functor takes no multi index.
struct Once {};
inline std::uint64_t repeats(Once) { return 1; }
template <class Multi>
std::uint64_t repeats(Multi count) {
  return extent(Multi{0}, count);
}

template <class Multi, class Functor, class Where>
void call_on_host(const Functor& functor, const Where& where, [[maybe_unused]] std::uint64_t k) {
  if constexpr (std::is_same_v<Multi, Once>) {
    functor(where);
  } else {
    functor(where, static_cast<Multi>(k));
  }
}

template <class Multi, class Index, class Functor>
void walk(const Line<Index>& line, std::uint64_t first, std::uint64_t last, std::uint64_t k,
          Functor functor) {
  const Index begin = line[first];
  const Index end = line[last];
#pragma omp simd
  for (Index index = begin; index < end; ++index) call_on_host<Multi>(functor, index, k);
}

template <class Index, int N>
Point<Index, N> with_first(Point<Index, N> point, Index x) {
  point[0] = x;
  return point;
}

// Row by row, so that the inner loop is a plain one that vectorises.
template <class Multi, class Index, int N, class Word, class Functor>
void walk(const Grid<Index, N, Word>& grid, std::uint64_t first, std::uint64_t last, std::uint64_t k,
          Functor functor) {
  while (first < last) {
    const Point<Index, N> row = grid[static_cast<Word>(first)];
    const std::uint64_t length = std::min(last - first, grid.sides[0].value - extent(grid.start[0], row[0]));
    const Index end = advance(row[0], length);
    const Index begin = row[0];
#pragma omp simd
    for (Index x = begin; x < end; ++x) call_on_host<Multi>(functor, with_first(row, x), k);
    first += length;
  }
}

template <int Unroll, class Space, class Multi, class Functor>
void run(OnCpu cpu, const Space& space, std::uint64_t count, Multi multi, const Functor& functor) {
  // At least 256 tiles where there are that many indices, so that a few slow calls still spread.
  const std::uint64_t tile = std::clamp<std::uint64_t>(count / 256, 1, 1 << 16);
  const std::uint64_t tiles = (count - 1) / tile + 1;
  const std::uint64_t rounds = repeats(multi);
  const auto share = [&] {
#pragma omp for collapse(2) schedule(static) nowait
    for (std::uint64_t k = 0; k < rounds; ++k) {
      for (std::uint64_t t = 0; t < tiles; ++t) {
        walk<Multi>(space, t * tile, t * tile + std::min(tile, count - t * tile), k, unwrap(functor));
      }
    }
  };
  if (cpu.threads > 0) {
#pragma omp parallel num_threads(cpu.threads)
    share();
  } else {
#pragma omp parallel
    share();
  }
}

#ifdef __CUDACC__
inline constexpr unsigned block_threads = 256;

// nvcc honours __restrict__ only on a kernel's own parameters. So under no_alias the functor's first
// words travel once more as such parameters, and are written back over the copy that each thread
// calls. That costs no instruction, and leaves a member that is not a pointer as it was.
inline constexpr std::size_t restricted_words = 16;

template <int Unroll, class Multi, class Space, class Functor, class... Byte>
__global__ void __launch_bounds__(block_threads)
    visit_tile(Space space, typename Space::Position first, typename Space::Position count,
               std::uint64_t first_k, Functor functor, Byte* __restrict__... word) {
  if constexpr (sizeof...(Byte) > 0) {
    char* const words[]{word...};
    memcpy(static_cast<void*>(&functor), words,
           sizeof functor < sizeof words ? sizeof functor : sizeof words);
  }
  using Position = typename Space::Position;
  const auto visit = [&](Position position) {
    if constexpr (std::is_same_v<Multi, Once>) {
      functor(space[position]);
    } else {
      functor(space[position], static_cast<Multi>(first_k + blockIdx.y));
    }
  };
  const Position tile = first + Position{blockIdx.x} * (block_threads * Unroll);
  if (count - tile >= block_threads * Unroll) {
#pragma unroll
    for (int step = 0; step < Unroll; ++step) visit(tile + threadIdx.x + step * block_threads);
  } else {
    for (unsigned offset = threadIdx.x; offset < count - tile; offset += block_threads) visit(tile + offset);
  }
}

// One launch, unless the work exceeds the limits of a grid.
template <int Unroll, class Space, class Multi, class Functor, std::size_t... Word>
void launch(OnGpu gpu, const Space& space, std::uint64_t count, Multi multi, const Functor& functor,
            std::index_sequence<Word...>) {
  char* words[restricted_words] = {};
  std::memcpy(words, static_cast<const void*>(&functor), std::min(sizeof functor, sizeof words));
  using Position = typename Space::Position;
  constexpr std::uint64_t tile = block_threads * Unroll, most_x = INT32_MAX, most_y = 65535;
  const std::uint64_t tiles = (count - 1) / tile + 1;
  for (std::uint64_t k = 0; k < repeats(multi); k += most_y) {
    for (std::uint64_t t = 0; t < tiles; t += most_x) {
      const dim3 grid(std::min(most_x, tiles - t), std::min(most_y, repeats(multi) - k));
      visit_tile<Unroll, Multi><<<grid, block_threads, 0, gpu.stream>>>(
          space, static_cast<Position>(t * tile), static_cast<Position>(count), k, functor, words[Word]...);
      if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
        throw std::runtime_error(std::string("forall could not launch: ") + cudaGetErrorString(status));
      }
    }
  }
}

template <int Unroll, class Space, class Multi, class Functor>
void run(OnGpu gpu, const Space& space, std::uint64_t count, Multi multi, const Functor& functor) {
  constexpr bool promised = !std::is_same_v<decltype(unwrap(functor)), const Functor&>;
  launch<Unroll>(gpu, space, count, multi, unwrap(functor),
                 std::make_index_sequence<promised ? restricted_words : 0>{});
}
#endif

// Lets `forall(where, 0, v.size(), f)` compile, without letting a start of -1 wrap round.
template <class Index, class Start>
Index as_index(Start start) {
  const auto index = static_cast<Index>(start);
  if (static_cast<__int128_t>(index) != static_cast<__int128_t>(start)) {
    throw std::invalid_argument("forall: the start does not fit the type of the end");
  }
  return index;
}

}  // namespace forall_detail

// functor(i, k) for each i in [start, end) and k in [0, multi). The index has the type of `end`.
template <int Unroll = default_unroll, class Where, class Start, class Index, class Multi, class Functor>
void forall(Where where, Start start, Index end, Multi multi, const Functor& functor) {
  static_assert(Unroll >= 1 && Unroll <= 64, "the unroll factor runs from 1 to 64");
  const auto first = forall_detail::as_index<Index>(start);
  if (first >= end) return;
  forall_detail::run<Unroll>(where, forall_detail::Line<Index>{first}, forall_detail::extent(first, end),
                             multi, functor);
}

// functor(i) for each i in [start, end).
template <int Unroll = default_unroll, class Where, class Start, class Index, class Functor>
std::enable_if_t<std::is_integral_v<Start>> forall(Where where, Start start, Index end,
                                                   const Functor& functor) {
  forall<Unroll>(where, start, end, forall_detail::Once{}, functor);
}

// functor(point, k) for each point of the box and k in [0, multi).
template <int Unroll = default_unroll, class Where, class Index, int N, class Multi, class Functor>
void forall(Where where, const Box<Index, N>& box, Multi multi, const Functor& functor) {
  static_assert(Unroll >= 1 && Unroll <= 64, "the unroll factor runs from 1 to 64");
  using forall_detail::Grid;
  const std::uint64_t points = forall_detail::volume(box);
  if (points > INT32_MAX) {
    forall_detail::run<Unroll>(where, Grid<Index, N, std::uint64_t>(box), points, multi, functor);
  } else if (points > 0) {
    forall_detail::run<Unroll>(where, Grid<Index, N, std::uint32_t>(box), points, multi, functor);
  }
}

// functor(point) for each point of the box.
template <int Unroll = default_unroll, class Where, class Index, int N, class Functor>
void forall(Where where, const Box<Index, N>& box, const Functor& functor) {
  forall<Unroll>(where, box, forall_detail::Once{}, functor);
}

}  // namespace laurentia

#undef LAURENTIA_FORALL_HD
