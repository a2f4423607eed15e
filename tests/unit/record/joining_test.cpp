#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "unit/record/made_up.h"

namespace spent::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Joining : public testing::Test {
 protected:
  Value summary(const std::string& options = "") const { return answer(folder() + " " + options); }
  std::string folder() const { return scratch.path(); }
  /// When the first event of the function starts, in seconds.
  double first_start(const std::string& function) const {
    const Value events = answer("events -n 0 " + folder());
    for (const Value& event : *events["events"].array()) {
      if (event["name"] == Value(function)) return *event["start"].number() / 1e6;
    }
    return -1;
  }

  Scratch scratch;
};

TEST_F(Joining, UsageAloneIsCpuTimeByProgram) {
  MadeUpTask task(4);
  task.process(1, "bash").process(2, "gzip").busy(2, 0, 3).process(3, "gzip").busy(3, 0, 2, 0.5);
  task.journal().use(1, {.from = 3e6, .to = 4e6, .children_cpu = 0.25e6});
  task.write(scratch);
  EXPECT_EQ(seconds_by_row(scratch),
            (Seconds{{"gzip (unprofiled)", 4}, {"short programs under bash (unprofiled)", 0.25}}));
  EXPECT_EQ(seconds_by_row(scratch, "--by track"),
            (Seconds{{"gzip 2", 3}, {"gzip 3", 1}, {"other processes", 0.25}}));
  EXPECT_THAT(shell("spent " + folder()).out,
              HasSubstr("Profilers saw 0% of the CPU time. The rest is in gzip (4.00 s)"));
}

TEST_F(Joining, EachOfHundredsOfEqualWorkersIsATrack) {
  MadeUpTask task(2);
  for (int id = 1; id <= 300; ++id) task.process(id, "solver").busy(id, 0, 2);
  task.process(301, "date").busy(301, 0, 0.01).write(scratch);
  const Seconds tracks = seconds_by_row(scratch, "--by track");
  EXPECT_EQ(tracks.size(), 301);
  EXPECT_EQ(tracks.at("other processes"), 0.01);
}

TEST_F(Joining, RSamplesFollowTheCpuTimeOverASleep) {
  MadeUpTask(6)
      .process(1, "R")
      .busy(1, 0, 1.5)
      .busy(1, 5, 6)
      .rprof(1, 0.5, 6, {{3, 100}, {9, 100}})
      .write(scratch);
  EXPECT_EQ(seconds_by_row(scratch), (Seconds{{"R (unprofiled)", 0.5}, {"f3", 1}, {"f9", 1}}));
  EXPECT_NEAR(first_start("f3"), 0.5, 1e-6);
  EXPECT_NEAR(first_start("f9"), 5, 1e-6);
  EXPECT_EQ(summary()["recording"]["profiled_cpu_seconds"], Value(2));
}

TEST_F(Joining, RSamplesMakeUpForMissedTurnsOnlyOnASharedCore) {
  MadeUpTask(2).process(1, "R").busy(1, 0, 2, 0.5, 0.5).rprof(1, 0, 2, {{3, 60}, {4, 20}}).write(scratch);
  EXPECT_EQ(seconds_by_row(scratch), (Seconds{{"f3", 0.75}, {"f4", 0.25}}));
  const Scratch alone;
  MadeUpTask(2).process(1, "R").busy(1, 0, 2, 0.5).rprof(1, 0, 2, {{3, 60}, {4, 20}}).write(alone);
  EXPECT_EQ(seconds_by_row(alone), (Seconds{{"f3", 0.6}, {"f4", 0.2}, {"R (unprofiled)", 0.2}}));
}

TEST_F(Joining, AProcessThatWasNeverSeenDoesNotCountTwice) {
  MadeUpTask task(2);
  task.process(1, "bash")
      .rprof(2, 1, 1.5, {{3, 40}})
      .journal()
      .use(1, {.from = 1e6, .to = 2e6, .children_cpu = 0.5e6});
  task.write(scratch);
  EXPECT_EQ(seconds_by_row(scratch), (Seconds{{"f3", 0.4}, {"short programs under bash (unprofiled)", 0.1}}));
}

TEST_F(Joining, PythonThatWaitsForACoreGetsOnlyItsCpuTime) {
  MadeUpTask(1)
      .process(7, "python3")
      .busy(7, 0, 1, 0.5, 0.5)
      .stacks({.profiler = "python", .process = 7, .anchors = {{0, 0}, {1e6, 0}}},
              R"({"$schema": "https://www.speedscope.app/file-format-schema.json", "exporter": "py-spy@0.4",
                  "shared": {"frames": [{"name": "a"}, {"name": "b"}]}, "profiles": [{"type": "sampled", "unit": "seconds",
                  "name": "Thread 7 \"MainThread\"", "samples": [[0], [0], [0], [1]], "weights": [0.25, 0.25, 0.25, 0.25]}]})")
      .write(scratch);
  EXPECT_EQ(seconds_by_row(scratch), (Seconds{{"a", 0.375}, {"b", 0.125}}));
}

TEST_F(Joining, NodeGetsNoCpuTimeWhereItBlocksButTheIdleTime) {
  MadeUpTask(3, R"("cores": 1)", R"("monotonic": 5000000)")
      .process(7, "node")
      .busy(7, 0, 1)
      .stacks({.profiler = "node", .process = 7, .thread = 7},
              R"json({"nodes": [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2, 3]},
                  {"id": 2, "callFrame": {"functionName": "add"}}, {"id": 3, "callFrame": {"functionName": "wait"}}],
                  "startTime": 5000000, "endTime": 8000000, "samples": [2, 3, 3], "timeDeltas": [0, 1000000, 1000000]})json")
      .write(scratch);
  EXPECT_EQ(seconds_by_row(scratch), (Seconds{{"add", 1}}));
  EXPECT_EQ(seconds_by_row(scratch, "--metric idle"), (Seconds{{"wait", 2}}));
}

TEST_F(Joining, TasksAreTracksOnOneClockAndNoHostReachesAPage) {
  MadeUpTask(1, "", R"("rank": 0, "epoch": 1000000)")
      .process(5, "R")
      .busy(5, 0, 1)
      .rprof(5, 0, 1, {{3, 100}})
      .write(scratch);
  MadeUpTask(2, R"("exit_status": 4)", R"("rank": 1, "epoch": 3000000, "host": "node8")")
      .process(5, "R")
      .busy(5, 0, 2)
      .rprof(5, 0, 2, {{9, 200}})
      .write(scratch, "b");
  const Value tracks = answer("top --by track " + folder())["rows"];
  EXPECT_EQ(tracks[0]["name"], Value("rank 1: R 5"));
  EXPECT_EQ(tracks[0]["host"], Value("node8"));
  EXPECT_EQ(tracks[1]["rank"], Value(0));
  EXPECT_NEAR(first_start("f9"), 2, 1e-6);
  const Value facts = summary()["recording"];
  EXPECT_EQ(facts["wall_seconds"], Value(4));
  EXPECT_EQ(facts["cpu_seconds"], Value(3));
  EXPECT_EQ(facts["exit_status"], Value(4));
  EXPECT_EQ(facts["nodes"], Value(2));
  EXPECT_THAT(shell(fmt::format(R"(spent report {} -o - | grep -oP '"json":"\K[^"]+' | base64 -d | gunzip)",
                                folder()))
                  .out,
              testing::AllOf(HasSubstr("rank 1"), Not(HasSubstr("node8"))));
}

TEST_F(Joining, AProcessThatTwoTasksSawCountsOnce) {
  MadeUpTask(2).process(5, "R").busy(5, 0, 2).write(scratch);
  MadeUpTask(2, "", R"("epoch": 1)")
      .process(5, "R")
      .busy(5, 0, 2)
      .rprof(5, 0, 2, {{3, 200}})
      .write(scratch, "inner");
  EXPECT_EQ(seconds_by_row(scratch), (Seconds{{"f3", 2}}));
}

TEST_F(Joining, ARequeuedJobAddsARunAndTheLastIsShown) {
  MadeUpTask(1, R"("signal": 15)").process(5, "first").busy(5, 0, 1).write(scratch);
  MadeUpTask(2, "", R"("attempt": 1, "epoch": 9000000)")
      .process(5, "second")
      .busy(5, 0, 2)
      .write(scratch, "again");
  EXPECT_EQ(seconds_by_row(scratch), (Seconds{{"second (unprofiled)", 2}}));
  EXPECT_EQ(seconds_by_row(scratch, "--run 'attempt 1'"), (Seconds{{"first (unprofiled)", 1}}));
}

TEST_F(Joining, IdleTimeIsUnknownIfSrunStartedTheWork) {
  MadeUpTask(9, R"("cores": 64, "job_id": "5")").process(1, "srun").busy(1, 0, 1, 0.01).write(scratch);
  EXPECT_TRUE(summary()["held"].is_null());
  EXPECT_THAT(*summary()["warnings"][0]["text"].text(), HasSubstr("srun spent record"));
}

TEST_F(Joining, OneDamagedProfileOrTaskCostsOnlyItself) {
  MadeUpTask(1)
      .process(5, "R")
      .busy(5, 0, 1)
      .rprof(5, 0, 1, {{3, 100}})
      .process(6, "python3")
      .busy(6, 0, 1)
      .stacks({.profiler = "python", .process = 6}, "{\"shared\": {")
      .write(scratch);
  scratch.write("tasks/late/recording.json", "");
  EXPECT_EQ(seconds_by_row(scratch), (Seconds{{"f3", 1}, {"python3 (unprofiled)", 1}}));
  EXPECT_EQ(summary()["warnings"].array()->size(), 2U);
  EXPECT_EQ(shell("spent --strict " + folder()).status, 1);
}

TEST_F(Joining, LostUsageIsNotIdleTime) {
  MadeUpTask(2, R"("cores": 2, "cpu_seconds": 3)").write(scratch);
  EXPECT_TRUE(answer(scratch.path().native())["held"].is_null());
  EXPECT_THAT(shell("spent " + scratch.path().native()).err,
              testing::HasSubstr("usage.tsv is empty or missing"));
}

TEST_F(Joining, BlanksMayEndALineOfUsage) {
  MadeUpTask(1).write(scratch);
  scratch.write("usage.tsv", "process\t0\t5\t1\tsim \nuse\t0\t1000000\t5\t500000\t0\t0\t0\t0  \n");
  EXPECT_EQ(seconds_by_row(scratch), (Seconds{{"sim (unprofiled)", 0.5}}));
}

RC_GTEST_PROP(Journal, ADamagedOneGivesFiniteFigures, (char byte, bool cut)) {
  const Scratch scratch;
  MadeUpTask(3, R"("cores": 2)")
      .process(1, "R")
      .busy(1, 0, 1)
      .busy(1, 2, 3)
      .rprof(1, 0, 3, {{3, 150}})
      .write(scratch);
  std::string text = read_file(scratch.path() / "usage.tsv");
  const auto at = *rc::gen::inRange<std::size_t>(0, text.size());
  text[at] = *rc::gen::oneOf(rc::gen::just(byte), rc::gen::element('9', '\t', '\n', '-', 'e'));
  scratch.write("usage.tsv", cut ? text.substr(0, at) : text);
  const formats::Contents contents = load_file(scratch.path());
  for (const profile::Metric& metric : first_run(contents).metrics) RC_ASSERT(std::isfinite(metric.total()));
}

}  // namespace
}  // namespace spent::test
