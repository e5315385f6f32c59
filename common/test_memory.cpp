#include <algorithm>
#include <vector>

#include "common/buffer.hpp"
#include "common/host.hpp"
#include "util/random.hpp"
#include "util/testing.hpp"

namespace laurentia {
namespace {

using testing::contains;
using testing::message_from;

TEST(HostBuffer, TooLargeSaysWhatWasNeeded) {
  const std::string message = message_from<ResourceError>([] { HostBuffer<float>(std::size_t{1} << 48); });
  EXPECT_TRUE(contains(message, "out of host memory: 1 PiB needed, "));
  EXPECT_THROW(HostBuffer<double>(SIZE_MAX / 4), ResourceError);
}

TEST(DeviceBuffer, TooLargeSaysWhatWasNeededAndLeavesNoError) {
  REQUIRE_GPU();
  const std::string message = message_from<ResourceError>([] { DeviceBuffer<float>(std::size_t{1} << 48); });
  EXPECT_TRUE(contains(message, "out of device memory: 1 PiB needed, "));
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST(DeviceBuffer, CopiesBothWaysButNeverPastItsEnd) {
  REQUIRE_GPU();
  const Stream stream;
  const std::vector sent{1, 2, 3};
  std::vector<int> received(3);
  DeviceBuffer<int> buffer(3);
  buffer.upload(sent, stream);
  buffer.download(received, stream);
  synchronize(stream);
  EXPECT_EQ(received, sent);
  received.resize(4);
  EXPECT_THROW(buffer.upload(received, stream), std::invalid_argument);
  EXPECT_THROW(buffer.download(received, stream), std::invalid_argument);
}

TEST(Memory, KindsAreToldApart) {
  REQUIRE_GPU();
  EXPECT_EQ(memory_of(HostBuffer<int>(1).data()), Memory::pageable);
  EXPECT_EQ(memory_of(HostBuffer<int>(1, Memory::pinned).data()), Memory::pinned);
  EXPECT_EQ(memory_of(HostBuffer<char>((5 << 20) + 1, Memory::pinned).end() - 1), Memory::pinned);
  EXPECT_EQ(memory_of(DeviceBuffer<int>(1).data()), Memory::device);
}

TEST(CopyStreaming, AnyAlignmentAndLength) {
  Random random(1);
  std::vector<std::byte> from(600);
  fill_random(from, random);
  for (int trial = 0; trial < 2000; ++trial) {
    const std::size_t source = random.below(70);
    const std::size_t target = random.below(70);
    const std::size_t bytes = random.below(500);
    std::vector<std::byte> got(600);
    std::vector<std::byte> expected(600);
    std::copy_n(&from[source], bytes, &expected[target]);
    copy_streaming(&got[target], &from[source], bytes);
    ASSERT_EQ(got, expected);
  }
}

}  // namespace
}  // namespace laurentia
