#include "common/gf2.hpp"
#include "util/random.hpp"
#include "util/testing.hpp"

namespace laurentia::gf2 {
namespace {

// The whole product, and then long division.
std::uint64_t schoolbook(const Modulus& modulus, std::uint64_t a, std::uint64_t b) {
  __uint128_t product = 0;
  for (int bit = 0; bit < 64; ++bit) product ^= (__uint128_t{a} << bit) * (b >> bit & 1);
  const __uint128_t divisor = __uint128_t{1} << modulus.width | modulus.poly;
  for (int bit = 127; bit >= modulus.width; --bit) {
    if ((product >> bit & 1) != 0) product ^= divisor << (bit - modulus.width);
  }
  return static_cast<std::uint64_t>(product);
}

TEST(Gf2, MasksAndReflections) {
  EXPECT_EQ(low_mask(1), 1);
  EXPECT_EQ(low_mask(64), ~0ULL);
  EXPECT_EQ(reflect(0x1021, 16), 0x8408);
  EXPECT_EQ(reflect(0x11021, 16), 0x8408);
  EXPECT_EQ(reflect(0x04c11db7, 32), 0xedb88320);
  EXPECT_EQ(reflect(0x42f0e1eba9ea3693, 64), 0xc96c5795d7870f42);
}

TEST(Gf2, ProductsAndPowersAtEveryWidth) {
  Random random(1);
  for (int trial = 0; trial < 640; ++trial) {
    const int width = 1 + trial % 64;
    const auto draw = [&] { return random.next() & low_mask(width); };
    const Modulus modulus{width, draw()};
    const std::uint64_t a = draw();
    const std::uint64_t b = draw();
    ASSERT_EQ(modulus.multiply(a, b), schoolbook(modulus, a, b));
    ASSERT_EQ(modulus.times_x(a), schoolbook(modulus, a, 2));
    ASSERT_EQ(modulus.power_of_x(width), modulus.poly);
    const std::uint64_t m = random.next() / 2;
    const std::uint64_t n = random.next() / 2;
    ASSERT_EQ(modulus.power(a, m + n), modulus.multiply(modulus.power(a, m), modulus.power(a, n)));
  }
}

TEST(Gf2, KnownPeriodsAndProducts) {
  EXPECT_EQ((Modulus{8, 0x1b}.multiply(0x57, 0x83)), 0xc1);  // the AES field
  EXPECT_EQ((Modulus{16, 0x1021}.power_of_x(32767)), 1);
  EXPECT_EQ((Modulus{32, 0x04c11db7}.power_of_x(0xffffffff)), 1);
  EXPECT_NE((Modulus{32, 0x04c11db7}.power_of_x(0xffffffff / 3)), 1);
}

}  // namespace
}  // namespace laurentia::gf2
