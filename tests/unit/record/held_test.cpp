#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "profile/tracks.h"
#include "unit/record/made_up.h"

namespace spent::test {
namespace {

using profile::Activity;
using testing::HasSubstr;

class HeldTime : public testing::Test {
 protected:
  /// On four cores: line 3 alone for 6 s, line 9 on all four for 2 s, and a sleep of 2 s.
  static MadeUpTask serial_then_parallel(const std::string& run = "") {
    MadeUpTask task(10, R"("cores": 4)" + run);
    task.process(1, "R").busy(1, 0, 6).rprof(1, 0, 6, {{3, 600}});
    for (int worker = 2; worker <= 5; ++worker)
      task.process(worker, "R").busy(worker, 6, 8).rprof(worker, 6, 8, {{9, 200}});
    return task;
  }
  Value summary() const { return answer(scratch.path()); }
  double part(const char* name) const { return *summary()["held"]["parts"][name].number(); }
  std::string finding(const std::string& rule) const {
    const Value all = summary()["findings"];
    for (const Value& one : *all.array()) {
      if (one["rule"] == Value(rule)) return *one["text"].text();
    }
    return "";
  }
  Value priced(const std::string& row, const std::string& options) const {
    const Scratch logs;
    return answer(fmt::format("top --by line {} --jobs {} {}", scratch.path().native(),
                              logs.write("log", "JobID|JobName|State|Elapsed|NCPUS|TotalCPU\n" + row + "\n"),
                              options));
  }

  Scratch scratch;
};

TEST_F(HeldTime, IdleCoresGoToTheLineThatTheyWaitedFor) {
  serial_then_parallel().write(scratch);
  EXPECT_EQ(summary()["held"]["core_seconds"], Value(40));
  EXPECT_NEAR(part("working"), 14, 1e-9);
  EXPECT_NEAR(part("idle"), 26, 1e-9);
  EXPECT_EQ(seconds_by_row(scratch, "--metric idle"), (Seconds{{"f3", 18}, {"(waiting)", 8}}));
  EXPECT_EQ(seconds_by_row(scratch, "--metric held"), (Seconds{{"f3", 24}, {"f9", 8}, {"(waiting)", 8}}));
  EXPECT_EQ(
      summary()["held"]["verdict"],
      Value(
          "sim.R:3 ran on one core for 60% of the run while 3 waited: 18.0 of the 26.0 idle core-seconds."));
  EXPECT_THAT(finding("serial"), HasSubstr("2.3×"));  // 14 s of work, 6 of them serial.
  EXPECT_EQ(finding("uneven"), "");
}

TEST_F(HeldTime, EstimatesKeepTheSerialPhaseAndTheSleep) {
  serial_then_parallel().write(scratch);
  std::map<double, double> walls;
  const Value estimates = summary()["held"]["estimates"];
  for (const Value& estimate : *estimates.array())
    walls[*estimate["cores"].number()] = std::round(*estimate["wall_seconds"].number() * 100) / 100;
  EXPECT_EQ(walls, (std::map<double, double>{{1, 16}, {2, 12}, {4, 10}, {8, 9}}));
  EXPECT_EQ(estimates[0]["advised"], Value(true));
}

TEST_F(HeldTime, WithoutAnAllocationTheCoresAreTheMostKeptBusy) {
  MadeUpTask(4)
      .process(1, "a")
      .busy(1, 0, 1)
      .busy(1, 1, 2)
      .busy(1, 2, 4)
      .process(2, "b")
      .busy(2, 1, 2)
      .process(3, "c")
      .busy(3, 1, 2, 0.5)
      .write(scratch);
  EXPECT_EQ(summary()["held"]["cores"], Value(3));
}

TEST_F(HeldTime, ProgramsThatTakeTurnsHoldOneCore) {
  // The script works for 6 of its 10 seconds, and waits for its child in the other 4.
  MadeUpTask(10).process(1, "script").busy(1, 0, 10, 0.6).process(2, "child").busy(2, 3, 7).write(scratch);
  EXPECT_EQ(summary()["held"]["cores"], Value(1));
  const auto contents = load_file(scratch.path());
  const auto& counters = first_run(contents).timeline.counters;
  const auto busy = std::ranges::find(counters, profile::Level::busy_cores, &profile::Counter::level);
  ASSERT_NE(busy, counters.end());
  EXPECT_THAT(busy->values, testing::Each(testing::DoubleNear(1, 1e-9)));
}

TEST_F(HeldTime, AGapInTheSamplesIsNoSecondCore) {
  std::string text;
  for (int tick = 1; tick <= 100; ++tick)
    text += fmt::format("heat 1/1 {:.6f}: 10000000 cpu-clock:\n\t3f0 relax (/a/heat)\n\n", tick / 100.0);
  MadeUpTask(2).process(1, "heat").busy(1, 0, 2).stacks({.profiler = "perf"}, text).write(scratch);
  EXPECT_EQ(summary()["held"]["cores"], Value(1));
  EXPECT_NEAR(part("unprofiled"), 1, 1e-6);
  EXPECT_NEAR(part("idle"), 0, 1e-6);
}

TEST_F(HeldTime, ThreadsThatWaitForACoreAreStarvedOrTooMany) {
  MadeUpTask(2, R"("cores": 2)")
      .process(1, "a")
      .busy(1, 0, 2, 0.5, 0.5)
      .process(2, "a")
      .busy(2, 0, 2, 0.5, 0.5)
      .write(scratch);
  EXPECT_NEAR(part("starved"), 2, 1e-9);
  EXPECT_NEAR(part("idle"), 0, 1e-9);
  EXPECT_THAT(finding("starved"), HasSubstr("fewer than its 2 cores"));

  MadeUpTask crowd(2, R"("cores": 1)");
  for (int id = 1; id <= 4; ++id) crowd.process(id, "a").busy(id, 0, 2, 0.25, 0.75);
  crowd.write(scratch);
  EXPECT_THAT(finding("oversubscribed"), HasSubstr("about 4 threads had work for 1 core"));
}

TEST_F(HeldTime, SpinningIsChargedToTheRankThatStillWorks) {
  std::string text;
  for (int tick = 1; tick <= 100; ++tick) {
    for (const int id : {1, 2}) {
      text += fmt::format("heat {0}/{0} {1:.6f}: 10000000 cpu-clock:\n", id, tick / 100.0);
      text += id == 2 && tick > 25
                  ? "\t1f0 sched_yield (/lib/libc.so.6)\n\t2f0 [unknown] (/lib/libmpi.so.40)\n"
                  : "\t3f0 relax (/a/heat)\n";
      text += "\t4f0 main (/a/heat)\n\n";
    }
  }
  MadeUpTask(1, R"("cores": 2)")
      .process(1, "heat")
      .busy(1, 0, 1)
      .process(2, "heat")
      .busy(2, 0, 1)
      .stacks({.profiler = "perf"}, text)
      .write(scratch);
  EXPECT_NEAR(part("spinning"), 0.75, 1e-6);
  EXPECT_EQ(seconds_by_row(scratch, "--metric held"), (Seconds{{"relax", 2}}));
  EXPECT_THAT(finding("uneven"), HasSubstr("heat 1 did 1.00 s and heat 2 only 250 ms"));
}

TEST_F(HeldTime, WaitingNamesWhatWasReadMeanwhile) {
  MadeUpTask task(10);
  task.process(1, "cp").journal().use(1, {.from = 0, .to = 10e6, .cpu = 1e6, .read = 3 << 20});
  task.write(scratch);
  EXPECT_THAT(finding("waiting"), testing::AllOf(HasSubstr("90% of the run"), HasSubstr("read 3.00 MiB")));
}

TEST_F(HeldTime, AnIdleGpuNamesTheLineAndAnUnknownOneIsNotIdle) {
  for (const double percent : {0.0, static_cast<double>(NAN)}) {
    MadeUpTask task = serial_then_parallel();
    task.journal().gpu(0, {5.99e6, percent, 0});
    task.journal().gpu(0, {10e6, 90, 0});
    task.write(scratch);
    EXPECT_EQ(finding("idle-gpu"),
              percent == 0 ? "The GPU is idle for 60% of the run (6.00 s), 100% of that in sim.R:3." : "");
  }
}

TEST_F(HeldTime, MemoryThatClimbsIsSetAgainstTheLimit) {
  MadeUpTask task(40, R"("memory_limit_bytes": 52428800)");
  task.process(1, "a");
  for (int second = 0; second < 40; ++second) task.busy(1, second, second + 1, 1, 0, (second + 1) << 20);
  task.write(scratch);
  EXPECT_THAT(finding("memory-limit"), HasSubstr("40.0 MiB of the job's 50.0 MiB (80%)"));
}

TEST_F(HeldTime, EachElementOfAnArrayHoldsItsOwnCores) {
  MadeUpTask(2, R"("cores": 2, "job_id": "7_1")").process(1, "a").busy(1, 0, 2).write(scratch);
  MadeUpTask(3, R"("cores": 2, "job_id": "7_2")", R"("epoch": 60000000)")
      .process(1, "b")
      .busy(1, 0, 3, 2)
      .write(scratch, "b");
  EXPECT_NEAR(*summary()["held"]["core_seconds"].number(), 10, 1e-9);
  EXPECT_EQ(seconds_by_row(scratch, "--metric idle"), (Seconds{{"a (unprofiled)", 2}}));
}

TEST_F(HeldTime, JobsWithTheSameCoresHaveTheirIdleHoursSharedToo) {
  serial_then_parallel().write(scratch);
  const Value same = priced("1|sim|COMPLETED|10:00:00|4|14:00:00", "--job-name sim");
  EXPECT_NEAR(*same["rows"][0]["core_hours"].number(), 8, 1e-6);
  EXPECT_NEAR(*same["rows"][1]["core_hours"].number(), 24, 1e-6);
  ASSERT_EQ(same["bill"]["rest"].array()->size(), 1U);
  EXPECT_NEAR(*same["bill"]["rest"][0]["core_hours"].number(), 8, 1e-6);  // The sleep.

  const Value wider = priced("1|sim|COMPLETED|10:00:00|8|14:00:00", "--job-name sim");
  EXPECT_NEAR(*wider["rows"][1]["core_hours"].number(), 6, 1e-6);
  EXPECT_EQ(wider["bill"]["shared_idle_core_hours"], Value(0));
}

TEST_F(HeldTime, InItsOwnJobARecordingGetsOnlyTheIdleTimeThatItCovers) {
  serial_then_parallel(R"(, "job_id": "1", "cpu_seconds": 14)").write(scratch);
  const Value top = priced("1|sim|COMPLETED|00:00:20|4|00:00:14", "");
  EXPECT_NEAR(*top["rows"][1]["core_hours"].number() * 3600, 24, 1e-4);
  EXPECT_EQ(top["bill"]["rest"][1]["item"], Value("idle"));
  EXPECT_NEAR(*top["bill"]["rest"][1]["core_hours"].number() * 3600, 40, 1e-4);
}

RC_GTEST_PROP(HeldParts, AddUpAndTheIdleMetricHasTheIdleAndSpinningParts, ()) {
  const auto tenths = [](int most) { return *rc::gen::inRange(0, most + 1) / 10.0; };
  const Scratch scratch;
  const int cores = *rc::gen::inRange(0, 6);
  MadeUpTask task(3, cores == 0 ? "" : fmt::format(R"("cores": {})", cores));
  std::string perf;
  for (int id = *rc::gen::inRange(1, 6); id > 0; --id) {
    const double from = tenths(14);
    const double to = from + 0.1 + tenths(14);
    task.process(id, "p").busy(id, from, to, tenths(10), tenths(5));
    if (*rc::gen::arbitrary<bool>()) task.rprof(id, from, to, {{id, *rc::gen::inRange(1, 100)}});
    for (int samples = *rc::gen::inRange(0, 9); samples > 0; --samples) {
      perf += fmt::format("p {0}/{0} {1:.6f}: 50000000 cpu-clock:\n\t1f0 {2} (/a/p)\n\n", id, tenths(30),
                          *rc::gen::element<std::string>("work", "opal_progress"));
    }
  }
  if (!perf.empty()) task.stacks({.profiler = "perf"}, perf);
  task.write(scratch);

  const formats::Contents contents = load_file(scratch.path());
  const profile::Profile& run = first_run(contents);
  const profile::Held& held = *run.held;
  const auto is_near = [&](double one, double other) {
    return std::abs(one - other) < 1e-9 * held.core_time;
  };
  RC_ASSERT(std::ranges::min(held.parts) > -1e-6);
  RC_ASSERT(is_near(std::accumulate(held.parts.begin(), held.parts.end(), 0.0), held.cores * held.wall));
  RC_ASSERT(is_near(run.metric("idle").total(), held[Activity::idle] + held[Activity::spinning]));
  RC_ASSERT(is_near(run.metric("held").total() + held[Activity::starved], held.core_time));
  const std::vector<double> tracks = track_totals(run, run.metric("held"));
  RC_ASSERT(is_near(std::accumulate(tracks.begin(), tracks.end(), 0.0), run.metric("held").total()));
}

}  // namespace
}  // namespace spent::test
