// One polynomial's notations, factors, profile and weights.
#include <algorithm>
#include <cmath>

#include "polysearch/polynomial.hpp"
#include "polysearch/profile.hpp"
#include "polysearch/reference.hpp"
#include "polysearch/test_support.hpp"
#include "polysearch/weights.hpp"
#include "polysearch/wrapper_published.hpp"

namespace laurentia::polysearch {
namespace {

using Method = Weights::Method;
using Texts = std::vector<std::string>;

Texts decimal(const std::vector<Count>& counts) {
  Texts texts;
  for (const Count& count : counts) texts.push_back(count.decimal());
  return texts;
}

// Multiplies out every message.
Texts weights_by_hand(Koopman polynomial, int data_bits, int max_weight) {
  std::vector<int> counts(129);
  for (unsigned message = 1; message >> data_bits == 0; ++message) {
    __uint128_t codeword = 0;
    for (int bit = 0; bit < data_bits; ++bit)
      codeword ^= (message >> bit & 1) * (__uint128_t{polynomial} * 2 + 1) << bit;
    ++counts[ones(codeword)];
  }
  Texts texts;
  for (int weight = 1; weight <= max_weight; ++weight) texts.push_back(std::to_string(counts[weight]));
  return texts;
}

TEST(Polynomial, FourNotations) {
  const std::pair<Notation, std::string> forms[]{{Notation::koopman, "0x8810"},
                                                 {Notation::full, "0x11021"},
                                                 {Notation::normal, "0x1021"},
                                                 {Notation::reversed, "0x8408"}};
  Random random(1);
  for (const auto& [notation, text] : forms) {
    EXPECT_EQ(to_text(0x8810, notation), text);
    for (int width = least_width; width <= most_width; ++width) {
      const Koopman polynomial = random_polynomial(random, width);
      EXPECT_EQ(parse_polynomial(to_text(polynomial, notation), notation, width), polynomial);
    }
  }
  EXPECT_EQ(to_algebra(0x8811), "x^16 + x^12 + x^5 + x + 1");
  for (const char* text : {"", "0x", "0x11020", "0x3", "0x1g", "0x20000000000000001"}) {
    EXPECT_THROW(parse_polynomial(text, Notation::full), std::invalid_argument) << text;
  }
}

TEST(Polynomial, FactorsMultiplyBackAndThePeriodIsLeast) {
  EXPECT_EQ(factors_of(0x8810), (std::vector<Koopman>{0x1, 0x780f}));
  Random random(2);
  for (int trial = 0; trial < 620; ++trial) {
    const int width = least_width + trial % 62;
    const Koopman polynomial = random_polynomial(random, width);
    __uint128_t product = 1;
    for (const Koopman factor : factors_of(polynomial)) {
      const __uint128_t before = product;
      for (int bit = 0; bit < 64; ++bit) product ^= (factor >> bit & 1) * before << bit << 1;
      EXPECT_EQ(factors_of(factor).size(), 1);
    }
    EXPECT_EQ(static_cast<Koopman>(product >> 1), polynomial);
    const std::uint64_t period = period_of(polynomial);
    EXPECT_TRUE(reference::is_undetected(polynomial, std::vector<std::uint64_t>{0, period}))
        << to_text(polynomial);
    if (width > 18) continue;
    EXPECT_EQ(reference::longest(polynomial, 3, 1 << 18), period - width) << to_text(polynomial);
  }
}

TEST(Profile, AgreesWithTheReferenceAndShowsItsErrors) {
  Random random(3);
  for (int trial = 0; trial < 300; ++trial) {
    const int width = least_width + trial % 19;
    const Koopman polynomial = random_polynomial(random, width);
    for (const Limit& limit : profile(polynomial, {.threads = 1 + trial % 2})) {
      EXPECT_EQ(limit.data_bits, reference::longest(polynomial, limit.hd, limit.data_bits + 1))
          << to_text(polynomial);
      ASSERT_TRUE(limit.exact());
      EXPECT_LT(limit.error.size(), limit.hd);
      EXPECT_EQ(limit.error.back(), limit.data_bits + width);
      EXPECT_TRUE(reference::is_undetected(polynomial, limit.error));
    }
  }
}

TEST(Profile, OfCrc32WithAnyMemoryAndThreads) {
  for (const Effort& effort : {Effort{}, Effort{.bytes = 8 << 20, .threads = 3}}) {
    published::Lengths lengths;
    for (const Limit& limit : profile(published::crc32, effort)) lengths.push_back(limit.data_bits);
    EXPECT_EQ(lengths, published::crc32_profile);
  }
}

// Wherever the error lies within a stride, and wherever the search starts and ends.
TEST(Profile, SkimmingMissesNoError) {
  Random random(6);
  ErrorFinder finder;
  for (int trial = 0; trial < 40; ++trial) {
    const int width = 21 + trial % 10;
    const Koopman polynomial = random_polynomial(random, width);
    const std::uint64_t limit = reference::longest(polynomial, 5, 1 << 20) + width;
    for (const std::uint64_t length : {limit, limit + 1, limit + 1 + random.below(limit)}) {
      const Finding found = finder.shortest(polynomial, 4, length, {}, random.below(limit));
      EXPECT_EQ(found.clean, limit) << to_text(polynomial);
      EXPECT_EQ(found.error.empty(), length == limit) << to_text(polynomial);
    }
  }
}

TEST(Profile, TheGpuFindsTheSameErrors) {
  REQUIRE_GPU();
  Random random(5);
  for (const int width : {27, 30, 32, 33, 34, 36}) {
    const Koopman polynomial = random_polynomial(random, width);
    const std::vector<Limit> on_cpu = profile(polynomial, {}, 3, 9);
    const std::vector<Limit> on_gpu = profile(polynomial, {.device_bytes = 1 << 28}, 3, 9);
    for (std::size_t i = 0; i < on_cpu.size(); ++i) {
      EXPECT_EQ(on_gpu[i].data_bits, on_cpu[i].data_bits) << to_text(polynomial);
      EXPECT_EQ(on_gpu[i].error, on_cpu[i].error) << to_text(polynomial);
    }
  }
  EXPECT_EQ(profile(0x800000001c, {.device_bytes = 1 << 28}, 4, 4)[0].data_bits, 1544868);
  EXPECT_FALSE(profile(0x800000001c, {.device_bytes = 1 << 20}, 4, 4)[0].exact());
}

TEST(Profile, WhatIsOutOfReachIsALowerBound) {
  for (const Effort& effort : {Effort{.seconds = 0}, Effort{.bytes = 1}}) {
    int bounds = 0;
    for (const Limit& limit : profile(published::crc32, effort)) {
      const std::uint64_t truth = published::crc32_profile[limit.hd - 3];
      EXPECT_TRUE(limit.exact() ? limit.data_bits == truth : limit.data_bits <= truth) << limit.hd;
      bounds += static_cast<int>(!limit.exact());
    }
    EXPECT_GT(bounds, 0);
  }
}

TEST(Profile, TheDistanceAtOneLength) {
  const std::pair<std::uint64_t, int> distances[]{{1, 15},    {268, 6},   {269, 5},
                                                  {12112, 4}, {91608, 3}, {1ULL << 32, 2}};
  for (const auto& [data_bits, hd] : distances) {
    const Distance distance = distance_at(published::crc32, data_bits);
    EXPECT_EQ(distance.hd, hd);
    EXPECT_EQ(distance.error.size(), hd);
    EXPECT_TRUE(reference::is_undetected(published::crc32, distance.error));
  }
}

TEST(Weights, EveryMethodAgreesWithCountingByHand) {
  Random random(4);
  for (int trial = 0; trial < 60; ++trial) {
    const Koopman polynomial = random_polynomial(random, least_width + trial % 15);
    const int data_bits = 1 + static_cast<int>(random.below(14));
    const Texts expected = weights_by_hand(polynomial, data_bits, 8);
    const Weights weights(polynomial, data_bits, 8);
    for (const Method method : {Method::meeting, Method::codewords, Method::dual}) {
      EXPECT_EQ(decimal(weights.on_cpu(method)), expected)
          << to_text(polynomial) << ", method " << int(method);
    }
    if (!have_gpu()) continue;
    EXPECT_EQ(decimal(weights.on_gpu()), expected) << to_text(polynomial);
  }
  EXPECT_EQ(decimal(Weights(0xa17870f5d4f51b49, 12, 40).on_cpu()),
            weights_by_hand(0xa17870f5d4f51b49, 12, 40));
}

TEST(Weights, Crc32OnAnEthernetFrame) {
  EXPECT_EQ(decimal(Weights(published::crc32, 12112, 4).on_cpu()), (Texts{"0", "0", "0", "223059"}));
}

// All the codewords of 200 data bits add up to 2^200 - 1.
TEST(Weights, CountsDoNotOverflow) {
  const std::vector<Count> counts = Weights(0x8810, 200, 216).on_cpu();
  Count total(0, 4);
  for (const Count& count : counts) total.add_product(count, 1);
  EXPECT_EQ(total.decimal(), "1606938044258990275541962092341162602522202993782792835301375");
}

TEST(Weights, TheGpuAgreesOnLongCodewords) {
  REQUIRE_GPU();
  for (const auto& [polynomial, data_bits] : {std::pair{0x12, 3151}, {0x8810, 70'000}, {0xc3267d, 9000}}) {
    const Weights weights(polynomial, data_bits, 12);
    EXPECT_EQ(decimal(weights.on_gpu()), decimal(weights.on_cpu(Method::dual))) << to_text(polynomial);
  }
}

// The Hamming code of 7 bits has seven words of weight 3, seven of weight 4, and one of weight 7.
TEST(Weights, TheRiskOfTheHammingCode) {
  const double p = 0.01;
  const Risk risk = risk_of(Weights(0x5, 4, 4).on_cpu(), 7, p);
  const auto pattern = [&](int weight) { return std::pow(p, weight) * std::pow(1 - p, 7 - weight); };
  EXPECT_NEAR(risk.undetected, std::log(7 * pattern(3) + 7 * pattern(4)), 1e-9);
  EXPECT_NEAR(risk.heavier, std::log(21 * pattern(5) + 7 * pattern(6) + pattern(7)), 1e-9);
}

}  // namespace
}  // namespace laurentia::polysearch
