// The search, against the reference.
#include <algorithm>
#include <cctype>
#include <future>
#include <sstream>

#include "polysearch/best.hpp"
#include "polysearch/marks.hpp"
#include "polysearch/polynomial.hpp"
#include "polysearch/profile.hpp"
#include "polysearch/reference.hpp"
#include "polysearch/search.hpp"
#include "polysearch/test_support.hpp"
#include "polysearch/wrapper_published.hpp"

namespace laurentia::polysearch {
namespace {

using List = std::vector<Koopman>;

std::string describe(const Goal& goal) {
  return "width " + std::to_string(goal.width) + ", HD " + std::to_string(goal.hd) + " at " +
         std::to_string(goal.data_bits);
}

List whole_width(int width) {
  List all;
  for (Koopman each = Koopman{1} << (width - 1); width_of(each) == width; ++each) all.push_back(each);
  return all;
}

List by_reference(List candidates, const Goal& goal, bool both = false) {
#pragma omp parallel for schedule(dynamic)
  for (Koopman& each : candidates) {
    if (!(both || reference::is_smaller_of_pair(each)) || !reference::meets(each, goal)) each = 0;
  }
  std::erase(candidates, 0);
  return candidates;
}

// Ascending, and each the smaller of its pair.
List sample_of(int width, std::size_t size, Random& random) {
  List sample;
  while (sample.size() < size) {
    const Koopman each = random_polynomial(random, width);
    if (reference::is_smaller_of_pair(each) && std::ranges::count(sample, each) == 0) sample.push_back(each);
  }
  std::ranges::sort(sample);
  return sample;
}

ON_EACH_ENGINE(Searching);

TEST_P(Searching, SeededSmallCasesAgreeWithTheReference) {
  Random random(1);
  for (int trial = 0; trial < 120; ++trial) {
    const int width = 3 + static_cast<int>(random.below(10));
    const int hd = 1 + static_cast<int>(random.below(width / 2 + 4));
    const Goal goal{width, 1 + random.below(std::uint64_t{3} << (width / std::max(hd / 2, 1))), hd};
    const bool both = trial % 3 == 0;
    EXPECT_EQ(search({.goal = goal, .both = both}, engine()), by_reference(whole_width(width), goal, both))
        << describe(goal);
  }
}

// Each length is one at which some pass and some fail.
TEST_P(Searching, WidePolynomialsAgreeWithTheReference) {
  Random random(2);
  for (const Goal& goal : {Goal{18, 20'000, 3},
                           {24, 5000, 4},
                           {24, 500, 5},
                           {24, 150, 6},
                           {22, 25, 7},
                           {22, 18, 8},
                           {32, 1500, 5},
                           {33, 1500, 5},
                           {36, 18, 12},
                           {40, 16, 14},
                           {50, 17, 17},
                           {63, 13, 24},
                           {64, 14, 24},
                           {64, 4, 29}}) {
    const List sample = sample_of(goal.width, 24, random);
    const List expected = by_reference(sample, goal);
    EXPECT_GT(expected.size(), 0) << describe(goal);
    EXPECT_LT(expected.size(), sample.size()) << describe(goal);
    EXPECT_EQ(search({.goal = goal, .candidates = sample}, engine()), expected) << describe(goal);
  }
}

// A filter that looks one bit too far, or an exact test that stops one bit short, fails here.
TEST_P(Searching, EachPolynomialPassesAtItsLimitAndFailsOneBitLater) {
  Random random(3);
  for (int trial = 0; trial < 60; ++trial) {
    const int width = 12 + static_cast<int>(random.below(trial % 4 == 0 ? 30 : 21));
    const int hd = (width > 32 ? 7 : 3) + static_cast<int>(random.below(8));
    const Koopman polynomial = sample_of(width, 1, random)[0];
    for (const Limit& limit : profile(polynomial, {}, hd, hd)) {
      for (const std::uint64_t beyond : {0, 1}) {
        const Goal goal{width, limit.data_bits + beyond, hd};
        if (goal.data_bits == 0) continue;
        EXPECT_EQ(search({.goal = goal, .candidates = List{polynomial}}, engine()).size(), 1 - beyond)
            << to_text(polynomial) << ", " << describe(goal);
      }
    }
  }
}

TEST_P(Searching, OnePolynomialOfWidth11HoldsHd5To26Bits) {
  EXPECT_EQ(search({.goal = {11, 26, 5}}, engine()), List{0x5d7});
  EXPECT_EQ(search({.goal = {11, 27, 5}}, engine()), List{});
}

TEST_P(Searching, RecordHoldersSurviveTheFiltersAtTheirLimit) {
  const auto survives = [&](Koopman polynomial, std::uint64_t data_bits, int hd) {
    return !search({.goal = {width_of(polynomial), data_bits, hd}, .candidates = List{polynomial}}, engine())
                .empty();
  };
  for (const Koopman polynomial : List{0xbd80de, 0xeedb8b, 0xba0dc66b}) {
    for (const Limit& limit : profile(polynomial, {}, 5, 12)) {
      EXPECT_TRUE(survives(polynomial, limit.data_bits, limit.hd)) << to_text(polynomial) << ", " << limit.hd;
      EXPECT_FALSE(survives(polynomial, limit.data_bits + 1, limit.hd))
          << to_text(polynomial) << ", " << limit.hd;
    }
  }
}

TEST_P(Searching, ShardsAreBalancedAndAddUp) {
  for (Query query : {Query{{15, 40, 5}}, Query{.goal = {20, 30, 4}, .max_terms = 6},
                      Query{.goal = {12, 20, 4}, .candidates = whole_width(12)}}) {
    const List whole = search(query, engine());
    const std::uint64_t size = Search(query).size();
    List merged;
    for (query.shard = {0, 7}; query.shard.index < 7; ++query.shard.index) {
      EXPECT_NEAR(Search(query).size(), size / 7.0, Shard::run);
      std::ranges::copy(search(query, engine()), std::back_inserter(merged));
    }
    std::ranges::sort(merged);
    EXPECT_GT(whole.size(), 100);
    EXPECT_EQ(merged, whole);
  }
}

TEST_P(Searching, LimitsOnTermsAndSurvivors) {
  const Goal goal{12, 30, 4};
  List expected = by_reference(whole_width(12), goal);
  EXPECT_EQ(search({.goal = goal, .first = 5}, engine()), List(expected.begin(), expected.begin() + 5));
  std::erase_if(expected, [](Koopman each) { return std::popcount(each) + 1 > 5; });
  EXPECT_EQ(search({.goal = goal, .max_terms = 5}, engine()), expected);
  EXPECT_EQ(search({.goal = {64, 1000, 3}, .max_terms = 3, .first = 1}, engine()), List{0x8000000000000001});
}

TEST_P(Searching, AListMayHoldRepeatsAndEitherOfAPair) {
  const List candidates{reciprocal_of(0x5d7), 0x400, 0x5d7, 0x5d7};
  EXPECT_EQ(search({.goal = {11, 26, 5}, .candidates = candidates}, engine()), List{0x5d7});
  EXPECT_EQ(search({.goal = {11, 26, 5}, .both = true, .candidates = candidates}, engine()),
            (List{0x5d7, 0x7ae}));
  EXPECT_EQ(search({.goal = {11, 26, 5}, .candidates = List{}}, engine()), List{});
}

TEST_P(Searching, ResumesFromAnyPosition) {
  const Search whole(Query{{13, 30, 5}});
  const List all = search(whole.query(), engine());
  const auto skipped = std::ranges::lower_bound(all, 0x1000 + 1001) - all.begin();
  List found(all.begin(), all.begin() + skipped);
  const Position end =
      whole.run(engine(), [&](auto some) { found.insert(found.end(), some.begin(), some.end()); },
                {1001, found.size()});
  EXPECT_EQ(found, all);
  EXPECT_EQ(end.found, all.size());
}

TEST_P(Searching, TheBestOfAWidthIsItsSmallestHolder) {
  for (int hd = 3; hd <= 12; ++hd) {
    const std::uint64_t data_bits = published::best_of_11[hd - 3];
    const Goal goal{11, data_bits, hd};
    EXPECT_EQ(best(11, hd, engine()), (Record{hd, data_bits, by_reference(whole_width(11), goal).at(0)}));
  }
}

// The reference confirms the short lengths, among which are all those that beat the published ones.
TEST_P(Searching, TheManualsTableIsRight) {
  std::istringstream lines(testing::contents_of(testing::project_path("docs/best-polynomials.md")));
  int cells = 0;
  for (std::string line; std::getline(lines, line);) {
    std::erase_if(line, [](char c) { return c != ' ' && std::isalnum(static_cast<unsigned char>(c)) == 0; });
    std::istringstream row(line);
    Record listed;
    if (!(row >> listed.hd) || line[0] != ' ') continue;
    for (; row >> std::dec >> listed.data_bits >> std::hex >> listed.polynomial; ++cells) {
      const int width = width_of(listed.polynomial);
      const std::uint64_t length = listed.data_bits < 30
                                       ? reference::longest(listed.polynomial, listed.hd, 30)
                                       : profile(listed.polynomial, {}, listed.hd, listed.hd)[0].data_bits;
      EXPECT_EQ(length, listed.data_bits) << to_text(listed.polynomial);
      if (width > (on_gpu() ? 18 : 14)) continue;
      EXPECT_EQ(best(width, listed.hd, engine()), listed);
    }
  }
  EXPECT_EQ(cells, 275);
}

TEST(Search, MarksStandForTheCandidatesOfAShard) {
  const std::vector<std::uint64_t> marks(400, 0x8000'00f0'0000'0001);
  for (const std::uint64_t first : {0, 5, 63}) {
    const Batch batch{.first = first, .size = 64 * marks.size(), .shard = {2, 3}};
    List expected;
    for (std::size_t i = 0; i < batch.size; ++i) {
      if (marks[i / 64] >> i % 64 & 1) expected.push_back(batch.at(i, 20));
    }
    List got;
    detail::deliver_marked(batch, 20, marks.data(),
                           [&](auto some) { got.insert(got.end(), some.begin(), some.end()); });
    EXPECT_EQ(got, expected);
  }
}

TEST(Search, RefusesWhatIsOutOfRange) {
  for (const Query& query :
       {Query{{2, 8, 3}}, Query{{65, 8, 3}}, Query{{8, 0, 3}}, Query{{8, ~std::uint64_t{0}, 3}},
        Query{{8, 8, 0}}, Query{.goal = {8, 8, 3}, .max_terms = 1}, Query{.goal = {8, 8, 3}, .shard = {2, 2}},
        Query{.goal = {8, 8, 3}, .candidates = List{0x5d7}}}) {
    EXPECT_THROW(Search{query}, std::invalid_argument) << describe(query.goal);
  }
  EXPECT_THROW(best(8, 10, *cpu_engine()), std::invalid_argument);
}

TEST(Search, ASmallDeviceGivesTheSameAnswers) {
  REQUIRE_GPU();
  const auto small = gpu_engine({.capacity = 1000, .table_bytes = 64 << 10, .shared_bytes = 48 << 10});
  Random random(4);
  for (const Goal& goal : {Goal{32, 3000, 6}, {30, 120, 7}, {32, 40, 10}, {40, 150, 8}}) {
    const Query query{.goal = goal, .candidates = sample_of(goal.width, 30, random)};
    EXPECT_EQ(search(query, *small), search(query, *cpu_engine())) << describe(goal);
  }
  EXPECT_EQ(search({{14, 50, 5}}, *small), search({{14, 50, 5}}, *cpu_engine()));
}

// The two launch the same kernels with different amounts of shared memory. Survivors reach every kernel.
TEST(Search, EnginesOnTwoThreadsDoNotDisturbEachOther) {
  REQUIRE_GPU();
  const auto repeat = [](Goal goal, const List& survivors) {
    ASSERT_GT(survivors.size(), 0) << describe(goal);
    const auto engine = gpu_engine();
    for (int i = 0; i < 100; ++i) {
      EXPECT_EQ(search({.goal = goal, .candidates = survivors}, *engine), survivors) << describe(goal);
    }
  };
  const Query brief{.goal = {12, 20, 6}, .first = 4};
  const Query lengthy{.goal = {18, 240, 6}, .first = 4};
  const List of_lengthy = search(lengthy, *cpu_engine());
  auto other = std::async(std::launch::async, repeat, brief.goal, search(brief, *cpu_engine()));
  repeat(lengthy.goal, of_lengthy);
  other.get();
}

// These lengths are beyond the reference, so the exact test of one polynomial stands in for it.
TEST_P(Searching, FiltersAndLaddersChangeNoAnswer) {
  Random random(5);
  for (const Goal& goal : {Goal{22, 400, 5},
                           {22, 150, 6},
                           {24, 45, 7},
                           {24, 35, 8},
                           {28, 26, 9},
                           {28, 22, 10},
                           {34, 22, 12},
                           {33, 4000, 5},
                           {33, 1200, 6},
                           {34, 140, 8}}) {
    const List sample = sample_of(goal.width, 100, random);
    List expected;
    ErrorFinder finder;
    std::ranges::copy_if(sample, std::back_inserter(expected), [&](Koopman each) {
      return finder.shortest(each, goal.hd - 1, goal.length(), {}).error.empty();
    });
    EXPECT_TRUE(std::ranges::any_of(Plan(goal).filters, &Filter::rounds)) << describe(goal);
    EXPECT_GT(expected.size(), 0) << describe(goal);
    EXPECT_EQ(search({.goal = goal, .candidates = sample}, engine()), expected) << describe(goal);
  }
}

// The exact test would hide a filter that rejects too little, so it is left out here.
TEST_P(Searching, FiltersAloneRejectMostCandidates) {
  Random random(6);
  for (const Goal& goal : {Goal{32, 12112, 6}, {24, 100, 7}, {28, 60, 10}, {34, 20'000, 5}, {34, 400, 8}}) {
    Plan plan(goal);
    plan.ladders = {};
    const List sample = sample_of(goal.width, 100, random);
    std::size_t left = 0;
    engine().test(plan, {.listed = sample.data(), .size = sample.size()},
                  [&](auto some) { left += some.size(); });
    EXPECT_LT(left, 10) << describe(goal);
  }
}

TEST(SearchHuge, TheEnginesAgreeOnSlicesOfLargeSearches) {
  REQUIRE_GPU();
  const auto gpu = gpu_engine();
  for (const auto& [goal, shards] : {std::pair{Goal{22, 100, 3}, 1},
                                     {{26, 40'000, 4}, 4095},
                                     {{24, 900, 5}, 127},
                                     {{32, 9000, 6}, 65535},
                                     {{26, 110, 7}, 1023},
                                     {{28, 100, 8}, 8191},
                                     {{28, 35, 9}, 32767},
                                     {{30, 40, 10}, 131071},
                                     {{30, 20, 12}, 32767},
                                     {{32, 17, 14}, 131071},
                                     {{34, 20'000, 5}, 1048575}}) {
    const Query query{.goal = goal, .shard = {0, static_cast<std::uint64_t>(shards)}};
    EXPECT_EQ(search(query, *gpu), search(query, *cpu_engine())) << describe(goal);
  }
}

}  // namespace
}  // namespace laurentia::polysearch
