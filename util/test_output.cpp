#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "util/output.hpp"
#include "util/status.hpp"
#include "util/testing.hpp"

namespace laurentia {
namespace {

namespace fs = std::filesystem;

class OutputFile : public ::testing::Test {
 protected:
  void expect_untouched() const {
    EXPECT_EQ(scratch.read("file"), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path("")), {}), 1);
  }

  void write_much() const {
    Output output(path);
    output.write(std::string(1 << 20, 'x'));
    if (signal != 0) std::raise(signal);
  }

  testing::Scratch scratch;
  std::string path = scratch.write("file", "old");
  int signal = 0;
};

TEST_F(OutputFile, WithoutACommitNothingChanges) {
  write_much();
  expect_untouched();
}

TEST_F(OutputFile, AnInterruptLeavesNothingBehind) {
  signal = SIGTERM;
  EXPECT_EXIT(write_much(), ::testing::KilledBySignal(SIGTERM), "");
  expect_untouched();
}

TEST_F(OutputFile, KeepsLinksAndPermissions) {
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(path, scratch.path("link"));
  write_file(scratch.path("link"), "new");
  EXPECT_EQ(scratch.read("file"), "new");
  EXPECT_TRUE(fs::is_symlink(scratch.path("link")));
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(OutputFile, ALinkMayPointToANewFile) {
  fs::create_symlink("target", scratch.path("link"));
  write_file(scratch.path("link"), "new");
  EXPECT_EQ(scratch.read("target"), "new");
}

TEST_F(OutputFile, ADescriptorIsWrittenWhereItStands) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_APPEND);
  const std::string name = "/dev/fd/" + std::to_string(descriptor);
  fs::create_symlink(name, scratch.path("link"));
  write_file(name, " and");
  write_file(scratch.path("link"), " new");
  close(descriptor);
  EXPECT_EQ(scratch.read("file"), "old and new");
}

TEST_F(OutputFile, FailuresAreErrors) {
  EXPECT_THROW(write_file("/dev/full", "x"), ResourceError);
  EXPECT_THROW(Output(scratch.path("absent/file")), InputError);
  EXPECT_THROW(Output(scratch.path("")), InputError);
}

TEST_F(OutputFile, AnInputIsKnownUnderAnyName) {
  fs::create_hard_link(path, scratch.path("twin"));
  EXPECT_THROW(require_distinct(scratch.path("twin"), {path}), InputError);
  EXPECT_THROW(require_distinct(scratch.path("./new"), {scratch.path("new")}), InputError);
  EXPECT_NO_THROW(require_distinct(scratch.path("new"), {path}));
}

}  // namespace
}  // namespace laurentia
