// The program, as a user runs it.
#include <algorithm>

#include "polysearch/test_support.hpp"
#include "polysearch/tool/state.hpp"

namespace laurentia::polysearch {
namespace {

using testing::contains;
using testing::Outcome;

class PolysearchProgram : public ::testing::Test {
 protected:
  std::string output_of(const std::string& command) const {
    const Outcome outcome = scratch.run(command);
    EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
    return outcome.out;
  }

  void expect_refusal(const std::string& command, const std::string& cause, int status = 2) const {
    const Outcome outcome = scratch.run(command);
    EXPECT_EQ(outcome.status, status) << command;
    EXPECT_EQ(outcome.out, "") << command;
    EXPECT_TRUE(contains(outcome.err, cause));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }

  void write_shards(const std::string& search, int count) const {
    for (int i = 0; i < count; ++i) {
      output_of(search + " --shard " + std::to_string(i) + "/" + std::to_string(count) + " --output part" +
                std::to_string(i));
    }
  }

  testing::Scratch scratch;
  const std::string small = "polysearch search --width 8 --data-bits 8 --hd 5";
  const std::string medium = "polysearch search --width 14 --data-bits 40 --hd 5";
};

TEST_F(PolysearchProgram, Searches) {
  EXPECT_EQ(output_of(small), "0x9c\n0xeb\n");
  EXPECT_EQ(output_of(small + " --count"), "2\n");
  EXPECT_EQ(output_of(small + " --first 1 --notation full"), "0x139\n");
  EXPECT_EQ(output_of(small + " --max-terms 5 -o list && cat list"), "0x9c\n");
  EXPECT_EQ(output_of("polysearch search --width 11 --data-bits 26 --hd 5 --both"), "0x5d7\n0x7ae\n");
  EXPECT_TRUE(contains(output_of(small + " --json"), R"("polynomials":["0x9c","0xeb"],"count":2})"));
  const Outcome none = scratch.run("polysearch search --width 11 --data-bits 27 --hd 5");
  EXPECT_EQ(none.status, 0);
  EXPECT_EQ(none.out, "");
  EXPECT_TRUE(contains(none.err, "none exists"));
}

TEST_F(PolysearchProgram, OneSearchRefinesAnother) {
  const std::string strict = "polysearch search --width 14 --data-bits 50 --hd 6";
  EXPECT_EQ(output_of(medium + " | " + strict + " --candidates -"), output_of(strict));
  EXPECT_EQ(output_of("polysearch search --width 16 --data-bits 64 --hd 6 --candidates '" +
                      testing::project_path("data/polysearch/width16.txt") + "'"),
            "0x9b09\n0x9eb2\n");
}

TEST_F(PolysearchProgram, OnlyAWholeStateServesAsCandidates) {
  const std::string normal = small + " --notation normal";
  const std::string answer = output_of(normal + " --checkpoint state");
  EXPECT_EQ(output_of(normal + " --candidates state"), answer);
  EXPECT_EQ(output_of("cat state | " + normal + " --candidates -"), answer);
  expect_refusal("head -n 2 state | " + small + " --candidates -", "cut short");
  expect_refusal(medium + " --candidates state", "is of width 8");
  output_of(small + " --count --checkpoint counted");
  expect_refusal(small + " --candidates counted", "--count");
  StateWriter(scratch.path("begun"), {.goal = {8, 8, 5}}).commit({});
  expect_refusal(small + " --candidates begun", "unfinished");
}

TEST_F(PolysearchProgram, ALeadingZeroDoesNotMeanOctal) {
  EXPECT_EQ(output_of("polysearch search --width 011 --data-bits 026 --hd 05 --threads 08"), "0x5d7\n");
}

TEST_F(PolysearchProgram, ListsAsPeopleSaveThem) {
  for (const char* text : {"\xef\xbb\xbf"
                           "0x9c\r\n\r\n0X00EB",
                           "My list\npolynomial;name\n\"0x9c\";first\n;;\n 0xeb ;second\n0x80\n",
                           "# best\n0x9c {9,9,9}\r0xeb  # 0x1\r"}) {
    scratch.write("list", text);
    EXPECT_EQ(output_of(small + " --candidates list"), "0x9c\n0xeb\n") << text;
  }
  for (const char* text : {"\n9c\n", "\nec\n0x9c", "0x9c\nend\n", "0x9c\n0x9g", "0x9c\n0x139", "\n0x9c,0xeb",
                           "\n1,0x9c", "\nno list"}) {
    scratch.write("list", text);
    expect_refusal(small + " --candidates list", "list:2: ");
  }
}

TEST_F(PolysearchProgram, ProfilesInEveryNotation) {
  const std::string text = output_of("polysearch profile --koopman 0x8810 --data-bits 1Ki");
  for (const char* part : {"0x11021", "0x8408", "(x + 1)(x^15 + ", "period      32767", "4   32751 ",
                           "x^32767 + 1", "crc16 sum --width 16 --poly 0x1021", "HD 4 at 1024 data bits"}) {
    EXPECT_TRUE(contains(text, part));
  }
  for (const std::string same :
       {"--full 0x11021", "--normal 0x1021 --width 16", "--reversed 0x8408 --width 16"}) {
    EXPECT_EQ(output_of("polysearch profile --data-bits 1024 " + same), text);
  }
  EXPECT_TRUE(contains(output_of("polysearch profile --model xmodem --json"),
                       R"("profile":[{"hd":3,"data_bits":32751,"exact":true,"error":[0,32767]},)"));
}

TEST_F(PolysearchProgram, ALowerBoundNeverLooksExact) {
  const std::string options = " --time-limit 0 --backend cpu";
  EXPECT_TRUE(contains(output_of("polysearch profile --model CRC-64/XZ" + options), "\n5   >= "));
  EXPECT_TRUE(
      contains(output_of("polysearch profile --model CRC-64/XZ --data-bits 1e5" + options), "HD >= 4 at"));
  EXPECT_TRUE(
      contains(output_of("polysearch hdlen 0xa17870f5d4f51b49" + options), " {8589606850,8589606850,?,?,"));
}

TEST_F(PolysearchProgram, WeightsAndBest) {
  EXPECT_EQ(output_of("polysearch weights --koopman 0x8810 --data-bits 48 --max-weight 4"),
            "1\t0\n2\t0\n3\t0\n4\t84\n");
  EXPECT_TRUE(
      contains(output_of("polysearch weights --koopman 0x5 --data-bits 4 --max-weight 3 --ber 1e-200"),
               "p_undetected\t7.00000e-600\tcovers weights 1 to 3\np_heavier\t3.50000e-799\t"));
  EXPECT_TRUE(contains(output_of("polysearch weights --koopman 0x5 --data-bits 4 --max-weight 3 --json"),
                       R"({"weight":3,"count":"7"})"));
  EXPECT_EQ(output_of("polysearch best --width 4"), "3\t11\t0x9\n4\t3\t0xb\n5\t1\t0xf\n");
  EXPECT_TRUE(contains(output_of("polysearch best --width 11 --hd 5 --json"),
                       R"([{"hd":5,"data_bits":26,"polynomial":"0x5d7"}])"));
}

TEST_F(PolysearchProgram, StandsInForHdlen) {
  EXPECT_EQ(
      output_of(
          "for a in 0x9b '0x9b 4 8' 0x80 '9B 0 4' '0x9b 5 0'; do polysearch hdlen $a; done | grep -v '^#'"),
      "0x9b {118,118,4,4}\n0x9b {?,118,4,4}\n0x80 {}\n0x9b {118,118,?,?}\n0x9b {?,?,4,4}\n");
  EXPECT_EQ(output_of("printf '0x9b\\r\\n\\n80 0x5d7' | polysearch hdlen 5 5"),
            "0x9b {?,?,4,?}\n0x80 {}\n0x5d7 {?,?,26,?,?,?,?}\n");
}

TEST_F(PolysearchProgram, BadUsageGetsOneLine) {
  expect_refusal("polysearch profile 0x1021", "--normal 0x1021 --width 16 is x^16 + x^12 + x^5 + 1");
  expect_refusal("polysearch profile --koopman 34832", "decimal");
  expect_refusal("polysearch profile --normal 0x1021", "needs the width");
  expect_refusal("polysearch profile --full 0x11021 --model xmodem", "name one polynomial");
  expect_refusal("polysearch weights --koopman 0x5 --data-bits 4 --max-weight 3 --ber 2", "between 0 and 1");
  expect_refusal("polysearch search --width 65 --data-bits 8 --hd 3", "3 to 64");
  for (const std::string threads : {"1", "64"}) {
    expect_refusal("polysearch search --width 56 --data-bits 1000 --hd 8 --backend cpu --threads " + threads,
                   "--yes");
  }
  expect_refusal("polysearch best --width 48 --backend cpu", "--yes");
  expect_refusal("polysearch hdlen 0x9b 4", "not a Hamming distance");
  expect_refusal("polysearch --width 16", "--data-bits");
  expect_refusal(small + " --shard 4/4", "from 0 to N - 1");
  expect_refusal(small + " --shard auto -o part", "needs mpirun or srun");
  expect_refusal(small + " --candidates missing", "missing");
}

TEST_F(PolysearchProgram, NeverDestroysAFileOrHidesAFailedWrite) {
  scratch.write("list", "0x9c\n");
  expect_refusal(small + " --candidates list -o ./list", "would replace");
  expect_refusal(small + " --candidates list --checkpoint list", "would replace");
  expect_refusal(small + " --checkpoint list", "not a checkpoint");
  expect_refusal("polysearch merge list -o list", "would replace");
  expect_refusal("ulimit -f 1; " + medium + " -o list", "cannot write", 3);
  expect_refusal(small + " > /dev/full", "cannot write", 3);
  EXPECT_EQ(scratch.read("list"), "0x9c\n");
}

TEST_F(PolysearchProgram, ShardsMergeIntoTheWholeAnswer) {
  for (const std::string options : {"", " --count", " --first 100", " --both --max-terms 7"}) {
    write_shards(medium + options, 3);
    EXPECT_EQ(output_of("polysearch merge part2 part0 part1"), output_of(medium + options)) << options;
    EXPECT_EQ(output_of("polysearch merge part? --json --notation normal"),
              output_of(medium + options + " --json --notation normal"));
  }
}

TEST_F(PolysearchProgram, MergeRefusesAnUnsoundSet) {
  write_shards(medium, 3);
  output_of(medium + " --both --shard 1/3 -o other; sed 3d part1 > short");
  expect_refusal("polysearch merge part0 part2", "shard 1/3 is missing");
  expect_refusal("polysearch merge part? part1", "shard 1 is repeated");
  expect_refusal("polysearch merge part0 other part2", "both 1, not 0");
  expect_refusal("polysearch merge part0 short part2", "damaged");
}

TEST_F(PolysearchProgram, ShardsUnderLaunchers) {
  output_of("for i in 0 1; do SLURM_PROCID=$i SLURM_LOCALID=$i SLURM_STEP_NUM_TASKS=2 " + medium +
            " --shard auto -o slurm; done");
  EXPECT_EQ(output_of("polysearch merge slurm.0 slurm.1"), output_of(medium));
  if (scratch.run("command -v mpirun").status != 0) GTEST_SKIP() << "needs mpirun";
  output_of("mpirun --allow-run-as-root --oversubscribe -n 3 " + medium +
            " --shard auto -o mpi --checkpoint state");
  EXPECT_EQ(output_of("polysearch merge mpi.0 mpi.1 mpi.2"), output_of(medium));
  EXPECT_TRUE(scratch.has("state.2"));
}

TEST_F(PolysearchProgram, ResumesAfterASignalOrAFullDisk) {
  const std::string search = "polysearch search --width 20 --data-bits 120 --hd 5 --backend cpu --threads 1";
  const std::string whole = output_of(search);
  const std::string saving = search + " --checkpoint state";
  // A job that sh puts in the background ignores SIGINT unless it is told otherwise.
  for (const char* signal : {"INT", "KILL"}) {
    scratch.run(
        "rm -f state; env --default-signal=INT " + saving +
        " -o list & until grep -qs 'tested [1-9]' state || ! kill -0 $!; do sleep 0.02; done; kill -s " +
        signal + " $!; wait");
    EXPECT_TRUE(output_of(saving) == whole) << signal;
  }
  EXPECT_EQ(scratch.run("rm state; ulimit -f 200; " + saving + " > /dev/null").status, 3);
  EXPECT_TRUE(output_of(saving) == whole);
  EXPECT_TRUE(output_of(saving) == whole);
}

TEST_F(PolysearchProgram, AForeignOrDamagedCheckpointIsLeftAlone) {
  output_of(medium + " --checkpoint state");
  const std::string sound = scratch.read("state");
  expect_refusal(small + " --checkpoint state", "another search: it has width 14, not 8");
  expect_refusal("echo 0x2001 | " + medium + " --candidates - --checkpoint state", "other candidates");
  EXPECT_EQ(scratch.read("state"), sound);
  std::string newer = sound;
  newer[newer.find('1')] = '2';
  for (const auto& [text, cause] :
       {std::pair{sound.substr(0, sound.rfind('#')), "cut short"}, {newer, "version \"2\""}}) {
    scratch.write("state", text);
    expect_refusal(medium + " --checkpoint state", cause);
    EXPECT_EQ(scratch.read("state"), text);
  }
}

TEST_F(PolysearchProgram, BenchmarksAPresetAndOneSearch) {
  EXPECT_TRUE(contains(output_of("polysearch --preset tiny --once"), "best-w11"));
  EXPECT_TRUE(contains(output_of("polysearch --width 12 --data-bits 40 --hd 4 --once --json -"), "verified"));
}

}  // namespace
}  // namespace laurentia::polysearch
