#include <algorithm>
#include <vector>

#include "common/pipeline.hpp"
#include "util/random.hpp"
#include "util/testing.hpp"

namespace laurentia {
namespace {

constexpr std::array schedules{Schedule::depth_first, Schedule::breadth_first, Schedule::by_role,
                               Schedule::staged};
constexpr std::size_t item = 3;

__global__ void copy_kernel(const std::byte* in, std::byte* out, std::size_t bytes) {
  for (std::size_t i = threadIdx.x; i < bytes; i += blockDim.x) out[i] = in[i];
}

void copy_chunk(const Chunk& chunk) {
  copy_kernel<<<1, 256, 0, chunk.stream>>>(chunk.input<std::byte>(0), chunk.output<std::byte>(0),
                                           chunk.count * item);
  check_launch("copy a chunk");
}

struct Echo {
  Echo(std::size_t count, Memory memory) : items(count), in(count * item, memory), out(count * item, memory) {
    fill_random(in, Random(count));
    std::ranges::fill(out, std::byte{});
  }
  HostArrays arrays() { return {{in.data()}, {out.data()}, items}; }
  bool arrived() const { return std::ranges::equal(in, out); }

  std::size_t items;
  HostBuffer<std::byte> in, out;
};

TEST(PipelinePlan, ChoicesStayWithinTheDeviceLimit) {
  for (const Schedule schedule : schedules) {
    for (const int lanes : {0, 1, 7, Pipeline::most_lanes}) {
      const PipelinePlan plan = Pipeline::settle({{4, 4}, {4}, schedule, 0, lanes}, std::size_t{1} << 40);
      EXPECT_LE(12 * plan.chunk_items * plan.lanes, Pipeline::most_device_bytes);
    }
  }
  EXPECT_THROW(Pipeline::settle({{4, 4}, {4}, Schedule::by_role, 1 << 25, 4}, 1 << 30),
               std::invalid_argument);
  EXPECT_THROW(Pipeline::settle({{}, {}}, 10), std::invalid_argument);
}

TEST(Pipeline, EveryItemArrivesUnderEverySchedule) {
  REQUIRE_GPU();
  for (const Schedule schedule : schedules) {
    for (const int lanes : {1, 2, 7}) {
      for (const std::size_t items : {0, 1, 1000, 1001, 40'999}) {
        Echo echo(items, schedule == Schedule::staged ? Memory::pageable : Memory::pinned);
        Pipeline(PipelinePlan{{item}, {item}, schedule, 1000, lanes}, items).run(echo.arrays(), copy_chunk);
        EXPECT_TRUE(echo.arrived()) << int(schedule) << ", " << lanes << " lanes, " << items << " items";
      }
    }
  }
}

TEST(Pipeline, AGraphReadsTheArraysAtEachReplay) {
  REQUIRE_GPU();
  Echo echo(10'001, Memory::pinned);
  Pipeline pipeline({{item}, {item}, Schedule::by_role, 1000, 3}, echo.items);
  pipeline.capture(echo.arrays(), copy_chunk);
  for (const int seed : {1, 2}) {
    fill_random(echo.in, Random(seed));
    pipeline.replay();
    EXPECT_TRUE(echo.arrived());
  }
}

TEST(Pipeline, TheTimelineHoldsEachStepInOrder) {
  REQUIRE_GPU();
  Echo echo(5000, Memory::pinned);
  Timeline timeline;
  Pipeline({{item}, {item}, Schedule::depth_first, 1000, 1}, echo.items)
      .run(echo.arrays(), copy_chunk, &timeline);
  const std::vector<Span> spans = timeline.spans();
  ASSERT_EQ(spans.size(), 15);
  for (std::size_t i = 0; i < spans.size(); ++i) EXPECT_EQ(spans[i].activity, Activity(i % 3));
}

TEST(Pipeline, AKernelThatThrowsLeavesItUsable) {
  REQUIRE_GPU();
  for (const Schedule schedule : schedules) {
    Echo echo(9000, Memory::pinned);
    Pipeline pipeline({{item}, {item}, schedule, 1000, 4}, echo.items);
    const auto faulty = [](const Chunk& chunk) {
      chunk.index == 5 ? throw std::range_error("planted") : copy_chunk(chunk);
    };
    EXPECT_THROW(pipeline.run(echo.arrays(), faulty), std::range_error);
    pipeline.run(echo.arrays(), copy_chunk);
    EXPECT_TRUE(echo.arrived());
  }
}

TEST(TransferHuge, PageableArraysMakeTheRoundTrip) {
  REQUIRE_GPU();
  for (const std::size_t items : {1001, 100'000'001}) {
    Echo echo(items, Memory::pageable);
    DeviceBuffer<std::byte> device(echo.in.size());
    upload_bytes(device.data(), echo.in.data(), device.size());
    download_bytes(echo.out.data(), device.data(), device.size());
    EXPECT_TRUE(echo.arrived());
  }
}

}  // namespace
}  // namespace laurentia
