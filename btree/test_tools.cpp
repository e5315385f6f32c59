// The parsers, and the program as its users run it.
#include <algorithm>
#include <set>

#include "btree/tool/commands.hpp"
#include "btree/tool/table_file.hpp"
#include "util/benchmark.hpp"
#include "util/random.hpp"
#include "util/status.hpp"
#include "util/testing.hpp"

namespace laurentia::btree {
namespace {

using testing::contains;
using testing::Outcome;
using testing::Scratch;

// As "first:second first:second ", or the message if it is refused. The size of a piece must not matter.
std::string parsed(std::string_view text, Content content = Content::entries) {
  std::set<std::string> results;
  for (const std::size_t piece_bytes : {1, 5, 1000}) {
    std::string rows;
    try {
      const Table table("f", text, content, piece_bytes);
      const auto firsts = table.column<std::int64_t>(0);
      const auto seconds = table.column<std::int64_t>(1);
      for (std::size_t i = 0; i < table.size(); ++i)
        rows += std::to_string(firsts[i]) + ":" + std::to_string(seconds[i]) + " ";
    } catch (const InputError& error) {
      rows = error.what();
    }
    results.insert(rows);
  }
  EXPECT_EQ(results.size(), 1U) << text;
  return *results.begin();
}

TEST(TableFile, AsPeopleSaveIt) {
  for (const char* text :
       {"5,50\n-7,70\n9\n", "5;50\r\n-7;70\r\n9;\r\n", "\xef\xbb\xbfkey\tvalue\n5\t50\n\n-7\t70\n9",
        "Prices\n\n\"Key\",\"Value\"\n\"5\",\"50\"\n# note\n-7, 70\n,\n9\n", " 5  50\r-7 70\r+9.0\r"}) {
    EXPECT_EQ(parsed(text), "5:50 -7:70 9:9 ") << text;
  }
  EXPECT_EQ(parsed(""), "");
  EXPECT_EQ(parsed("-9223372036854775808,9223372036854775807"), "-9223372036854775808:9223372036854775807 ");
  EXPECT_EQ(parsed("1,234\n5,678\n"), "1:234 5:678 ");
}

TEST(TableFile, ACountLineIsNeverGuessed) {
  EXPECT_TRUE(contains(parsed("2\n5\n6\n"), "f:1: 2 could be a key or the count"));
  EXPECT_EQ(parsed("2\n5\n6\n", Content::list), "2:2 5:5 6:6 ");
  EXPECT_EQ(parsed("2\n5\n6\n", Content::queries), "2:2 5:5 6:6 ");
  EXPECT_EQ(parsed("2\n5\n6,1\n", Content::counted), "5:5 6:1 ");
  EXPECT_EQ(parsed("Title\n2\n5\n6\n", Content::rodinia), "5:5 6:6 ");
  EXPECT_EQ(parsed("0\n", Content::rodinia), "");
  EXPECT_EQ(parsed("# a piece with no rows\n1\n5\n", Content::rodinia), "5:5 ");
  EXPECT_EQ(parsed("3\n5\n6\n"), "3:3 5:5 6:6 ");
}

TEST(TableFile, FaultsHaveTheirLine) {
  EXPECT_TRUE(contains(parsed("\n3\n5\n6\n", Content::rodinia),
                       "f:2: the count line says 3, but the keys after it number 2"));
  EXPECT_TRUE(contains(parsed("1000000000000\n5\n", Content::rodinia), "only 2 bytes follow"));
  EXPECT_TRUE(contains(parsed("", Content::rodinia), "is empty"));
  EXPECT_TRUE(contains(parsed("10\n20\n30\nkey\n40\n"), "f:4: \"key\" is not a whole number"));
  EXPECT_TRUE(contains(parsed("10\n20,1,2\n"), "f:2: \"20,1,2\" should hold a key, or"));
  EXPECT_TRUE(
      contains(parsed("1,2\n3\n", Content::ranges), "f:2: \"3\" should hold a low key and a high key"));
  EXPECT_TRUE(contains(parsed("1,2\n", Content::queries), "should hold one key"));
  EXPECT_TRUE(contains(parsed("9223372036854775808\n"), "out of range"));
  EXPECT_TRUE(contains(parsed("12\n1,234\n"), "f:2: \"1,234\" could be two numbers or one"));
  for (const char* grouped : {"1,000\n2,500\n", "1 000\n2 500\n", "1 200\n7\n"}) {
    EXPECT_TRUE(contains(parsed(grouped), "grouped digits")) << grouped;
  }
  EXPECT_TRUE(contains(parsed("1,000\n", Content::ranges), "grouped digits"));
  EXPECT_EQ(parsed("1,100\n2,500\n"), "1:100 2:500 ");
  EXPECT_TRUE(contains(parsed(",Key\n0,17\n1,23\n"), "f:1: the header puts \"key\" second"));
}

std::string commands_in(std::string_view contents) {
  TextReader text("c", contents);
  std::string all;
  try {
    for (const auto& [letter, operands] : parse_commands(text)) {
      all += letter + std::to_string(operands[0]) + "," + std::to_string(operands[1]) + " ";
    }
  } catch (const InputError& error) {
    return error.what();
  }
  return all;
}

TEST(CommandFile, ReadsAndRefuses) {
  EXPECT_EQ(commands_in("# first, a range\r\nJ 6 3\r\n\r\nk 10 i -4 # two\nl\nq\nnonsense"),
            "j6,3 k10,0 i-4,0 l0,0 ");
  EXPECT_TRUE(contains(commands_in("k 1\nz 5\n"), "c:2: unknown command \"z\""));
  EXPECT_TRUE(contains(commands_in("k 1 2\n"), "c:1: unknown command \"2\""));
  EXPECT_TRUE(contains(commands_in("\nj 6000\n"), "c:2: \"j 6000\" lacks a number"));
  EXPECT_TRUE(contains(commands_in("k -1\n"), "must be from 0 to"));
  EXPECT_TRUE(contains(commands_in("k 1000000000000\n"), "must be from 0 to"));
}

class BtreeProgram : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "gpu") {
      REQUIRE_GPU();
    }
  }
  Outcome btree(const std::string& arguments) const {
    return scratch.run("btree " + arguments + " --backend " + GetParam());
  }

  Scratch scratch;
};
INSTANTIATE_TEST_SUITE_P(, BtreeProgram, ::testing::Values("cpu", "gpu"),
                         [](const auto& each) { return each.param; });

TEST_P(BtreeProgram, ReproducesRodiniasOutput) {
  REQUIRE_REFERENCE();
  scratch.run("btree generate 1e6 -o mil.txt");
  const Outcome outcome =
      btree("file mil.txt command '" + testing::reference_path("rodinia/golden_command.txt") + "'");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(contains(outcome.out, "k: 10000 lookups, checked\n  stages"));
  EXPECT_TRUE(scratch.read("output.txt") ==
              testing::contents_of(testing::reference_path("rodinia/golden_output.txt")));
}

// With ten keys listed, the first draws are 8, 3, 7, 7, 9, 1.
TEST_P(BtreeProgram, LookupsSeeEarlierChanges) {
  scratch.write("keys", "10\n9\n8\n7\n7\n5\n4\n-3\n2\n1\n1\n");
  scratch.write("commands",
                "d 8\ni 3\ni 3\nk 3\nj 3 2\nl\nt\np 6\nv\ni 5000000000\nl\nx\nr -5 5\nt\nq\nf 1\n");
  const Outcome outcome = btree("file keys command commands -o -");
  EXPECT_EQ(outcome.out,
            "******starting******\n"
            "\n ******command: k count=3 \n0    -1\n1    3\n2    7\n \n"
            "\n******command: j count=3, rSize=2 \n0    6    2\n1    7    1\n2    1    3\n \n"
            "-3 1 2 3 | 4 5 7 9\n"
            "top: 3 9\nleaves: -3 1 2 3 | 4 5 7 9\n"
            "top -3..9 -> leaf 4 5 7 9\nkey 6: not found\n"
            "key 5000000000: inserted\n#0 -3 1 2 3 | #1 4 5 7 9 | #2 5000000000\n"
            "range -5 to 5: count 0\nempty tree\n");
  EXPECT_TRUE(contains(outcome.err, "ignored 3 repeated keys"));
}

TEST_P(BtreeProgram, RandomCommandsAgreeWithASet) {
  Random random(3);
  std::set<std::int64_t> keys;
  std::ostringstream commands;
  std::ostringstream expected;
  for (int i = 0; i < 3000; ++i) {
    const auto key = static_cast<std::int64_t>(random.below(400)) - 200;
    const char letter = "iidffffffffffr"[random.below(i % 500 < 400 ? 5 : 14)];
    commands << letter << " " << key << (letter == 'r' ? " 150\n" : "\n");
    if (letter == 'i') keys.insert(key);
    if (letter == 'd') keys.erase(key);
    if (letter == 'f')
      expected << "key " << key << (keys.contains(key) ? ": value " + std::to_string(key) : ": not found")
               << "\n";
    if (letter != 'r') continue;
    const auto count = std::ranges::count_if(keys, [&](auto each) { return each >= key && each <= 150; });
    expected << "range " << key << " to 150: count " << count << "\n";
  }
  scratch.write("keys", "0\n");
  scratch.write("commands", commands.str());
  EXPECT_EQ(btree("command commands file keys -o -").out, "******starting******\n" + expected.str());
}

TEST_P(BtreeProgram, FindsCountsAndScansTheSamples) {
  scratch.run("cp '" + testing::project_path("data/btree") + "'/* .");
  EXPECT_EQ(btree("find pairs.csv queries.txt").out, "42\t4200\n5\t-\n-7\t70\n9000000000\t9\n");
  EXPECT_EQ(btree("count pairs.csv ranges.csv").out, "0\t50\t5\n-100\t-8\t0\n42\t9000000000\t4\n");
  EXPECT_EQ(btree("scan pairs.csv -10 42").out, "-7\t70\n0\t1\n3\t30\n18\t180\n42\t4200\n42\t4201\n");
}

TEST(BtreeFilesProgram, LongFilesKeepTheirOrderAndLineNumbers) {
  const Scratch scratch;
  const Outcome sorted = scratch.run(
      "seq 700000 -1 2 > k && seq 2 700000 > n && paste n n > want && "
      "btree scan k 0 1e6 | cmp - want && btree find k n | cmp - want");
  EXPECT_EQ(sorted.status, 0) << sorted.out << sorted.err;
  EXPECT_TRUE(contains(scratch.run("sed -i 654321s/^/x/ k && btree scan k 0 1").err, "k:654321: "));
  const Outcome many =
      scratch.run("btree generate 5 -o five && echo k 70000 | btree file five command - -o - | tail -n 2");
  EXPECT_TRUE(contains(many.out, "69999    "));
}

TEST(BtreeFilesProgram, SaysWhenKeysOrValuesAreMissing) {
  const Scratch scratch;
  const Outcome gap = scratch.run("printf '7,70\\n8,\\n' | btree scan - 0 9");
  EXPECT_EQ(gap.out, "7\t70\n8\t8\n");
  EXPECT_TRUE(contains(gap.err, "no value for 1 of its keys"));
  EXPECT_TRUE(contains(scratch.run(": > k && btree scan k 0 9").err, "k holds no keys"));
  EXPECT_EQ(scratch.run("seq 7 9 | btree scan - 0 9").err, "");
}

TEST(BtreeFilesProgram, AFailureLosesNothing) {
  const Scratch scratch;
  scratch.write("my keys", "2\n5\n6\n");
  scratch.write("bad", "k 1\nz\n");
  scratch.write("good", "k 100000\n");
  scratch.write("output.txt", "earlier");
  EXPECT_EQ(scratch.run("btree file 'my keys' command bad").status, exit_usage);
  EXPECT_EQ(scratch.run("btree file output.txt command good").status, exit_usage);
  EXPECT_EQ(scratch.run("ulimit -f 8; btree file 'my keys' command good").status, exit_resources);
  EXPECT_EQ(scratch.read("output.txt"), "earlier");
  EXPECT_EQ(scratch.run("btree scan 'my keys' 0 9 --format list -o './my keys'").status, exit_usage);
  EXPECT_EQ(scratch.run("btree scan 'my keys' 0 9 --format rodinia").out, "5\t5\n6\t6\n");
  EXPECT_EQ(scratch.run("btree generate 1e6 > /dev/full").status, exit_resources);
  EXPECT_EQ(scratch.run("btree find - -").status, exit_usage);
}

TEST(BtreeBenchmarkProgram, EveryOperationIsChecked) {
  const Scratch scratch;
  for (const std::string operation : {"find", "count", "scan", "build", "insert", "erase"}) {
    const Outcome outcome = scratch.run(
        "btree --once --variant cpu --keys 9001 --queries 777 --bits 64 --hit-rate 0.3 "
        "--distribution clustered --json - --operation " +
        operation);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(contains(outcome.out, "\"verified\""));
  }
  for (const char* absurd : {"--keys 0", "--keys 1e12", "--hit-rate 2", "--hit-rate nan", "--queries 0"}) {
    EXPECT_EQ(scratch.run(std::string("btree ") + absurd).status, exit_usage) << absurd;
  }
}

}  // namespace
}  // namespace laurentia::btree
