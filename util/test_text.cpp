#include <cmath>
#include <vector>

#include "util/status.hpp"
#include "util/testing.hpp"
#include "util/text.hpp"

namespace laurentia {
namespace {

using namespace std::string_view_literals;
using testing::contains;

template <class Number = std::int64_t>
std::vector<Number> numbers(std::string_view text) {
  TextReader reader("f", text);
  std::vector<Number> all;
  while (reader.next_row()) {
    while (reader.has_cell()) all.push_back(reader.next_number<Number>());
  }
  return all;
}

template <class Number = std::int64_t>
std::string complaint(std::string_view text) {
  return testing::message_from<InputError>([&] { numbers<Number>(text); });
}

TEST(Text, TheWaysPeopleSaveATable) {
  for (const char* text :
       {"1,-2\n30,4\n", "1,-2\r\n30,4\r\n", "1,-2\r30,4\r", "\ufeff1,-2\n30,4", "1;-2\n30;4\n",
        "1\t-2\n30\t4\n", "  1   -2  \n\n \t\n30 4\n\n", "1, -2\n30 , 4,,\n,,\n",
        "My table, 2 rows\n\nkey,value\n1,-2\n30,4\n", "# note\n1,-2\n# note\n30,4\n",
        "\"key\",\"value\"\n\"1\",\"-2\"\n\"\",\"\"\n\" 30\",4\n", "+1,-2.0\n3e1,0x4\n",
        "1.000000e+00 -2.000000e+00\n3.000000e+01 4.00\n",
        "\xd0\x9a\xd0\xbb\xd1\x8e\xd1\x87\n1,-2\n30,4\n"}) {
    EXPECT_EQ(numbers(text), (std::vector<std::int64_t>{1, -2, 30, 4})) << text;
  }
  EXPECT_TRUE(numbers("\n\n").empty());
}

TEST(Text, ErrorsNameTheLineAndTheCause) {
  EXPECT_TRUE(contains(complaint("1\r\n\r\nabc\r\n"), "f:3: \"abc\" is not a whole number"));
  EXPECT_TRUE(contains(complaint("12x\n5\n"), "f:1: \"12x\""));
  EXPECT_TRUE(contains(complaint("\xe2\x88\x92"
                                 "5\n6\n"),
                       "f:1: "));
  EXPECT_TRUE(contains(complaint("1,,3\n"), "f:1: an empty cell"));
  EXPECT_TRUE(contains(complaint("1,5;2,5\n"), "mixes separators"));
  EXPECT_TRUE(contains(complaint("\"1\n"), "quote is not closed"));
  EXPECT_TRUE(contains(complaint("apples\npears\n"), "f:1: no line starts with a number"));
  EXPECT_TRUE(contains(complaint("\xff\xfe"
                                 "1\0\n\0"sv),
                       "save the file as UTF-8"));
  EXPECT_TRUE(contains(complaint("9223372036854775808"), "out of range"));
  EXPECT_TRUE(contains(complaint<std::uint32_t>("-1"), "out of range"));
}

TEST(Text, ADamagedRowIsNeverDroppedAsAHeaderOrAComment) {
  for (const char* text : {"n/a\n2\n", "NULL,1\n2,3\n", "\"NA\"\n2\n", "#DIV/0!\n2\n", "abc,1\n2,3\n",
                           "#SPILL!\n2\n", "#WERT!;1\n", "#NV\n2\n", "\"\"\n2\n"}) {
    EXPECT_TRUE(contains(complaint(text), "f:1: ")) << text;
  }
  EXPECT_TRUE(contains(complaint("1\n#N/A\n3\n"), "f:2: \"#N/A\""));
  EXPECT_EQ(numbers("Keys of run 7, 2027\n#name,value\n1\n").size(), 1);
}

TEST(Text, AnIntegerIsNeverRoundedOrGuessed) {
  for (const char* text : {"1.5", "1.000", "1.23457E+11", "1e-1", "0x-1", "\"1,000\"", "+-1", "1e"}) {
    EXPECT_TRUE(contains(complaint(text), "not a whole number")) << text;
  }
  EXPECT_EQ(numbers("9007199254740993.0").front(), 9007199254740993);
}

TEST(Text, Floats) {
  const std::vector<float> got = numbers<float>("NaN\n-inf\n4.\n.5\n1e-45\n1e-60\n+2E3\n");
  EXPECT_TRUE(std::isnan(got[0]));
  EXPECT_EQ(std::vector(got.begin() + 1, got.end()),
            (std::vector<float>{-INFINITY, 4, 0.5, 0x1p-149, 0, 2000}));
  EXPECT_TRUE(contains(complaint<float>("1e39"), "out of range for a 32-bit float"));
  EXPECT_TRUE(contains(complaint<float>("\"1,5\""), "decimal point"));
}

TEST(Text, FilesThatCannotBeRead) {
  const testing::Scratch scratch;
  const auto open = [](const std::string& path) {
    return testing::message_from<InputError>([&] { TextReader{path}; });
  };
  EXPECT_TRUE(contains(open(scratch.path("absent")), "absent: No such file"));
  EXPECT_TRUE(contains(open(scratch.path("")), "Is a directory"));
}

}  // namespace
}  // namespace laurentia
