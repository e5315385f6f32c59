#include <sys/mman.h>
#include <unistd.h>

#include "crc16/test_support.hpp"
#include "util/verify.hpp"

namespace laurentia::crc {
namespace {

using testing::contains;

// Zero bytes that take no memory until they are written, between two pages that may not be read.
class Fenced {
 public:
  explicit Fenced(std::size_t size) : size_(round_up(size, page_)) {
    void* start =
        mmap(nullptr, size_ + 2 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    data_ = static_cast<std::byte*>(start) + page_;
    if (mprotect(data_, size_, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  }
  Fenced(const Fenced&) = delete;
  Fenced& operator=(const Fenced&) = delete;
  ~Fenced() { munmap(data_ - page_, size_ + 2 * page_); }

  std::span<std::byte> bytes() const { return {data_, size_}; }

 private:
  std::size_t page_ = sysconf(_SC_PAGESIZE);
  std::size_t size_;
  std::byte* data_;
};

void expect_everywhere(const CrcModel& model, Bytes message, std::uint64_t crc) {
  EXPECT_EQ(bitwise(model, message), crc) << describe(model);
  EXPECT_EQ(Bytewise(model).checksum(message), crc) << describe(model);
  for (const CpuPath path : cpu_paths()) {
    EXPECT_EQ(Engine(model, path).checksum(message), crc) << describe(model) << ", " << name_of(path);
  }
}

TEST(Crc, CheckValueOfEveryModel) {
  for (const NamedModel& entry : catalogue())
    expect_everywhere(entry.model, bytes_of("123456789"), entry.check);
}

TEST(Crc, ValuesThatAreEasyToGetWrong) {
  expect_everywhere(find_model("KERMIT").model, bytes_of("123456789"), 0x2189);
  expect_everywhere(find_model("CRC-14/DARC").model, bytes_of("123456789"), 0x082d);
  expect_everywhere({16, 0x0500, 0xfe00}, bytes_of("123456789"), 0x9100);
  EXPECT_EQ(Engine(CrcModel{16, 0x11021}).checksum(bytes_of("123456789")), 0x31c3);
  EXPECT_THROW(Engine(CrcModel{16, 0x21021}), std::invalid_argument);
}

TEST(Crc, PublishedCodewords) {
  REQUIRE_REFERENCE();
  const std::vector<Codeword> codewords = published_codewords();
  EXPECT_EQ(codewords.size(), 302);
  for (const Codeword& codeword : codewords) {
    expect_everywhere(find_model(codeword.model).model, bytes_of(codeword.message), codeword.crc);
  }
}

TEST(Crc, RandomModelsLengthsAndAlignments) {
  const std::vector<std::byte> bytes = random_bytes(1 << 15);
  Random random(1);
  for (int trial = 0; trial < 64 * 30; ++trial) {
    const CrcModel model = random_model(random, 1 + trial % 64);
    const std::size_t from = random.below(128);
    const Bytes message = Bytes(bytes).subspan(from, random_length(random, 14));
    SCOPED_TRACE(std::to_string(message.size()) + " bytes from " + std::to_string(from));
    expect_everywhere(model, message, bitwise(model, message));
    if (HasFailure()) return;
  }
}

TEST(Crc, EveryShortLengthStaysInsideTheMessage) {
  const Fenced fenced(4096);
  const Bytes bytes = fenced.bytes();
  fill_random(fenced.bytes(), Random(1));
  for (const CrcModel& model : assorted_models()) {
    const Bytewise bytewise(model);
    for (const CpuPath path : cpu_paths()) {
      const Engine engine(model, path);
      for (std::size_t size = 0; size <= 1100; ++size) {
        for (const Bytes message : {bytes.first(size), bytes.last(size)}) {
          ASSERT_EQ(engine.checksum(message), bytewise.checksum(message))
              << describe(model) << ", " << name_of(path) << ", " << size;
        }
      }
    }
  }
}

TEST(Crc, ExtendAndCombineAgreeWithOneShot) {
  const std::vector<std::byte> bytes = random_bytes(5000);
  Random random(2);
  for (int trial = 0; trial < 64 * 4; ++trial) {
    const Engine engine(random_model(random, 1 + trial % 64));
    const std::uint64_t whole = bitwise(engine.model(), bytes);
    const std::size_t cut =
        trial % 2 == 0 ? random_length(random, 12) : bytes.size() - random_length(random, 12);
    const std::uint64_t first = engine.checksum(Bytes(bytes).first(cut));
    const Bytes rest = Bytes(bytes).subspan(cut);
    ASSERT_EQ(engine.extend(first, rest), whole) << describe(engine.model());
    ASSERT_EQ(engine.combine(first, engine.checksum(rest), rest.size()), whole) << describe(engine.model());
    ASSERT_EQ(engine.empty(), bitwise(engine.model(), {}));
  }
}

TEST(Crc, AnyNumberOfThreads) {
  const std::vector<std::byte> bytes = random_bytes(9'000'001);
  for (const CrcModel& model : assorted_models()) {
    const std::uint64_t expected = Bytewise(model).checksum(bytes);
    for (const int threads : {1, 2, 7})
      EXPECT_EQ(Engine(model).checksum(bytes, threads), expected) << threads;
  }
}

TEST(Crc, Batches) {
  const std::vector<std::byte> bytes = random_bytes(most_batch_bytes);
  for (const CrcModel& model : assorted_models()) {
    for (const Numbers& offsets : assorted_batches()) {
      const Numbers expected = expected_of(model, bytes, offsets);
      for (const CpuPath path : cpu_paths()) {
        Numbers results(expected.size(), ~expected[0]);
        Engine(model, path).checksum_batch(bytes, offsets, results, path == cpu_paths().back() ? 3 : 1);
        EXPECT_EQ(compare(results, expected), Mismatch{}) << describe(model) << ", " << name_of(path);
      }
    }
  }
}

TEST(Crc, BadOffsetsAreRefused) {
  const auto complaint = [](const Numbers& offsets) {
    Numbers results(2);
    return testing::message_from<std::invalid_argument>(
        [&] { Engine("CRC-32").checksum_batch(bytes_of("123456789"), offsets, results); });
  };
  EXPECT_TRUE(contains(complaint({0, 9}), "needs 3 offsets, not 2"));
  EXPECT_TRUE(contains(complaint({0, 5, 4}), "offset 2 of the batch is less"));
  EXPECT_TRUE(contains(complaint({0, 5, 10}), "has only 9 bytes"));
}

TEST(Crc, HugeMessage) {
  constexpr std::size_t size = (std::size_t{1} << 32) + 9;
  const Fenced fenced(size);
  std::ranges::copy(bytes_of("123456789"), fenced.bytes().last(9).begin());
  const Engine engine("CRC-16/IBM-3740");
  EXPECT_EQ(engine.checksum(fenced.bytes().last(size), 1), 0x19cf);
  EXPECT_EQ(engine.checksum(fenced.bytes().last(size)), 0x19cf);
  EXPECT_EQ(engine.combine(engine.empty(), 0x19cf, size), 0x19cf);
}

}  // namespace
}  // namespace laurentia::crc
