#include <thread>

#include "crc16/gpu.hpp"
#include "crc16/test_support.hpp"
#include "util/verify.hpp"

namespace laurentia::crc {
namespace {

template <class T>
DeviceBuffer<T> to_device(const std::vector<T>& items) {
  DeviceBuffer<T> buffer(items.size());
  buffer.upload(items, nullptr);
  synchronize(nullptr);
  return buffer;
}

Numbers to_host(const DeviceBuffer<std::uint64_t>& buffer, cudaStream_t stream = nullptr) {
  Numbers numbers(buffer.size());
  buffer.download(numbers, stream);
  synchronize(stream);
  return numbers;
}

constexpr std::uint64_t poison = 0xdeadbeefdeadbeef;
DeviceBuffer<std::uint64_t> poisoned(std::size_t count) { return to_device(Numbers(count, poison)); }

// Also checks that the neighbours of the results are left alone.
Numbers batch_on_gpu(const GpuEngine& engine, Bytes bytes, const Numbers& offsets) {
  constexpr std::size_t margin = 64;
  const std::size_t count = offsets.size() - 1;
  DeviceBuffer<std::uint64_t> padded = poisoned(count + 2 * margin);
  const DeviceBuffer<std::uint64_t> on_device = to_device(offsets);
  engine.checksum_batch_async(bytes, on_device, std::span(padded).subspan(margin, count), nullptr);
  const Numbers all = to_host(padded);
  EXPECT_EQ(Numbers(all.begin(), all.begin() + margin), Numbers(margin, poison));
  EXPECT_EQ(Numbers(all.end() - margin, all.end()), Numbers(margin, poison));
  return {all.begin() + margin, all.end() - margin};
}

TEST(CrcGpu, CheckValueOfEveryModel) {
  REQUIRE_GPU();
  for (const NamedModel& entry : catalogue()) {
    EXPECT_EQ(GpuEngine(entry.model).checksum(bytes_of("123456789")), entry.check) << entry.name;
  }
}

TEST(CrcGpu, RandomModelsLengthsAndAlignments) {
  REQUIRE_GPU();
  const std::vector<std::byte> bytes = random_bytes(1 << 17);
  const DeviceBuffer<std::byte> on_device = to_device(bytes);
  Random random(2);
  for (int width = 1; width <= 64; ++width) {
    const CrcModel model = random_model(random, width);
    const GpuEngine engine(model);
    for (int trial = 0; trial < 6; ++trial) {
      const std::size_t from = random.below(256);
      const std::size_t size = random_length(random, 16);
      ASSERT_EQ(engine.checksum(Bytes(on_device).subspan(from, size)),
                bitwise(model, Bytes(bytes).subspan(from, size)))
          << describe(model) << ", " << size << " bytes from " << from;
    }
    const Numbers offsets = offsets_of(100, [&](std::size_t) { return random_length(random, 11); });
    ASSERT_EQ(compare(batch_on_gpu(engine, on_device, offsets), expected_of(model, bytes, offsets)),
              Mismatch{})
        << describe(model);
  }
}

// Each message fills its allocation, so that memcheck sees a read past either end.
TEST(CrcGpu, LengthsAroundEachPowerOfTwo) {
  REQUIRE_GPU();
  const std::vector<std::byte> bytes = random_bytes((1 << 24) + 1);
  for (const CrcModel& model : assorted_models()) {
    const GpuEngine engine(model);
    const Engine cpu(model);
    for (std::size_t power = 1; power < bytes.size(); power *= 4) {
      for (const std::size_t size : {power - 1, power, power + 1}) {
        DeviceBuffer<std::byte> message(size);
        message.upload(Bytes(bytes).first(size), nullptr);
        DeviceBuffer<std::uint64_t> result = poisoned(1);
        engine.checksum_async(message, result.data(), nullptr);
        ASSERT_EQ(to_host(result)[0], cpu.checksum(Bytes(bytes).first(size)))
            << describe(model) << ", " << size;
      }
    }
  }
}

TEST(CrcGpu, ExtendsInPlaceOnAStream) {
  REQUIRE_GPU();
  const std::vector<std::byte> bytes = random_bytes(6'000'000);
  const DeviceBuffer<std::byte> on_device = to_device(bytes);
  const Stream stream;
  for (const CrcModel& model : assorted_models()) {
    const GpuEngine engine(model);
    DeviceBuffer<std::uint64_t> crc = to_device(Numbers{engine.cpu().empty()});
    Bytes rest = on_device;
    for (const std::size_t size : {3, 0, 70'001, 4099, 5'900'000}) {
      engine.extend_async(crc.data(), rest.first(size), stream);
      rest = rest.subspan(size);
    }
    EXPECT_EQ(engine.extend(to_host(crc, stream)[0], rest, stream), Bytewise(model).checksum(bytes))
        << describe(model);
  }
}

TEST(CrcGpu, Batches) {
  REQUIRE_GPU();
  const std::vector<std::byte> bytes = random_bytes(most_batch_bytes);
  const DeviceBuffer<std::byte> on_device = to_device(bytes);
  for (const CrcModel& model : assorted_models()) {
    const GpuEngine engine(model);
    for (const Numbers& offsets : assorted_batches()) {
      EXPECT_EQ(compare(batch_on_gpu(engine, Bytes(on_device).subspan(3, offsets.back()), offsets),
                        expected_of(model, Bytes(bytes).subspan(3), offsets)),
                Mismatch{})
          << describe(model) << ", " << offsets.size() - 1 << " messages";
    }
  }
}

TEST(CrcGpu, BatchesInHostOrDeviceMemory) {
  REQUIRE_GPU();
  const std::vector<std::byte> bytes = random_bytes(100'000);
  const DeviceBuffer<std::byte> on_device = to_device(bytes);
  const GpuEngine engine("CRC-24/OPENPGP");
  const Numbers offsets = offsets_of(400, [](std::size_t i) { return i; });
  const Numbers expected = expected_of(engine.cpu().model(), bytes, offsets);

  Numbers results(expected.size());
  engine.checksum_batch(on_device, offsets, results);
  EXPECT_EQ(results, expected);
  DeviceBuffer<std::uint64_t> device_results = poisoned(expected.size());
  engine.checksum_batch(bytes, to_device(offsets), device_results);
  EXPECT_EQ(to_host(device_results), expected);
  EXPECT_THROW(engine.checksum_batch(Bytes(bytes).first(1000), offsets, results), std::invalid_argument);
}

TEST(CrcGpu, BadOffsetsTouchNothingElse) {
  REQUIRE_GPU();
  const DeviceBuffer<std::byte> bytes = to_device(random_bytes(100'000));
  const GpuEngine engine("CRC-32");
  Random random(3);
  Numbers wild(300);
  for (std::uint64_t& offset : wild) offset = random_length(random, 40);
  for (const Numbers& offsets :
       {Numbers{1000, 1000, 0}, Numbers{0, ~0ULL}, Numbers{99'999, 100'000, 7, 9}, wild}) {
    batch_on_gpu(engine, bytes, offsets);
  }
  DeviceBuffer<std::uint64_t> two(2);
  EXPECT_THROW(engine.checksum_batch_async(bytes, two, two, nullptr), std::invalid_argument);
}

TEST(CrcGpu, HostMemoryOfEitherKind) {
  REQUIRE_GPU();
  const GpuEngine engine("CRC-16/KERMIT");
  for (const Memory memory : {Memory::pageable, Memory::pinned}) {
    HostBuffer<std::byte> bytes(21'000'003, memory);
    fill_random(bytes, Random(4));
    Streamer undersized(engine, memory, 1);
    for (const std::size_t size : {0, 1, 4'194'304, 4'194'305, 21'000'002}) {
      const Bytes message = Bytes(bytes).subspan(1, size);
      EXPECT_EQ(engine.checksum(message), engine.cpu().checksum(message)) << size;
      if (size < 5'000'000) {
        EXPECT_EQ(undersized.extend(0x1234, message), engine.cpu().extend(0x1234, message)) << size;
      }
    }
  }
}

TEST(CrcGpu, ThreadsAndStreamsShareAnEngine) {
  REQUIRE_GPU();
  constexpr std::size_t calls = 10;
  const std::vector<std::byte> bytes = random_bytes(1 << 20);
  const DeviceBuffer<std::byte> on_device = to_device(bytes);
  const GpuEngine engine("CRC-32C");
  std::vector<std::jthread> threads(4);
  for (std::size_t thread = 0; thread < threads.size(); ++thread) {
    threads[thread] = std::jthread([&, thread] {
      const Stream stream;
      DeviceBuffer<std::uint64_t> results = poisoned(calls);
      Numbers expected;
      for (std::size_t call = 0; call < calls; ++call) {
        const std::size_t from = thread + 100'000 * call;
        engine.checksum_async(Bytes(on_device).subspan(from), results.data() + call, stream);
        expected.push_back(engine.cpu().checksum(Bytes(bytes).subspan(from), 1));
      }
      EXPECT_EQ(engine.checksum(Bytes(bytes).subspan(thread), stream), expected[0]);
      EXPECT_EQ(to_host(results, stream), expected);
    });
  }
}

TEST(CrcGpu, RunsInAGraph) {
  REQUIRE_GPU();
  const std::vector<std::byte> bytes = random_bytes(1 << 20);
  const DeviceBuffer<std::byte> on_device = to_device(bytes);
  DeviceBuffer<std::uint64_t> result = poisoned(1);
  const GpuEngine engine("CRC-32");
  const Stream stream;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), "capture");
  engine.checksum_async(on_device, result.data(), stream);
  check(cudaStreamEndCapture(stream, &graph), "capture");
  const Owned<cudaGraph_t, cudaGraphDestroy> owned_graph(graph);
  check(cudaGraphInstantiate(&runnable, graph), "instantiate");
  const Owned<cudaGraphExec_t, cudaGraphExecDestroy> owned_runnable(runnable);
  for (int replay = 0; replay < 2; ++replay) {
    check(cudaGraphLaunch(runnable, stream), "replay");
    EXPECT_EQ(to_host(result, stream)[0], engine.cpu().checksum(bytes));
  }
}

TEST(CrcGpu, HugeMessageAndBatch) {
  REQUIRE_GPU();
  constexpr std::size_t zeros = std::size_t{1} << 32;
  if (free_device_bytes() < zeros + (1 << 28)) GTEST_SKIP() << "needs 4.3 GiB of device memory";
  DeviceBuffer<std::byte> bytes(zeros + 9);
  bytes.fill_bytes(0, nullptr);
  upload_bytes(bytes.data() + zeros, "123456789", 9);
  const GpuEngine engine("CRC-16/IBM-3740");
  EXPECT_EQ(engine.checksum(bytes), 0x19cf);
  EXPECT_EQ(batch_on_gpu(engine, bytes, {0, zeros + 9, zeros + 9}), (Numbers{0x19cf, 0xffff}));
  EXPECT_EQ(batch_on_gpu(engine, bytes, {0, zeros, zeros + 9})[1], 0x29b1);
}

// Long enough for every warp to take several rounds of messages, and every thread many rows.
TEST(CrcGpu, HugeBatchesAgreeWithTheCpu) {
  REQUIRE_GPU();
  const std::vector<std::byte> bytes = random_bytes(200 << 20);
  const DeviceBuffer<std::byte> on_device = to_device(bytes);
  Random random(5);
  for (const CrcModel& model : assorted_models()) {
    const GpuEngine engine(model);
    EXPECT_EQ(engine.checksum(Bytes(on_device).subspan(77)), engine.cpu().checksum(Bytes(bytes).subspan(77)));
    for (const int most_bits : {9, 13, 18}) {
      Numbers offsets{0};
      while (offsets.back() + (1 << most_bits) < bytes.size()) {
        offsets.push_back(offsets.back() + random_length(random, most_bits));
      }
      Numbers expected(offsets.size() - 1);
      engine.cpu().checksum_batch(bytes, offsets, expected);
      EXPECT_EQ(compare(batch_on_gpu(engine, on_device, offsets), expected), Mismatch{}) << describe(model);
    }
  }
}

}  // namespace
}  // namespace laurentia::crc
