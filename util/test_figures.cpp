#include "util/overlap.hpp"
#include "util/random.hpp"
#include "util/size.hpp"
#include "util/statistics.hpp"
#include "util/status.hpp"
#include "util/testing.hpp"

namespace laurentia {
namespace {

TEST(Size, Spellings) {
  const std::vector<std::pair<const char*, std::uint64_t>> sizes{
      {"0", 0},          {"4096", 4096},      {"1e6", 1'000'000}, {"64Ki", 65536},
      {"1GiB", 1 << 30}, {"1.1M", 1'100'000}, {"2kb", 2000},      {"9007199254740993", 9007199254740993}};
  for (const auto& [text, size] : sizes) EXPECT_EQ(parse_size(text), size) << text;
  for (const char* text :
       {"", "-1", "1.5", "1e30", "1e99999", "inf", "nan", "12x", "Ki", "1Kii", "1 000", "no\nA"}) {
    EXPECT_THROW(parse_size(text), InputError) << text;
  }
}

TEST(Size, Descriptions) {
  EXPECT_EQ(short_size(1 << 28), "256M");
  EXPECT_EQ(short_size(1000), "1000");
  EXPECT_EQ(describe_seconds(0.00099999), "1 ms");
  EXPECT_EQ(describe_rate(2.924e12, "B"), "2.92 TB/s");
  EXPECT_EQ(describe_rate(3.71e10, "lookups"), "37.1 G lookups/s");
}

TEST(Statistics, AnOutlierMovesNeitherMedianNorSpread) {
  const Summary summary = summarize({11, 1000, 9, 10, 8});
  EXPECT_EQ(summary.median, 10);
  EXPECT_EQ(summary.min, 8);
  EXPECT_DOUBLE_EQ(summary.spread, 0.1);
  EXPECT_EQ(summarize({1, 2}).median, 1.5);
  EXPECT_EQ(summarize({3}).spread, 0);
}

// Seed 0 leaves the state at 0, where SplitMix64's outputs are well known.
TEST(Random, IsSplitMix64) {
  Random random(0);
  EXPECT_EQ(random.next(), 0xe220a8397b1dcdaf);
  EXPECT_EQ(random.next(), 0x6e789e6aa1b965f4);
}

TEST(Overlap, ShareAndBound) {
  using enum Activity;
  const Overlap link =
      analyse({{copy_in, 0, 0, 4}, {copy_in, 1, 4, 8}, {copy_out, 0, 4, 6}, {copy_out, 1, 8, 10}});
  EXPECT_DOUBLE_EQ(link.share, 0.2);
  EXPECT_EQ(link.bound, "copy in");
  EXPECT_EQ(analyse({{copy_in, 0, 0, 1}, {copy_out, 0, 1, 5}}).bound, "copy out");
  EXPECT_EQ(analyse({{staging, 0, 0, 9}, {staging, 1, 0, 9}, {copy_in, 0, 5, 10}}).bound, "host staging");
  EXPECT_EQ(analyse({{copy_in, 0, 0, 3e-6}, {kernel, 0, 9e-6, 11e-6}}).bound, "launch rate");
}

}  // namespace
}  // namespace laurentia
