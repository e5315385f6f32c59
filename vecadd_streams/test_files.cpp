#include <bit>
#include <cmath>

#include "util/random.hpp"
#include "util/status.hpp"
#include "util/testing.hpp"
#include "util/verify.hpp"
#include "vecadd_streams/tool/request.hpp"
#include "vecadd_streams/tool/vector_file.hpp"

namespace laurentia::vecadd {
namespace {

using testing::contains;
using testing::Outcome;
using testing::Scratch;

std::vector<float> parse(const std::string& name, std::string_view contents) {
  TextReader text(name, contents);
  return parse_vector(text, format_of(name));
}

std::string complaint(const std::string& name, std::string_view contents) {
  return testing::message_from<InputError>([&] { parse(name, contents); });
}

TEST(VectorFile, EachFormat) {
  const std::vector<std::pair<const char*, const char*>> files{{"v.raw", "4\n3\n-1.5\n2.\n7\n"},
                                                               {"v.RAW", "title\r\n4\r\n3 -1.5 2 7"},
                                                               {"v.dat", "2 2\n3 -1.5\n2 7\n"},
                                                               {"v.csv", "3,-1.5,2,7\n"},
                                                               {"v.csv", "value\n3\n-1.5\n2\n7\n"},
                                                               {"v.csv", "3;-1.5\n2;7\n"},
                                                               {"v.tsv", "3\t-1.5\t2\t7"},
                                                               {"v.txt", "3 -1.5 2 7"},
                                                               {"v.txt", "3 -1.5 2\n7"},
                                                               {"v.txt", "+3\n-1.5\n2\n7"}};
  for (const auto& [name, contents] : files) {
    EXPECT_EQ(parse(name, contents), (std::vector<float>{3, -1.5, 2, 7})) << contents;
  }
  EXPECT_TRUE(parse("v.raw", "0\n").empty());
  EXPECT_EQ(parse("v.csv", "77\t0,"), (std::vector<float>{77, 0}));
}

TEST(VectorFile, WhatCouldBeMisreadIsRefused) {
  EXPECT_TRUE(contains(complaint("v.raw", "3\n1.5\n2.5\n"),
                       "v.raw:1: the count line says \"3\", but 2 values follow"));
  EXPECT_TRUE(contains(complaint("v.raw", "1000000000000\n1\n"), "only 2 bytes follow"));
  EXPECT_TRUE(contains(complaint("v.raw", "2\n1,5\n2,5\n"), "decimal point"));
  EXPECT_TRUE(contains(complaint("v.raw", "1.5\n2.5\n"), "is not a count"));
  EXPECT_TRUE(contains(complaint("v.raw", ""), "is empty"));
  EXPECT_TRUE(
      contains(complaint("v.csv", "4\n-1,5\n2,25\n"), "v.csv:2: \"-1,5\" could be two values or one"));
  EXPECT_TRUE(contains(complaint("v.csv", ",x\n0,1.5\n1,2.5\n2,9.5\n"), "counts the rows"));
  EXPECT_TRUE(contains(complaint("v.txt", "2\n5\n6\n"), "could be a count or data"));
  for (const char* text : {"999.5\n2,345.6\n", "1,234.5\n-2,345,000.6\n", "1,234.5\n7.5\n"}) {
    EXPECT_TRUE(contains(complaint("v.csv", text), "grouped digits")) << text;
  }
  for (const char* text : {"101,1.5\n102,2.5\n103,3.5\n", "1;7.5\n2;2.5\n"}) {
    EXPECT_TRUE(contains(complaint("v.csv", text), "counts the rows")) << text;
  }
  EXPECT_TRUE(
      contains(complaint("v.csv", "id,x\n1,1.5\n2,2.5\n4,3.5\n"), "v.csv:1: the header names 2 columns"));
  for (const char* text : {"1.5,2.5\n1.5,\n3.5,4.5\n", "1.5\n2.5,3.5\n"}) {
    EXPECT_TRUE(contains(complaint("v.csv", text), "v.csv:2: this row differs in length")) << text;
  }
}

TEST(VectorFile, WrittenValuesReadBackExactly) {
  const Scratch scratch;
  std::vector<float> values(50'000);
  generate(values,
           [random = Random(1)](std::size_t i) { return std::bit_cast<float>(std::uint32_t(random.at(i))); });
  values.insert(values.end(), {INFINITY, -INFINITY, -0.0F, 0x1p-149F});
  for (const char* name : {"v.raw", "v.csv"}) {
    Output output(scratch.path(name));
    write_vector(values, format_of(name), output);
    output.commit();
    EXPECT_EQ(compare(read_vector(scratch.path(name)), values), std::nullopt);
  }
}

TEST(Expected, RoundingPassesAndAHundredthDoesNot) {
  EXPECT_TRUE(close_enough(1.234F, 1.111F, 2.35F));
  EXPECT_TRUE(close_enough(NAN, 1, NAN));
  EXPECT_FALSE(close_enough(1, 1, NAN));
  EXPECT_FALSE(close_enough(INFINITY, 1, -INFINITY));
  EXPECT_FALSE(close_enough(1e-6F, 1e-6F, 3e-6F));
  for (const float a : {0.0F, 3.6F, 168.029F, 9000.5F}) EXPECT_FALSE(close_enough(a, a, 2 * a + 0.01F)) << a;
}

TEST(VecaddProgram, EveryLibwbSetPassesUntilAValueIsOff) {
  REQUIRE_REFERENCE();
  const Scratch scratch;
  int sets = 0;
  for (const auto& entry : std::filesystem::directory_iterator(testing::reference_path("libwb"))) {
    const std::string set = entry.path().string();
    const auto run = [&](const std::string& options) {
      return scratch.run("cd '" + set + "' && vecadd_streams --once -t vector -i input0.raw,input1.raw " +
                         options);
    };
    const Outcome good = run("-e output.raw");
    EXPECT_EQ(good.status, 0) << set << good.err;

    std::vector<float> expected = read_vector(set + "/output.raw");
    expected[9] += 0.01F;
    Output off(scratch.path("off.raw"));
    write_vector(expected, Format::counted, off);
    off.commit();
    const Outcome bad = run("--variant cpu -e '" + scratch.path("off.raw") + "'");
    EXPECT_EQ(bad.status, exit_wrong) << set;
    EXPECT_TRUE(contains(bad.err, "at index 9: got "));
    ++sets;
  }
  EXPECT_GT(sets, 0);
}

TEST(VecaddProgram, WritesTheSumAndProtectsItsInputs) {
  const Scratch scratch;
  scratch.write("a b.csv", "1.5,2\n");
  scratch.write("b.raw", "2\n0.25\n-2\n");
  scratch.write("long.csv", "1\n2\n3\n");
  const std::string add = "vecadd_streams --variant cpu --once -i 'a b.csv',";
  EXPECT_EQ(scratch.run(add + "b.raw -o sum.raw").status, 0);
  EXPECT_EQ(scratch.read("sum.raw"), "2\n1.75\n0\n");
  EXPECT_EQ(scratch.run(add + "b.raw -o -").out, "1.75\n0\n");
  scratch.write("like a count.csv", "1\n0.5\n3\n");
  const std::string twice = "vecadd_streams --variant cpu --once -i 'like a count.csv','like a count.csv' ";
  EXPECT_EQ(scratch.run(twice + "-o sum.txt && " + twice + "-e sum.txt").status, 0);
  EXPECT_TRUE(
      contains(scratch.run("cat long.csv | vecadd_streams -i -,/dev/stdin").err, "only one of the files"));

  for (const char* option : {"-o", "--json"}) {
    EXPECT_EQ(scratch.run(add + "b.raw " + option + " ./b.raw").status, exit_usage);
    EXPECT_EQ(scratch.read("b.raw"), "2\n0.25\n-2\n");
  }
  const Outcome unequal = scratch.run(add + "long.csv -o never.raw");
  EXPECT_EQ(unequal.status, exit_usage);
  EXPECT_TRUE(contains(unequal.err, "a b.csv has 2 values and long.csv has 3"));
  EXPECT_FALSE(scratch.has("never.raw"));
}

TEST(VecaddProgram, TracesASweep) {
  REQUIRE_GPU();
  const Scratch scratch;
  const Outcome outcome =
      scratch.run("vecadd_streams --n 9001 --streams 1,3 --segment 1Ki --once --trace t.json");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(contains(outcome.out, "% overlapped, bound by "));
  EXPECT_TRUE(contains(scratch.read("t.json"), "\"pinned-9001-streams3-segment1K by-role\""));
  EXPECT_TRUE(contains(scratch.read("t.json"), "{\"ph\":\"X\",\"name\":\"copy_out\""));
}

}  // namespace
}  // namespace laurentia::vecadd
