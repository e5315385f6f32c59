#include <limits>
#include <vector>

#include "common/buffer.hpp"
#include "common/forall.cuh"
#include "common/portable.hpp"
#include "util/random.hpp"
#include "util/testing.hpp"

namespace laurentia {
namespace {

LAURENTIA_HD void bump(unsigned* count) {
#ifdef __CUDA_ARCH__
  atomicAdd(count, 1);
#else
  __atomic_fetch_add(count, 1, __ATOMIC_RELAXED);
#endif
}

// One counter per expected call, and a last one for any call outside them.
struct Tally {
  unsigned* counts;
  std::uint64_t size;
  LAURENTIA_HD void mark(std::uint64_t slot) const { bump(counts + (slot < size ? slot : size)); }
};

template <class Index>
struct MarkIndex {
  Tally tally;
  Index start, end;
  LAURENTIA_HD void operator()(Index i, std::uint64_t k = 0) const {
    const std::uint64_t length = std::uint64_t(end) - std::uint64_t(start);
    tally.mark(i >= start && i < end ? k * length + (std::uint64_t(i) - std::uint64_t(start)) : tally.size);
  }
};

template <class Index, int N>
struct MarkPoint {
  Tally tally;
  Box<Index, N> box;
  LAURENTIA_HD void operator()(Point<Index, N> point, std::uint64_t k = 0) const {
    for (int axis = N - 1; axis >= 0; --axis) {
      if (point[axis] < box.start[axis] || point[axis] >= box.end[axis]) return tally.mark(tally.size);
      k = k * (box.end[axis] - box.start[axis]) + (point[axis] - box.start[axis]);
    }
    tally.mark(k);
  }
};

template <class Loop>
std::vector<unsigned> count_calls(OnCpu, std::uint64_t size, Loop loop) {
  std::vector<unsigned> counts(size + 1);
  loop(Tally{counts.data(), size});
  return counts;
}

template <class Loop>
std::vector<unsigned> count_calls(OnGpu gpu, std::uint64_t size, Loop loop) {
  std::vector<unsigned> counts(size + 1);
  DeviceBuffer<unsigned> device(size + 1);
  device.fill_bytes(0, gpu.stream);
  loop(Tally{device.data(), size});
  device.download(counts, gpu.stream);
  synchronize(gpu.stream);
  return counts;
}

template <class Where>
class Forall : public ::testing::Test {
 protected:
  void SetUp() override {
    if constexpr (std::is_same_v<Where, OnGpu>) {
      REQUIRE_GPU();
      where.stream = stream.emplace();
    }
  }

  template <class Loop>
  bool each_once(std::uint64_t size, Loop loop) {
    std::vector<unsigned> expected(size, 1);
    expected.push_back(0);
    return count_calls(where, size, loop) == expected;
  }

  template <int Unroll = default_unroll, class Index>
  bool covers(Index start, Index end) {
    return each_once(start < end ? std::uint64_t(end) - std::uint64_t(start) : 0, [&](Tally tally) {
      forall<Unroll>(where, start, end, MarkIndex<Index>{tally, start, end});
    });
  }

  template <class Index, int N>
  bool covers(const Box<Index, N>& box, std::uint64_t points) {
    return each_once(points, [&](Tally tally) { forall(where, box, MarkPoint<Index, N>{tally, box}); });
  }

  template <int Unroll>
  void expect_boundaries() {
    for (const int edge : {1, 32, 256, 256 * Unroll, 512 * Unroll, 1 << 16}) {
      for (int size = edge - 1; size <= edge + 1; ++size) {
        EXPECT_TRUE(covers<Unroll>(-7, size - 7)) << "unroll " << Unroll << ", size " << size;
      }
    }
  }

  template <class Index>
  void expect_extremes() {
    using Limits = std::numeric_limits<Index>;
    const Index length = sizeof(Index) == 1 ? 100 : 2500;
    EXPECT_TRUE(covers(Index(Limits::max() - length), Limits::max())) << +Limits::max();
    EXPECT_TRUE(covers(Limits::min(), Index(Limits::min() + length))) << +Limits::min();
  }

  std::optional<Stream> stream;
  Where where;
};

using Places = ::testing::Types<OnCpu, OnGpu>;
TYPED_TEST_SUITE(Forall, Places);

TYPED_TEST(Forall, EveryUnrollFactorAtTileBoundaries) {
  this->template expect_boundaries<1>();
  this->template expect_boundaries<2>();
  this->template expect_boundaries<3>();
  this->template expect_boundaries<4>();
  this->template expect_boundaries<8>();
  this->template expect_boundaries<16>();
  this->template expect_boundaries<32>();
  this->template expect_boundaries<64>();
}

TYPED_TEST(Forall, EmptyAndInvertedRangesDoNothing) {
  EXPECT_TRUE(this->covers(5, 5));
  EXPECT_TRUE(this->covers(5, -5));
  EXPECT_TRUE(this->covers(9U, 2U));
  EXPECT_TRUE(this->covers(Box<int, 3>{{0, 4, 0}, {9, 2, 9}}, 0));
  for (const int multi : {0, -3}) {
    EXPECT_TRUE(this->each_once(
        0, [&](Tally tally) { forall(this->where, 0, 9, multi, MarkIndex<int>{tally, 0, 9}); }));
  }
}

TYPED_TEST(Forall, RangesAtTheLimitsOfEachType) {
  this->template expect_extremes<std::int8_t>();
  this->template expect_extremes<std::uint16_t>();
  this->template expect_extremes<std::int32_t>();
  this->template expect_extremes<std::uint32_t>();
  this->template expect_extremes<std::int64_t>();
  this->template expect_extremes<std::uint64_t>();
  EXPECT_TRUE(this->covers(std::int8_t{-128}, std::int8_t{127}));
}

TYPED_TEST(Forall, MultiCountBeyondTheGridLimit) {
  constexpr int multi = 2 * 65535 + 3;
  EXPECT_TRUE(this->each_once(
      3 * multi, [&](Tally tally) { forall(this->where, -1, 2, multi, MarkIndex<int>{tally, -1, 2}); }));
  const Box<int, 2> box{{-1, 0}, {2, 2}};
  EXPECT_TRUE(this->each_once(
      6 * multi, [&](Tally tally) { forall(this->where, box, multi, MarkPoint<int, 2>{tally, box}); }));
}

TYPED_TEST(Forall, RandomBoxes) {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    Box<int, 3> box{};
    std::uint64_t points = 1;
    for (int axis = 0; axis < 3; ++axis) {
      box.start[axis] = int(random.below(100)) - 50;
      box.end[axis] = box.start[axis] + 1 + int(random.below(trial % 2 ? 40 : 3));
      points *= box.end[axis] - box.start[axis];
    }
    EXPECT_TRUE(this->covers(box, points)) << "trial " << trial;
  }
  EXPECT_TRUE(
      this->covers(Box<std::int64_t, 2>{{INT64_MAX - 70, INT64_MIN}, {INT64_MAX, INT64_MIN + 50}}, 3500));
  EXPECT_TRUE(this->covers(Box<int, 1>{{-2000}, {3}}, 2003));
}

// Larger than the words that no_alias passes again, with members of every kind on both sides of that limit.
struct Mixed {
  std::int8_t small = -3;
  float real = 0.5F;
  Tally tally;
  std::uint64_t bits[16];

  LAURENTIA_HD void operator()(int i) const {
    bool intact = small == -3 && real == 0.5F;
    for (int word = 0; word < 16; ++word) intact = intact && bits[word] == Random(7).at(word);
    tally.mark(intact ? i : tally.size);
  }
};

TYPED_TEST(Forall, NoAliasLeavesTheFunctorAsItWas) {
  EXPECT_TRUE(this->each_once(3000, [&](Tally tally) {
    Mixed mixed{.tally = tally};
    for (int word = 0; word < 16; ++word) mixed.bits[word] = Random(7).at(word);
    forall(this->where, 0, 3000, no_alias(mixed));
  }));
}

TEST(ForallDivisor, MatchesDivision) {
  Random random(2);
  for (int trial = 0; trial < 200000; ++trial) {
    const std::uint64_t divisor = std::max<std::uint64_t>(1, random.next() >> (1 + trial % 63));
    const std::uint64_t number =
        trial % 5 == 0 ? INT64_MAX / divisor * divisor - trial % 2 : random.next() >> 1;
    ASSERT_EQ(forall_detail::Divisor<std::uint64_t>(divisor).divide(number), number / divisor);
    const auto small = std::max(1U, std::uint32_t(divisor >> 32));
    ASSERT_EQ(forall_detail::Divisor<std::uint32_t>(small).divide(number >> 32), (number >> 32) / small);
  }
}

TEST(ForallLimits, RefusesWhatItCannotCount) {
  const Box<std::int64_t, 2> box{{0, 0}, {INT64_MAX, 2}};
  EXPECT_THROW(forall(OnCpu{}, box, MarkPoint<std::int64_t, 2>{}), std::invalid_argument);
}

// A start that the type of `end` cannot hold must not wrap round into another range.
TEST(ForallLimits, RefusesAStartOfAnotherType) {
  EXPECT_THROW(forall(OnCpu{}, -1, std::size_t{10}, MarkIndex<std::size_t>{}), std::invalid_argument);
  EXPECT_THROW(forall(OnCpu{}, -(std::int64_t{1} << 40), 10, MarkIndex<int>{}), std::invalid_argument);
}

// Marks one index in every 2^24, and the last 1000.
struct MarkSome {
  Tally tally;
  std::int64_t end;
  __device__ void operator()(std::int64_t i) const {
    if (i >= end - 1000) tally.mark(i < end ? end - 1 - i : tally.size);
    if (i % (1 << 24) == 0) tally.mark(1000 + (i >> 24));
  }
  __device__ void operator()(Point<int, 2> p) const { (*this)(p[1] * std::int64_t{70001} + p[0]); }
};

class ForallHuge : public Forall<OnGpu> {
 protected:
  template <class Loop>
  bool covers_sample(std::int64_t end, Loop loop) {
    return each_once(1000 + ceil_div(end, 1 << 24), [&](Tally tally) { loop(MarkSome{tally, end}); });
  }
};

TEST_F(ForallHuge, MoreIterationsThanAGridHolds) {
  constexpr std::int64_t end = 549'755'813'633;
  EXPECT_TRUE(covers_sample(end, [&](MarkSome mark) { forall(where, 0, end, mark); }));
  EXPECT_TRUE(covers_sample(end, [&](MarkSome mark) { forall<1>(where, 0, end, mark); }));
}

TEST_F(ForallHuge, BoxBeyond32Bits) {
  const Box<int, 2> box{{0, 0}, {70001, 70003}};
  EXPECT_TRUE(covers_sample(std::int64_t{70001} * 70003, [&](MarkSome mark) { forall(where, box, mark); }));
}

void mark_with_lambda(OnGpu gpu, Tally tally) {
  forall(gpu, 0, 1000, [=] __device__(int i) { tally.mark(i); });
  forall(gpu, 1000, 2500, no_alias([=] __device__(int i) { tally.mark(i); }));
  forall(gpu, 2500, 3000, no_alias([=] __host__ __device__(int i) { tally.mark(i); }));
}

using ForallOnGpu = Forall<OnGpu>;

TEST_F(ForallOnGpu, TakesALambda) {
  EXPECT_TRUE(each_once(3000, [&](Tally tally) { mark_with_lambda(where, tally); }));
}

TEST(ForallErrors, AFailedLaunchThrows) {
  if (have_gpu()) GTEST_SKIP() << "needs a machine without a GPU";
  EXPECT_THROW(mark_with_lambda(OnGpu{}, Tally{}), std::runtime_error);
}

}  // namespace
}  // namespace laurentia
