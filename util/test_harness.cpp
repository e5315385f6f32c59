#include <chrono>
#include <nlohmann/json.hpp>
#include <thread>

#include "common/host.hpp"
#include "util/benchmark.hpp"
#include "util/status.hpp"
#include "util/testing.hpp"
#include "util/verify.hpp"

namespace laurentia {
namespace {

using Timer = Run;  // inside a fixture, Run names a function of GoogleTest's
using nlohmann::json;
using testing::contains;

struct Answer : Problem {
  void poison() override { poison_all(got); }
  Mismatch check() const override { return compare(got, std::array{42}); }
  std::array<int, 1> got{};
};

void right(Answer& answer, Timer& run) {
  run.kernel([&] { answer.got[0] = 42; });
}

class Harness : public ::testing::Test {
 protected:
  Harness() {
    settings.reps = 3;
    settings.json = scratch.path("r.json");
    settings.csv = scratch.path("r.csv");
  }

  // Runs a right variant and then `body`, whose row is returned.
  json after_a_right_one(std::function<void(Answer&, Timer&)> body, Backend backend = Backend::cpu,
                         const std::function<void(Answer&, Timer&)>& first = right) {
    const std::vector<Variant<Answer>> variants{
        {"good", Role::baseline, backend, first},
        {"other", Role::tuned, backend, std::move(body), "", device_bytes}};
    const auto cases = [&](const Settings&) { return std::vector{make_case(info, variants)}; };
    ::testing::internal::CaptureStdout();
    ::testing::internal::CaptureStderr();
    FirstError error;
    error.guard([&] { status = run_benchmark({"test", cases}, settings); });
    table = ::testing::internal::GetCapturedStdout();
    complaints = ::testing::internal::GetCapturedStderr();
    error.rethrow();
    return json::parse(scratch.read("r.json"))["results"][1];
  }

  void expect_no_timing(const json& row, const char* word, int exit_status) const {
    EXPECT_EQ(row["status"], word);
    for (const char* field : {"kernel_s", "run_s", "total_s", "stages_s"}) EXPECT_FALSE(row.contains(field));
    EXPECT_EQ(status, exit_status);
    EXPECT_TRUE(contains(complaints, row["reason"]));
  }

  testing::Scratch scratch;
  Settings settings;
  CaseInfo info{.name = "case", .bytes = 4, .items = 1};
  std::uint64_t device_bytes = 0;
  int status = -1;
  std::string table, complaints;
};

TEST_F(Harness, ARightAnswerIsTimed) {
  const json row = after_a_right_one(right);
  EXPECT_EQ(status, exit_ok);
  EXPECT_EQ(row["status"], "verified");
  EXPECT_EQ(row["run_s"]["samples"].size(), 3);
  EXPECT_TRUE(contains(table, "vs good"));
}

TEST_F(Harness, AWrongAnswerIsNot) {
  const json row = after_a_right_one([](Answer& answer, Timer&) { answer.got[0] = 41; });
  expect_no_timing(row, "wrong", exit_wrong);
  EXPECT_EQ(row["reason"], "at index 0: got 41, expected 42");
}

TEST_F(Harness, WritingNothingDoesNotInheritTheLastAnswer) {
  expect_no_timing(after_a_right_one([](Answer&, Timer&) {}), "wrong", exit_wrong);
}

TEST_F(Harness, EverySampleIsChecked) {
  int calls = 0;
  expect_no_timing(after_a_right_one([&](Answer& answer, Timer&) { answer.got[0] = ++calls == 3 ? 0 : 42; }),
                   "wrong", exit_wrong);
}

TEST_F(Harness, AThrowIsAFailure) {
  expect_no_timing(after_a_right_one([](Answer&, Timer&) { throw ResourceError("planted"); }), "failed",
                   exit_resources);
}

auto through_device(bool writes) {
  return [writes](Answer& answer, Timer& run) {
    DeviceBuffer<int> output = run.output<int>(1);
    run.kernel([&] { writes ? output.upload(std::array{42}, run.stream()) : void(); });
    output.download(answer.got, run.stream());
    run.enter(Stage::free);
  };
}

TEST_F(Harness, ReusedDeviceMemoryDoesNotHoldTheLastAnswer) {
  REQUIRE_GPU();
  expect_no_timing(after_a_right_one(through_device(false), Backend::gpu, through_device(true)), "wrong",
                   exit_wrong);
  EXPECT_EQ(json::parse(scratch.read("r.json"))["results"][0]["cache"], "flushed");
}

TEST_F(Harness, StagesAddUpAndUntimedWorkIsLeftOut) {
  Stopwatch whole;
  double untimed_s = 0;
  settings.reps.reset();
  settings.once = true;
  const json row = after_a_right_one([&](Answer& answer, Timer& run) {
    whole.lap();
    for (const Stage stage : {Stage::alloc, Stage::copy_in, Stage::free}) {
      run.enter(stage);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    run.untimed([&] {
      const Stopwatch clock;
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
      untimed_s = clock.seconds();
    });
    right(answer, run);
  });
  double sum = 0;
  for (const json& seconds : row["stages_s"]) sum += seconds.get<double>();
  EXPECT_NEAR(sum, row["total_s"]["median"].get<double>(), 1e-4 * sum);
  EXPECT_GE(row["stages_s"]["alloc"], 1e-3);
  EXPECT_LE(sum, whole.seconds() - untimed_s + 0.1);
}

TEST_F(Harness, OnceLaunchesOnce) {
  settings.reps.reset();
  settings.once = true;
  int launches = 0;
  after_a_right_one(
      [&](Answer& answer, Timer& run) { run.kernel([&] { answer.got[0] = 41 + ++launches; }); });
  EXPECT_EQ(launches, 1);
  EXPECT_EQ(status, exit_ok);
}

TEST_F(Harness, WithoutAGpuItsRowsAreSkippedOrRequired) {
  if (have_gpu()) GTEST_SKIP() << "needs a machine without a GPU";
  EXPECT_EQ(after_a_right_one(right, Backend::gpu)["status"], "skipped");
  EXPECT_EQ(status, exit_ok);
  EXPECT_EQ(std::ranges::count(complaints, '\n'), 1);
  settings.require_gpu = true;
  EXPECT_THROW(after_a_right_one(right), ResourceError);
}

TEST_F(Harness, ACaseTooLargeIsSkippedUnlessAskedFor) {
  info.host_bytes = std::uint64_t{1} << 50;
  settings.cases = {"case"};
  EXPECT_THROW(after_a_right_one(right), ResourceError);
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path("")));
  settings.cases = {};
  EXPECT_TRUE(contains(after_a_right_one(right)["reason"], "1 PiB needed"));
}

TEST_F(Harness, AVariantTooLargeIsSkippedUnlessAskedFor) {
  REQUIRE_GPU();
  device_bytes = std::uint64_t{1} << 50;
  settings.cases = {"case"};
  EXPECT_TRUE(contains(after_a_right_one(right, Backend::gpu)["reason"], "1 PiB needed"));
  settings.variants = {"other"};
  EXPECT_THROW(after_a_right_one(right, Backend::gpu), ResourceError);
}

TEST_F(Harness, UsersTextStaysText) {
  info.name = "=<b>\"1\",\xff";
  EXPECT_EQ(after_a_right_one(right)["case"], "=<b>\"1\",\xef\xbf\xbd");
  EXPECT_TRUE(contains(scratch.read("r.csv"), "\ntest,\"'=<b>\"\"1\"\",\xff\",other,verified,"));
}

}  // namespace
}  // namespace laurentia
