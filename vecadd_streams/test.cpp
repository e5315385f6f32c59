#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

#include "common/host.hpp"
#include "util/random.hpp"
#include "util/testing.hpp"
#include "util/verify.hpp"
#include "vecadd_streams/vecadd.hpp"

namespace laurentia::vecadd {
namespace {

constexpr std::array methods{Method::depth_first, Method::breadth_first, Method::by_role,
                             Method::graph,       Method::zero_copy,     Method::staged};

// Each array starts at its own offset, and `c` has a guard on either side.
struct Vectors {
  static constexpr std::size_t margin = 20;

  Vectors(std::size_t size, Memory memory, std::array<std::size_t, 3> starts = {})
      : count(size),
        at(starts),
        a(size + margin, memory),
        b(size + margin, memory),
        c(size + margin, memory) {
    constexpr std::array special{NAN,      INFINITY, -INFINITY, FLT_MAX, FLT_TRUE_MIN,
                                 -FLT_MIN, 1e-40F,   0.0F,      -0.0F};
    const auto values = [&](Random random) {
      return [=](std::size_t i) {
        return i % 2 == 0 ? special[random.below_at(i, special.size())] : random.real_at(i);
      };
    };
    generate(a, values(Random(size, 0)));
    generate(b, values(Random(size, 1)));
    poison_all(c);
  }

  Operands operands() { return {{&a[at[0]], count}, {&b[at[1]], count}, {&c[at[2]], count}}; }

  Mismatch verdict() const {
    return compare_each(c, [&](std::size_t i) {
      const std::size_t index = i - at[2];
      return index < count ? a[at[0] + index] + b[at[1] + index]
                           : std::bit_cast<float>(0x01010101U * poison_byte);
    });
  }

  std::size_t count;
  std::array<std::size_t, 3> at;
  HostBuffer<float> a, b, c;
};

Mismatch add_on_gpu(std::size_t count, Memory memory, const Options& options) {
  Vectors vectors(count, memory);
  HostAdder(vectors.operands(), options).run();
  return vectors.verdict();
}

TEST(Vecadd, OnTheCpuAtAnyLengthAndAlignment) {
  for (const std::size_t count : {0, 1, 17, 65535, 65537, (1 << 22) + 21}) {
    for (const std::size_t start : {0, 3}) {
      Vectors vectors(count, Memory::pageable, {1, 2, start});
      add_on_cpu(vectors.operands());
      EXPECT_EQ(vectors.verdict(), std::nullopt) << count;
    }
  }
}

TEST(Vecadd, UnequalLengthsAreGiven) {
  std::vector<float> three(3);
  std::vector<float> four(4);
  EXPECT_TRUE(
      testing::contains(testing::message_from<std::invalid_argument>([&] { Operands(three, four, three); }),
                        "a has 3 values, b has 4"));
}

TEST(Vecadd, TheKernelAtAnyLengthAndAlignment) {
  REQUIRE_GPU();
  const Stream stream;
  for (const std::size_t count : {0, 1, 2, 3, 4, 5, 1023, 1024, 1027, 9001}) {
    for (const auto starts :
         {std::array<std::size_t, 3>{0, 0, 0}, {1, 1, 1}, {3, 7, 3}, {0, 1, 0}, {2, 0, 0}}) {
      Vectors vectors(count, Memory::pinned, starts);
      add_async(vectors.operands(), stream);
      synchronize(stream);
      EXPECT_EQ(vectors.verdict(), std::nullopt) << count;
    }
  }
}

TEST(Vecadd, EveryMethod) {
  REQUIRE_GPU();
  for (const std::size_t count : {0, 1, 1000, 20'001}) {
    for (const Method method : methods) {
      EXPECT_EQ(add_on_gpu(count, Memory::pinned, {method, 3, 1001}), std::nullopt)
          << int(method) << ", " << count;
    }
    EXPECT_EQ(add_on_gpu(count, Memory::pinned, {}), std::nullopt);
    EXPECT_EQ(add_on_gpu(count, Memory::pageable, {}), std::nullopt);
  }
  EXPECT_THROW(add_on_gpu(10, Memory::pageable, {Method::zero_copy}), std::invalid_argument);
}

TEST(VecaddHuge, AnOddLengthOnSevenStreams) {
  REQUIRE_GPU();
  EXPECT_EQ(add_on_gpu(67'108'865, Memory::pinned, {.streams = 7}), std::nullopt);
  EXPECT_EQ(add_on_gpu(67'108'865, Memory::pageable, {.streams = 7}), std::nullopt);
}

TEST(VecaddHuge, TheRaceOfMethodsCoversEveryValue) {
  REQUIRE_GPU();
  EXPECT_EQ(add_on_gpu(67'108'865, Memory::pinned, {}), std::nullopt);
}

TEST(VecaddHuge, InPlaceBeyond31BitsInBoundedDeviceMemory) {
  REQUIRE_GPU();
  constexpr std::size_t count = (std::size_t{1} << 31) + 5;
  if (free_host_bytes() < 2 * count * sizeof(float)) GTEST_SKIP() << "needs 16 GiB of host memory";
  HostBuffer<float> values(count);
  const Random random(1);
  generate(values, [&](std::size_t i) { return random.real_at(i); });
  const std::size_t free_before = free_device_bytes();
  HostAdder adder({values, values, values});
  EXPECT_LE(free_before, free_device_bytes() + Pipeline::most_device_bytes);
  adder.run();
  EXPECT_EQ(compare_each(values, [&](std::size_t i) { return 2 * random.real_at(i); }), std::nullopt);
}

}  // namespace
}  // namespace laurentia::vecadd
