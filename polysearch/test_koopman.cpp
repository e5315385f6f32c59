// Against Philip Koopman's published tables.
#include <algorithm>
#include <map>

#include "polysearch/best.hpp"
#include "polysearch/polynomial.hpp"
#include "polysearch/profile.hpp"
#include "polysearch/search.hpp"
#include "polysearch/test_support.hpp"
#include "polysearch/weights.hpp"
#include "polysearch/wrapper_published.hpp"

namespace laurentia::polysearch {
namespace {

using published::Lengths;

// The numbers of each line that has any.
std::vector<Lengths> table_in(const std::string& file) {
  std::string text = testing::contents_of(testing::reference_path("koopman/" + file));
  std::ranges::replace_if(text, [](char c) { return c == '{' || c == ',' || c == '}'; }, ' ');
  std::istringstream lines(text);
  std::vector<Lengths> rows;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    cells.unsetf(std::ios::basefield);
    const Lengths row(std::istream_iterator<std::uint64_t>(cells), {});
    if (!row.empty()) rows.push_back(row);
  }
  EXPECT_FALSE(rows.empty()) << file;
  return rows;
}

// Each row is a polynomial and then its profile.
std::vector<Lengths> survey_of(int width) {
  return table_in(std::string(width < 10 ? "survey/c0" : "survey/c") + std::to_string(width) + "_hd.out");
}

void expect_profile(std::span<const std::uint64_t> row) {
  Lengths got{row[0]};
  for (const Limit& limit : profile(row[0])) got.push_back(limit.exact() ? limit.data_bits : 0);
  EXPECT_EQ(got, Lengths(row.begin(), row.end())) << to_text(row[0]);
}

void expect_zoo(int narrowest, int widest) {
  const std::vector<Lengths> zoo = table_in("zoo_profiles.tsv");
#pragma omp parallel for schedule(dynamic)
  for (const Lengths& row : zoo) {
    if (std::cmp_less(row[0], narrowest) || std::cmp_greater(row[0], widest)) continue;
    // The zoo's entry is that of CRC-16/ARC, which is 0x8005 in the normal notation.
    expect_profile(row[1] == 0x8005 ? Lengths{0x8005, 23606, 23606} : Lengths(row.begin() + 1, row.end()));
  }
}

TEST(Koopman, EverySurveyProfile) {
  REQUIRE_REFERENCE();
  for (int width = 3; width <= 14; ++width) std::ranges::for_each(survey_of(width), expect_profile);
}

TEST(Koopman, TheZooToWidth24) {
  REQUIRE_REFERENCE();
  expect_zoo(3, 24);
}

TEST(KoopmanHuge, TheRestOfTheZoo) {
  REQUIRE_REFERENCE();
  expect_zoo(25, 48);
}

TEST(Koopman, Weights) {
  REQUIRE_REFERENCE();
  for (const Lengths& row : table_in("weights.tsv")) {
    EXPECT_EQ(Weights(row[0], row[1], static_cast<int>(row[2])).on_cpu().back().decimal(),
              std::to_string(row[3]));
  }
}

ON_EACH_ENGINE(KoopmanTablesHuge);

TEST_P(KoopmanTablesHuge, SearchesOnBothSidesOfTheLimits) {
  REQUIRE_REFERENCE();
  for (int width = 3; width <= 14; ++width) {
    const std::vector<Lengths> survey = survey_of(width);
    for (std::size_t hd = 3; hd <= 6; ++hd) {
      std::map<std::uint64_t, std::vector<Koopman>, std::greater<>> by_limit;
      for (const Lengths& row : survey) by_limit[hd - 2 < row.size() ? row[hd - 2] : 0].push_back(row[0]);
      std::vector<Koopman> expected;
      for (const auto& [limit, reaching] : by_limit) {
        EXPECT_EQ(search({{width, limit + 1, static_cast<int>(hd)}}, engine()), expected)
            << width << ", " << limit;
        if (limit == 0) break;
        expected.insert(expected.end(), reaching.begin(), reaching.end());
        std::ranges::sort(expected);
        EXPECT_EQ(search({{width, limit, static_cast<int>(hd)}}, engine()), expected)
            << width << ", " << limit;
      }
    }
  }
}

TEST_P(KoopmanTablesHuge, TheBestTables) {
  REQUIRE_REFERENCE();
  const auto longest = [&](const Lengths& row) {
    return best(static_cast<int>(row[0]), static_cast<int>(row[1]), engine()).data_bits;
  };
  for (const Lengths& row : table_in("best_to_width_16.tsv"))
    EXPECT_EQ(longest(row), row[2]) << row[0] << ", " << row[1];
  for (const Lengths& row : table_in("best_known_above_width_16.tsv")) {
    if (row[0] > 19) break;
    EXPECT_GE(longest(row), row[2]) << row[0] << ", " << row[1];
  }
}

}  // namespace
}  // namespace laurentia::polysearch
