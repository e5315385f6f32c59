// The program, and through it the command line that every benchmark shares. The header's own tests
// are in common/.
#include <algorithm>

#include "util/testing.hpp"

namespace laurentia::testing {
namespace {

TEST(ForallProgram, EveryVariantIsVerified) {
  const Scratch scratch;
  for (const char* arguments :
       {"--preset tiny", "--n 0 --time-limit 0.01", "--n 1025 --once", "--n 3,1,70 --once"}) {
    const Outcome outcome = scratch.run(std::string("forall --csv - ") + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(outcome.out.starts_with("benchmark,case,"));
    EXPECT_TRUE(contains(outcome.out, ",cpu,verified,"));
    EXPECT_TRUE(contains(outcome.out, have_gpu() ? ",gpu,verified," : ",gpu,skipped,"));
  }
}

TEST(ForallProgram, BadUsageIsOneLineAndNoFile) {
  const Scratch scratch;
  const std::vector<std::tuple<const char*, int, const char*>> attempts{
      {"--frobnicate", 2, "--frobnicate"},
      {"--n banana", 2, "not a size"},
      {"--n 1e30", 2, "too large"},
      {"--n 1,2", 2, "three sides"},
      {"--n 1e13 --variant cpu", 3, "needed"},
      {"--device 99", 2, "no such device"},
      {"--case nope", 2, "nope"},
      {"--variant nope", 2, "nope"},
      {"--preset huge", 2, "huge"},
      {"--reps 0", 2, "--reps"},
      {"--csv no/such.csv", 2, "cannot write"},
      {"--csv ./r.json", 2, "would replace"},
      {"--n 9 --variant cpu >/dev/full", 3, "No space left"}};
  for (const auto& [arguments, status, cause] : attempts) {
    const Outcome outcome = scratch.run(std::string("forall --json r.json ") + arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_TRUE(contains(outcome.err, cause));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    EXPECT_EQ(scratch.run("ls -A").out, ".err\n.out\n") << arguments;
  }
}

TEST(ForallProgram, ListsHelpsAndTellsItsVersion) {
  const Scratch scratch;
  EXPECT_EQ(scratch.run("forall --list --case add-3d").out, "add-3d\tbaseline,may-alias,gpu,cpu,transform\n");
  EXPECT_TRUE(contains(scratch.run("forall --help").out, "Examples:"));
  EXPECT_TRUE(contains(scratch.run("forall --version").out, "(Laurentia) "));
}

}  // namespace
}  // namespace laurentia::testing
