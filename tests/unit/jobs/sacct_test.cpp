#include <absl/strings/str_replace.h>

#include "logs.h"

namespace spent::jobs {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// 431 is the sum of sacct's own CPUTimeRAW column.
TEST(Sacct, EveryLayoutOfTheSameJobsAgrees) {
  for (const char* name : {"sacct-full.txt", "sacct-raw.txt", "sacct-fixed-width-times.txt"}) {
    const auto log = read_sample(name);
    const Usage usage = usage_of(log);
    EXPECT_EQ(usage.jobs, 21U) << name;
    EXPECT_EQ(usage.core_seconds.value(), 431) << name;
    EXPECT_NEAR(*usage.cpu_seconds.value(), 8.328, 1e-9) << name;
    EXPECT_EQ(log.jobs->rejected, 0U) << name;
    EXPECT_EQ(job_in(log, "12").outcome, Outcome::timeout) << name;
  }
}

TEST(Sacct, ReadsTresAndOddNames) {
  const auto log = read_sample("sacct-full.txt");
  EXPECT_EQ(*job_in(log, "11").gpus, 2U);
  EXPECT_EQ(*job_in(log, "2").mem_used_bytes, 424501248U);
  EXPECT_EQ(*job_in(log, "22").cores, 16U);
  EXPECT_THAT(std::string(log.jobs->text(job_in(log, "8").name)), HasSubstr("|"));
  EXPECT_EQ(log.jobs->text(job_in(log, "10").name), "line\nbreak");
  EXPECT_EQ(*job_in(read_sample("sacct-raw.txt"), "2").wall_requested_seconds, 86400U);
}

TEST(Sacct, WithoutStepsUseIsUnknown) {
  const Usage usage = usage_of(read_sample("sacct-allocations.txt"));
  EXPECT_EQ(usage.core_seconds.value(), 389);
  EXPECT_FALSE(usage.cpu_seconds.value());
}

TEST(Sacct, TheLongFormatHasCpuTimeOnlyInItsSteps) {
  const auto log = read_sample("sacct-long-units-g.txt");
  EXPECT_EQ(usage_of(log).core_seconds.value(), 389);
  EXPECT_EQ(job_in(log, "1").cpu_seconds.number(), 1);
}

TEST(Sacct, OldMemoryFormsAndDamage) {
  const auto log = read_sample("sacct-20-edge.txt");
  EXPECT_EQ(log.jobs->size(), 6U);
  EXPECT_EQ(log.jobs->rejected, 2U);
  EXPECT_EQ(job_in(log, "5001").mem_requested_bytes.number(), 32 * 2000 * kMiB);
  EXPECT_EQ(job_in(log, "5002").mem_requested_bytes.number(), 125 * kGiB);
  EXPECT_FALSE(job_in(log, "5004").mem_requested_bytes);
  EXPECT_EQ(job_in(log, "5005").mem_requested_bytes.number(), 16384 * 1500 * kMiB);
}

TEST(Sacct, DefaultColumnsAreRefusedWithTheCommand) {
  for (const char* name : {"sacct-default.txt", "sacct-fixed-width.txt"}) {
    EXPECT_THAT(test::error_of([&] { read_sample(name); }),
                AllOf(HasSubstr("Elapsed"), HasSubstr("sacct -a -D -P"), HasSubstr("Cluster"),
                      HasSubstr("NodeList")));
  }
}

const std::string kSacctText =
    "JobID|User|State|Start|Elapsed|NNodes|AllocCPUS|TotalCPU|MaxRSS|ReqTRES|AllocTRES|NodeList|JobName\n"
    "7|ann|COMPLETED|2026-03-01T09:00:00|01:00:00|4|8|30:00.500||cpu=1,mem=1G|cpu=8,gres/"
    "gpu=2,mem=4G|n[1-2,7],g1|a,b\n"
    "7.0||COMPLETED|2026-03-01T09:00:00|01:00:00|4|8|30:00.500|2G||cpu=8,mem=4G|n[1-2,7],g1|step\n";

void expect_the_one_job(const std::string& text) {
  SCOPED_TRACE(text);
  const auto log = read_log(text);
  ASSERT_EQ(log.jobs->size(), 1U);
  EXPECT_THAT(log.warnings, testing::IsEmpty());
  const Job job = (*log.jobs)[0];
  EXPECT_EQ(*job.start, kMarch + 9 * 3600);
  EXPECT_EQ(job.core_seconds(), 8 * 3600);
  EXPECT_EQ(*job.cpu_seconds, 1800.5);
  EXPECT_EQ(*job.gpus, 2U);
  EXPECT_EQ(job.mem_used_bytes.number(), 2 * kGiB);
  EXPECT_EQ(job.mem_requested_bytes.number(), 4 * kGiB);
  EXPECT_EQ(log.jobs->text(job.hosts), "n[1-2,7],g1");
  EXPECT_EQ(log.jobs->text(job.name), "a,b");
}

TEST(Sacct, AnyDelimiter) {
  for (const char* delimiter : {"|", ",", ";", "\t"})
    expect_the_one_job(absl::StrReplaceAll(kSacctText, {{"|", delimiter}}));
}

TEST(Sacct, WhatCannotBeDividedIsRefusedWithTheCause) {
  EXPECT_THAT(test::refusal_of(absl::StrReplaceAll(kSacctText, {{"|", "    "}})),
              AllOf(HasSubstr("input:2: spaces divide the columns"), HasSubstr("sacct -a -D -P")));
  EXPECT_THAT(test::refusal_of(kSacctText.substr(kSacctText.find('\n') + 1)),
              AllOf(HasSubstr("no header line"), HasSubstr("sacct -a -D -P")));
}

TEST(Sacct, WithoutACoresColumnCoreHoursAreUnknown) {
  const auto log = read_log("JobID|Elapsed\n1|01:00:00\n");
  EXPECT_THAT(log.warnings.at(0).text, HasSubstr("no AllocCPUS column"));
  EXPECT_EQ(usage_of(log).wall_seconds, 3600);
  EXPECT_FALSE(usage_of(log).core_seconds.value());
}

// sacct prints use under TRES_STR_FLAG_BYTES, and an allocation without it.
TEST(Sacct, BareMemoryIsBytesWhenUsedAndMebibytesWhenAllocated) {
  const Job job = job_in(
      read_log("JobID|Elapsed|AllocTRES|TRESUsageInTot\n1|00:01|cpu=1,mem=512|\n1.0|00:01||mem=1048576\n"),
      "1");
  EXPECT_EQ(job.mem_requested_bytes.number(), 512 * kMiB);
  EXPECT_EQ(job.mem_used_bytes.number(), kMiB);
}

TEST(Sacct, BelowAPromptOrBanner) {
  expect_the_one_job("Welcome to heron\n\n$ sacct -P -o JobID,User,State,Start,Elapsed\n" + kSacctText);
  expect_the_one_job("$ sacct -P --format=User,JobID,Elapsed,State\r\n" +
                     absl::StrReplaceAll(kSacctText, {{"\n", "\r\n"}}));
}

TEST(Sacct, BackFromASpreadsheet) {
  expect_the_one_job(
      "\"JobID\",User,State,Start,Elapsed,NNodes,AllocCPUS,TotalCPU,MaxRSS,AllocTRES,NodeList,JobName,,\n"
      "7,ann,COMPLETED,2026-03-01 "
      "9:00,1:00:00,4,8,30:00.5,,\"cpu=8,gres/gpu=2,mem=4G\",\"n[1-2,7],g1\",\"a,b\",,\n"
      "7,,COMPLETED,2026-03-01 9:00,1:00:00,4,8,30:00.5,2G,,,step,,\n,,,,,,,,,,,,,\n");
  expect_the_one_job(absl::StrReplaceAll(
      kSacctText, {{"|", ";"}, {"2026-03-01T", "01.03.2026 "}, {".500", ",5"}, {"7.0", "7,1"}}));
  EXPECT_THAT(test::refusal_of(absl::StrReplaceAll(kSacctText, {{"2026-03-01T", "3/1/2026 "}})),
              AllOf(HasSubstr("input:2:"), HasSubstr("day or its month first")));
}

TEST(Sacct, DatesAsSpreadsheetsWriteThem) {
  for (const char* date : {"3/21/2026 9:00 PM", "21/03/26 21:00", "21 Mar 2026 21:00:00", "21-Mar-2026 21:00",
                           "2026/03/21 21:00", "46102.875"}) {
    const auto log = read_log(fmt::format("Job ID,Start,Elapsed,NCPUS\n1,{},1:00:00,2\n", date));
    EXPECT_EQ(*job_in(log, "1").start, kMarch + 20 * 86400 + 21 * 3600) << date;
  }
  const auto settled_later =
      read_log("JobID,Start,Elapsed,NCPUS\n1,1/3/2026 0:00,1:00:00,2\n2,13/3/2026 0:00,0.25,2\n");
  EXPECT_EQ(*job_in(settled_later, "1").start, kMarch);
  EXPECT_EQ(settled_later.jobs->rejected, 1U);
}

TEST(Sacct, TimesAreInTheGivenZoneUnlessTheySay) {
  const auto start = [](const std::string& text) {
    return *(*test::load_text(text, {.time_zone = "Europe/Brussels"}).jobs)[0].start;
  };
  EXPECT_EQ(start(kSacctText), kMarch + 8 * 3600);
  EXPECT_EQ(start(absl::StrReplaceAll(kSacctText, {{"T09:00:00", "T09:00:00-0230"}})),
            kMarch + 11 * 3600 + 1800);
}

TEST(Sacct, ARowCutInItsNameDoesNotSwallowTheNext) {
  const auto log = read_log("JobID|JobName|Elapsed|NCPUS\n1|cut sh\n2|whole|00:01:00|4\n");
  EXPECT_EQ(log.jobs->rejected, 1U);
  EXPECT_EQ(job_in(log, "2").core_seconds(), 240);
}

TEST(Sacct, StepsOfARunningJobLeaveItsEarlierRunAlone) {
  const auto log = read_log(
      "JobID|State|Elapsed|NCPUS|MaxRSS\n1|REQUEUED|00:01:00|1|\n2|FAILED|00:01:00|1|\n"
      "1.0|FAILED|00:01:00|1|1G\n1|RUNNING|00:09:00|1|\n1.0|RUNNING|00:09:00|1|9G\n");
  EXPECT_EQ(job_in(log, "1").mem_used_bytes.number(), kGiB);
  EXPECT_EQ(log.jobs->left_out().size(), 1U);
}

TEST(Sacct, TheSameIdOnTwoClustersIsTwoJobs) {
  const std::string row = "|2026-03-01T00:00:00|00:01:00|1\n";
  EXPECT_EQ(read_log("JobID|Cluster|Start|Elapsed|NCPUS\n1|a" + row + "1|b" + row + "1|a" + row).jobs->size(),
            2U);
}

TEST(Sacct, ADelimiterOrLineEndInAnyFreeText) {
  const std::string header = "JobID|Elapsed|Constraints|Timelimit|NNodes|Account|JobName|NCPUS|Comment\n";
  const auto log = read_log(header + "1|02:00:00|zen3|zen4|04:00:00|1|ocean|a|b|8|x|y\n");
  const Job job = job_in(log, "1");
  EXPECT_EQ(log.jobs->text(job.account), "ocean");
  EXPECT_EQ(log.jobs->text(job.name), "a|b");
  EXPECT_EQ(job.core_seconds(), 16 * 3600);
  const auto real = read_sample("sacct-submit-line.txt");
  EXPECT_EQ(real.jobs->size(), 2U);
  EXPECT_THAT(real.warnings, testing::IsEmpty());
  EXPECT_EQ(real.jobs->text(job_in(real, "69").user), "bob");
  const auto doubtful = read_log("JobID|Elapsed|NCPUS|Comment|Account|JobName\n1|01:00|1|a|b|c|d\n");
  EXPECT_THAT(doubtful.warnings.at(0).text, HasSubstr("either of two columns"));
}

TEST(Sacct, AValueThatTheBillDoesNotNeedCostsNoJob) {
  const auto log = read_log(
      "JobID|State|Start|Elapsed|NCPUS\n1|COMPLETED|Ystday 22:00|05:00:00|4\n2|NEW_STATE|2 Mar "
      "08:00|02:00:00|8\n");
  EXPECT_EQ(usage_of(log).core_seconds.value(), 36 * 3600);
  ASSERT_EQ(log.warnings.size(), 2U);
  EXPECT_THAT(log.warnings[0].text, HasSubstr("SLURM_TIME_FORMAT"));
}

TEST(Sacct, WhatHasNoJobIsNamed) {
  EXPECT_THAT(test::refusal_of("User|State|Elapsed|AllocCPUS\nann|COMPLETED|01:00:00|1\n"),
              HasSubstr("no JobID column"));
  EXPECT_THAT(read_log("JobID|Elapsed|NCPUS\n4.batch|01:00:00|1\n").warnings.at(0).text,
              HasSubstr("job 4: only steps"));
}

// In Berlin, 02:00 to 03:00 came twice on 26 October 2025.
TEST(Sacct, TheRowShowsWhichOfARepeatedHourIsMeant) {
  const auto wait = [](const std::string& times) {
    const std::string text = "JobID|NCPUS|Submit|Start|End|Elapsed\n1|1|" +
                             absl::StrReplaceAll(times, {{"T", "2025-10-26T"}}) + "\n";
    return (*test::load_text(text, {.time_zone = "Europe/Berlin"}).jobs)[0].wait_seconds();
  };
  EXPECT_EQ(wait("T02:50:00|T02:10:00|T04:10:00|02:00:00"), 1200);
  EXPECT_EQ(wait("T01:50:00|T02:10:00|T04:10:00|02:00:00"), 4800);
  EXPECT_EQ(wait("T01:50:00|T02:10:00|T04:10:00|03:00:00"), 1200);
}

TEST(Sacct, XdmodsExportHasNoHeader) {
  const auto log = read_log(
      "9|9|c|batch|q|acct|grp|1|ann|2|2026-03-01T00:00:00|2026-03-01T00:00:00|2026-03-01T01:00:00|"
      "2026-03-01T02:00:00|01:00:00|0:0|COMPLETED|1|12|12|4Gn|cpu=12|cpu=12,mem=4G|1-00:00:00|n1|a|b\n");
  EXPECT_EQ(job_in(log, "9").core_seconds(), 12 * 3600);
  EXPECT_EQ(log.jobs->text(job_in(log, "9").name), "a|b");
}

}  // namespace
}  // namespace spent::jobs
