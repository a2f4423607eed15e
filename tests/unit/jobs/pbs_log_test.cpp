#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <spent/jobs.h>

#include "formats/accounting/syslog.h"
#include "logs.h"

namespace spent::jobs {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The totals of the two samples come from an independent script.
TEST(TorqueLog, BillsEachRunOnce) {
  const auto log = read_sample("torque-edge.log");
  const Usage usage = usage_of(log);
  EXPECT_EQ(log.format, "torque");
  EXPECT_EQ(log.jobs->rejected, 0U);
  EXPECT_EQ(usage.jobs, 33U);
  EXPECT_EQ(usage.wall_seconds, 3020703);
  EXPECT_EQ(usage.cpu_seconds.value(), 18023543);
  EXPECT_EQ(usage.core_seconds.value(), 18034503);
}

TEST(PbsLog, BillsRerunsButNoParentOrPhase) {
  const auto log = read_sample("pbs-edge.log");
  const Usage usage = usage_of(log);
  EXPECT_EQ(log.format, "pbs");
  EXPECT_EQ(usage.jobs, 17U);
  EXPECT_EQ(usage.cpu_seconds.value(), 73081);
  EXPECT_EQ(usage.core_seconds.value(), 90152);
  EXPECT_EQ(*job_in(log, "2004").cores, 24U);
  EXPECT_EQ(*job_in(log, "2003").nodes, 2U);
  EXPECT_EQ(log.jobs->text(job_in(log, "2001").account), "my acct; queue=x");
}

TEST(TorqueLog, ReadsRequests) {
  const auto log = read_sample("torque-edge.log");
  EXPECT_EQ(job_in(log, "1011").mem_requested_bytes.number(), 5 * 500 * kMiB);
  EXPECT_EQ(*job_in(log, "1012").nodes, 2U);
  EXPECT_EQ(*job_in(log, "1013").gpus, 2U);
  EXPECT_EQ(job_in(log, "1033").mem_requested_bytes.number(), 4.5 * kGiB);
  EXPECT_FALSE(job_in(log, "1018").cpu_seconds);
  EXPECT_EQ(log.jobs->text(job_in(log, "1009").name), "café");
  EXPECT_EQ(log.jobs->text(job_in(log, "1010").user), "user1");
}

TEST(PbsLog, TheSameStatusMeansDifferentThings) {
  const auto outcome = [](std::string_view first) {
    return job_in(read_log(end_record("1", first)), "1").outcome;
  };
  EXPECT_EQ(outcome("Exit_status=-11"), Outcome::timeout);
  EXPECT_EQ(outcome("run_count=1 Exit_status=-11"), Outcome::requeued);
  EXPECT_EQ(outcome("Exit_status=-10"), Outcome::out_of_memory);
  EXPECT_EQ(outcome("run_count=1 Exit_status=-10"), Outcome::failed);
  EXPECT_EQ(outcome("Exit_status=271 Resource_List.walltime=02:00:00"), Outcome::cancelled);
  EXPECT_EQ(outcome("Exit_status=271 Resource_List.walltime=00:59:30"), Outcome::timeout);
}

TEST(PbsLog, SelectStandsInForMissingTotals) {
  const auto log = read_log(
      end_record("1", "run_count=1 exec_host= Resource_List.select=2:ncpus=4:mem=8gb:ngpus=1+ncpus=1"));
  EXPECT_EQ(*job_in(log, "1").cores, 9U);
  EXPECT_EQ(*job_in(log, "1").gpus, 2U);
  EXPECT_EQ(job_in(log, "1").mem_requested_bytes.number(), 16 * kGiB);
}

TEST(TorqueLog, KeepsUnknownKeys) {
  const auto log = read_log(end_record("1", "site.room=b12 session=4 Resource_List.feature=fast disk"));
  EXPECT_EQ(log.jobs->text(job_in(log, "1").other), "site.room=b12\nResource_List.feature=fast disk\n");
}

TEST(TorqueLog, NamesEachDamagedLine) {
  const std::string whole = end_record("1");
  const std::string cut = end_record("2").substr(0, 110);
  const auto log =
      read_log("4 resources_used.walltime=00:01:00\n" + whole + "\nnoise\n" + cut + end_record("3") + cut);
  EXPECT_EQ(log.jobs->size(), 1U);
  EXPECT_EQ(log.jobs->rejected, 4U);
  std::vector<std::uint64_t> lines;
  lines.reserve(log.warnings.size());
  for (const Warning& warning : log.warnings) lines.push_back(warning.line);
  EXPECT_THAT(lines, ElementsAre(1, 4, 5, 6));
  EXPECT_THAT(test::error_of([&] { test::load_text(whole + cut, {.strict = true}); }), HasSubstr("input:2:"));
}

TEST(TorqueLog, PassesOverAPromptWithoutComplaint) {
  const auto log = read_log("[root@head ~]# grep user=ann 20260301\n" + end_record("1"));
  EXPECT_EQ(log.jobs->size(), 1U);
  EXPECT_EQ(log.jobs->rejected, 0U);
}

TEST(TorqueLog, IsReadInsideSyslog) {
  std::string json = end_record("3");
  json.pop_back();
  const auto log = read_log(
      "Mar  1 00:59:00 head sshd[8]: Server listening\n"
      "<133>1 2026-03-01T01:00:00Z head torque - torque: " +
      end_record("1") + "Mar  1 01:00:00 head torque: " + end_record("2") + R"({ "msg": ")" + json +
      "\" }\n");
  EXPECT_EQ(usage_of(log).core_seconds.value(), 3 * 3600);
  EXPECT_EQ(log.jobs->rejected, 0U);
}

TEST(Syslog, OrdinaryHeadersLeaveTheMessageAlone) {
  for (const std::string header :
       {"<134>1 2026-05-04T09:15:00Z head torque - - - ", "<134>1 - head torque 2210 ID7 - \xEF\xBB\xBF",
        R"(<134>1 2026-05-04T09:15:00Z head torque - - [a b="x\"] y"][c] )",
        "<134>May  4 09:15:00 torque: ", "May  4 09:15:00 head torque[7]: "}) {
    const std::string line = header + "two words - here";
    const auto parsed = formats::accounting::parse_syslog(line);
    ASSERT_TRUE(parsed) << header;
    EXPECT_TRUE(parsed->tag.starts_with("torque")) << header;
    EXPECT_EQ(parsed->message, "two words - here") << header;
    EXPECT_EQ(read_log(header + end_record("1")).jobs->size(), 1U) << header;
  }
}

TEST(TorqueLog, AbsurdAmountsAreUnknownNotWrapped) {
  const auto log = read_log(end_record("1",
                                       "exec_host=a/0-4000000000+b/0-4000000000 Resource_List.pmem=7eb "
                                       "Resource_List.walltime=99999999999:00:00"));
  EXPECT_FALSE(job_in(log, "1").cores);
  EXPECT_FALSE(job_in(log, "1").mem_requested_bytes);
  EXPECT_FALSE(job_in(log, "1").wall_requested_seconds);
}

TEST(TorqueLog, ThreadsDoNotChangeTheLedger) {
  std::string text;
  for (int line = 0; line < 9000; ++line) {
    text += line % 1000 == 999
                ? "noise\n"
                : end_record(std::to_string(line % 5000), fmt::format("end={}", kMarch + line + 1));
  }
  const auto one = test::load_text(text, {.threads = 1});
  const auto three = test::load_text(text, {.threads = 3});
  ASSERT_EQ(one.jobs->size(), 4995U);
  ASSERT_EQ(three.jobs->size(), 4995U);
  for (std::size_t index = 0; index < 4995; ++index) {
    ASSERT_EQ((*one.jobs)[index].wall_seconds, (*three.jobs)[index].wall_seconds);
  }
  EXPECT_EQ(job_in(three, "7").wall_seconds, 5008U);
  EXPECT_EQ(three.warnings.at(2).line, 3000U);
}

RC_GTEST_PROP(Accounting, AnyPrefixGivesFewerJobsOrACleanError, ()) {
  const std::string name =
      *rc::gen::element<std::string>("torque-edge.log", "pbs-edge.log", "sacct-full.txt",
                                     "sacct-allocations.txt", "sacct-fixed-width-times.txt");
  const std::string text = test::read_file("accounting/" + name);
  const auto size = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size()));
  try {
    const auto part = read_log(text.substr(0, size));
    if (part.jobs) RC_ASSERT(part.jobs->size() <= read_log(text).jobs->size());
  } catch (const Error& error) {
    RC_ASSERT(std::string_view(error.what()).starts_with("input"));
  }
}

RC_GTEST_PROP(Ledger, KeepsIdsAndNamesThatAreNearlyAlike, ()) {
  const auto texts = *rc::gen::container<std::vector<std::string>>(
      rc::gen::container<std::string>(rc::gen::weightedElement<char>({{12, '9'}, {1, '0'}, {1, '.'}})));
  Ledger ledger(Calendar("UTC"));
  for (const std::string& text : texts) {
    Job job;
    ledger.name(job, {.id = text, .user = text});
    RC_ASSERT(ledger.id_of(job) == text);
    RC_ASSERT(std::string(ledger.text(job.user)) == text);
  }
}

/// Each job's records, in any order: queued, started now or a day before, deleted, and ended.
RC_GTEST_PROP(JobsWithoutAnEnd, AreCountedAlikeWithAndWithoutTheirDetails, ()) {
  const auto lives = *rc::gen::container<std::vector<std::string>>(
      rc::gen::scale(0.05, rc::gen::container<std::string>(rc::gen::elementOf(std::string("QSsDE")))));
  const bool apart = *rc::gen::arbitrary<bool>();
  std::string log = end_record("999");
  LeftOutCounts expected;
  for (std::size_t job = 0; job < lives.size(); ++job) {
    const auto has = [&](char type) { return lives[job].find(type) != std::string::npos; };
    if (has('s')) ++expected[has('S') || has('E') ? Omission::end_missing : Omission::running];
    if (has('S') && !has('E')) ++expected[Omission::running];
    if (!has('s') && !has('S') && !has('E') && !lives[job].empty())
      ++expected[has('D') ? Omission::never_started : Omission::pending];
  }
  for (std::size_t turn = 0; turn < 6; ++turn) {
    for (std::size_t job = 0; job < lives.size(); ++job) {
      if (turn >= lives[job].size()) continue;
      const char type = lives[job][turn];
      const std::string id = fmt::format("{}.head", job + 1);
      log += type == 'E' ? end_record(id)
             : type == 'Q' || type == 'D'
                 ? fmt::format("03/01/2026 00:00:00;{};{};queue=batch\n", type, id)
                 : fmt::format("03/01/2026 00:00:00;S;{};user=ann start={} exec_host=n1/0\n", id,
                               kMarch - (type == 's' ? 86400 : 0));
    }
    // Records in one chunk are matched before they reach the ledger.
    if (apart) log += std::string(140'000, ' ') + "\n";
  }
  for (const bool only_counts : {false, true}) {
    const auto read = test::load_text(log, {.time_zone = "UTC", .needs = {.only_counts = only_counts}});
    const LeftOutCounts counts = Selection(*read.jobs).left_out();
    for (const Omission reason :
         {Omission::running, Omission::pending, Omission::never_started, Omission::end_missing})
      RC_ASSERT(counts[reason] == std::as_const(expected)[reason]);
  }
}

TEST(JobsApi, GivesPlainStructs) {
  const Jobs all(
      Document::read_bytes(end_record("12[3].head", "exec_host=b/0-2+a/1 resources_used.cput=90"), "log"));
  ASSERT_EQ(all.size(), 1U);
  const spent::Job job = all.at(0);
  EXPECT_EQ(job.id, "12[3].head");
  EXPECT_EQ(job.state, "completed");
  EXPECT_EQ(job.cores, 4U);
  EXPECT_EQ(job.cpu_seconds, 90);
  EXPECT_EQ(job.start, kMarch);
  EXPECT_FALSE(job.mem_used_bytes);
  EXPECT_THAT(job.hosts, ElementsAre("a", "b"));
  EXPECT_THROW(all.at(1), std::out_of_range);
}

}  // namespace
}  // namespace spent::jobs
