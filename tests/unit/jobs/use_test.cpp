// What a job used and how it ended: measured, only a lower bound, or unknown.
#include "jobs/findings.h"
#include "logs.h"

namespace spent::jobs {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

/// A job of an hour on 8 cores and 64 GiB. `job` and each step give
/// `id|State|Elapsed|NNodes|NTasks|TotalCPU|MaxRSS|TRESUsageInTot`.
formats::Contents job_with(const std::string& job, const std::vector<std::string>& steps) {
  std::string text =
      "AllocCPUS|ReqMem|JobID|State|Elapsed|NNodes|NTasks|TotalCPU|MaxRSS|TRESUsageInTot\n8|64G|" + job +
      "\n";
  for (const std::string& step : steps) text += "8||" + step + "\n";
  return read_log(text);
}

void expect_nothing_rests_on_cpu(const formats::Contents& log) {
  const Usage usage = usage_of(log);
  EXPECT_FALSE(usage.cpu.value());
  EXPECT_FALSE(usage.idle_core_seconds.value());
  EXPECT_EQ(usage.unmeasured_core_seconds(), 8 * 3600);
  for (const Finding& finding : findings(Selection(*log.jobs))) EXPECT_EQ(finding.rule, "untouched-memory");
}

TEST(Use, ZeroThatWasNotGatheredIsUnknown) {
  const auto log =
      job_with("1|COMPLETED|01:00:00|1||00:00:00||", {"1.batch|COMPLETED|01:00:00|1|1|00:00:00|0|"});
  EXPECT_FALSE(job_in(log, "1").cpu_seconds);
  EXPECT_FALSE(job_in(log, "1").mem_used_bytes);
  expect_nothing_rests_on_cpu(log);
  const auto torque = [](const char* memory) {
    return job_in(
        read_log(end_record("1", fmt::format("resources_used.cput=0 resources_used.mem={}", memory))), "1");
  };
  EXPECT_FALSE(torque("0kb").cpu_seconds);
  EXPECT_EQ(torque("900kb").cpu_efficiency(), 0);
}

TEST(Use, AStepThatWasNotSeenLeavesALowerBound) {
  const auto lost =
      job_with("1|COMPLETED|01:00:00|1||00:00.021||",
               {"1.batch|COMPLETED|01:00:00|1|1|00:00.021|8M|", "1.0|COMPLETED|01:00:00|1|8|00:00:00||"});
  EXPECT_TRUE(job_in(lost, "1").cpu_is_lower_bound);
  EXPECT_TRUE(job_in(lost, "1").mem_is_lower_bound);
  expect_nothing_rests_on_cpu(lost);
  const auto through_ssh =
      job_with("1|COMPLETED|01:00:00|4||01:58:00||", {"1.batch|COMPLETED|01:00:00|1|1|01:58:00|2G|"});
  expect_nothing_rests_on_cpu(through_ssh);
  const auto brief =
      job_with("1|COMPLETED|01:00:00|1||04:00:00||",
               {"1.batch|COMPLETED|01:00:00|1|1|04:00:00|16G|", "1.0|COMPLETED|00:00:04|1|8|00:00:00||"});
  EXPECT_EQ(job_in(brief, "1").cpu_efficiency(), 0.5);
  EXPECT_EQ(job_in(brief, "1").mem_efficiency(), 0.25);
}

TEST(Use, MemoryIsABoundWithoutTasksOrBesideOtherSteps) {
  const std::string job = "1|COMPLETED|01:00:00|1||07:00:00||";
  for (const auto& log : {job_with(job, {"1.0|COMPLETED|01:00:00|1||07:00:00|4G|"}),
                          job_with(job, {"1.0|COMPLETED|01:00:00|1|1|03:30:00|4G|",
                                         "1.1|COMPLETED|01:00:00|1|1|03:30:00|4G|"})}) {
    EXPECT_EQ(job_in(log, "1").mem_used_bytes.number(), 4 * kGiB);
    EXPECT_FALSE(usage_of(log).memory.value());
    EXPECT_THAT(findings(Selection(*log.jobs)), IsEmpty());
  }
  const auto in_turn =
      job_with(job, {"1.0|COMPLETED|00:30:00|1|1|03:30:00|4G|", "1.1|COMPLETED|00:30:00|1|1|03:30:00|4G|"});
  EXPECT_EQ(findings(Selection(*in_turn.jobs)).at(0).rule, "untouched-memory");
}

TEST(Use, AFigureIsTakenFromAnotherColumn) {
  const auto one = [](const std::string& columns, const std::string& row, const std::string& step = "") {
    return job_in(read_log("JobID|Elapsed|" + columns + "\n1|01:00:00|" + row + "\n" +
                           (step.empty() ? "" : "1.0|01:00:00|" + step + "\n")),
                  "1");
  };
  EXPECT_EQ(one("UserCPU|SystemCPU", "02:00:00|30:00.000").measured_cpu_seconds(), 9000);
  EXPECT_TRUE(one("UserCPU", "02:00:00").cpu_is_lower_bound);
  EXPECT_EQ(
      one("TotalCPU|TRESUsageInTot", "00:00:00|", "00:00:00|cpu=03:00:00,mem=1G").measured_cpu_seconds(),
      10800);
  EXPECT_EQ(one("NTasks|AveCPU", "|", "4|00:10:00").measured_cpu_seconds(), 2400);
  EXPECT_EQ(one("NTasks|AveRSS", "|", "4|1G").measured_mem_bytes(), 4 * kGiB);
  EXPECT_EQ(*one("CPUTime", "06:00:00").cores, 6U);
  EXPECT_EQ(*one("NodeList", "n[1-3]").nodes, 3U);
  EXPECT_EQ(*one("AllocTRES|AllocGRES", "cpu=8,mem=1G|gpu:a100:2").gpus, 2U);
  EXPECT_EQ(*one("NNodes|ReqGRES", "3|gpu:2").gpus, 6U);
  EXPECT_EQ(one("ReqTRES", "cpu=1,mem=2G").mem_requested_bytes.number(), 2 * kGiB);
}

TEST(Use, ALowerBoundIsMarkedInEveryView) {
  const test::Scratch scratch;
  const std::string jobs =
      "jobs " +
      scratch.write("a", "JobID|Elapsed|NCPUS|ReqMem|MaxRSS\n1|01:00:00|6|24G|\n1.0|01:00:00|6||6G\n");
  EXPECT_THAT(test::shell("spent " + jobs + " --list").out, HasSubstr("≥ 25"));
  EXPECT_THAT(test::shell("spent " + jobs + " --job 1").out, HasSubstr("at least 6.00 GiB"));
  const Value row = test::answer(jobs + " --list")["rows"][0];
  EXPECT_EQ(row["mem_is_lower_bound"], Value(true));
  EXPECT_TRUE(row["mem_efficiency"].is_null());
}

TEST(Endings, AreShownAsWhatTheyWere) {
  const auto card = [](const char* id) {
    return test::shell(std::string("spent jobs accounting/sacct-mix.txt --job ") + id).out;
  };
  EXPECT_THAT(card("9"), HasSubstr("failed (killed by signal 11, SIGSEGV)"));
  EXPECT_THAT(card("10"), testing::AllOf(HasSubstr("1 step failed"), HasSubstr("): failed (exit code 1)")));
  EXPECT_THAT(card("7"), HasSubstr("): failed (killed by signal 9, SIGKILL)"));
  EXPECT_THAT(card("2"), testing::Not(HasSubstr("step failed")));
  EXPECT_THAT(card("1"), testing::Not(HasSubstr("exit code 0")));
  EXPECT_EQ(job_in(read_log("JobID|State|Elapsed\n1|PREEMPTED|00:00:06\n"), "1").outcome, Outcome::preempted);
  EXPECT_EQ(job_in(read_log("JobID|ExitCode|Elapsed\n1|0:11|00:00:06\n"), "1").outcome, Outcome::failed);
  EXPECT_FALSE(
      job_in(read_log("JobID|State|ExitCode|Elapsed\n1|OUT_OF_MEMORY|0:125|00:00:06\n"), "1").signal);
  EXPECT_EQ(*job_in(read_log(end_record("1", "Exit_status=267")), "1").signal, 11);
}

}  // namespace
}  // namespace spent::jobs
