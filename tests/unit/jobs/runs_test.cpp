// Several records of one job: repeats, pieces, resizes, and jobs that are not billed.
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <random>

#include "logs.h"

namespace spent::jobs {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Reads the texts as one log, in this order and then in the reverse.
void in_both_orders(std::vector<std::string> texts,
                    const std::function<void(const formats::Contents&)>& check) {
  for (int turn = 0; turn < 2; ++turn, std::ranges::reverse(texts)) {
    SCOPED_TRACE(turn);
    const test::Scratch scratch;
    for (std::size_t at = 0; at < texts.size(); ++at) scratch.write(std::to_string(at), texts[at]);
    check(test::load_file(scratch.path(), {.time_zone = "UTC"}));
  }
}

/// Running, pending, never started, end missing, undated.
std::vector<std::uint64_t> left_out_of(const formats::Contents& log, const Filter& filter = {}) {
  const LeftOutCounts counts = Selection(*log.jobs, filter).left_out();
  using enum Omission;
  return {counts[running], counts[pending], counts[never_started], counts[end_missing], counts[undated]};
}

const std::string kTimedHeader = "JobID|User|State|Submit|Start|End|Elapsed|AllocCPUS|TotalCPU|MaxRSS\n";

TEST(Records, APoorerDumpTakesNothingAway) {
  const std::string full =
      "JobID|Cluster|User|State|Start|Elapsed|AllocCPUS|TotalCPU|MaxRSS|JobName\n"
      "1|heron|wren|COMPLETED|2026-03-02T08:00:00|02:00:00|8|15:00:00||tide\n"
      "1.batch|heron||COMPLETED|2026-03-02T08:00:00|02:00:00|8|15:00:00|12G|batch\n";
  for (const char* poorer :
       {"JobID|UID|Start|Elapsed|AllocCPUS|TotalCPU\n1|1204|2026-03-02T08:00:00|02:00:00|8|00:00:00\n",
        "JobID|End|Elapsed|AllocCPUS\n1|2026-03-02T10:00:00|02:00:00|8\n",
        "JobID|State|Elapsed|AllocCPUS\n1|COMPLETED|02:00:00|8\n",
        "JobID|State|Start|AllocCPUS|Elapsed\n1|COMPLETED|2026-03-02T08:00:00|8|02:00"}) {
    SCOPED_TRACE(poorer);
    in_both_orders({full, poorer}, [](const formats::Contents& log) {
      ASSERT_EQ(log.jobs->size(), 1U);
      const Job& job = (*log.jobs)[0];
      EXPECT_EQ(job.core_seconds(), 16 * 3600);
      EXPECT_EQ(job.measured_cpu_seconds(), 15 * 3600);
      EXPECT_EQ(job.measured_mem_bytes(), 12 * kGiB);
      EXPECT_EQ(log.jobs->text(job.user), "wren");
      EXPECT_EQ(job.outcome, Outcome::completed);
    });
  }
}

TEST(Records, ACutTorqueRecordIsNotBelieved) {
  std::string whole = end_record("1", fmt::format("end={}", kMarch + 74 * 3600));
  whole.insert(whole.size() - 1, " resources_used.cput=9000 resources_used.walltime=73:59:30");
  for (std::size_t cut = 1; cut < 40; ++cut) {
    in_both_orders({whole, whole.substr(0, whole.size() - cut)}, [](const formats::Contents& log) {
      EXPECT_EQ(usage_of(log).core_seconds.value(), 74 * 3600 - 30);
      EXPECT_EQ(usage_of(log).cpu.used, 9000);
    });
  }
  EXPECT_EQ(usage_of(read_log(whole.substr(0, whole.size() - 4))).wall_seconds, 74 * 3600);
}

TEST(Records, WithoutTimesRunsThatLookAlikeInOneDumpAreStillTwo) {
  const std::string dump =
      "JobID|State|Elapsed|NCPUS\n1|REQUEUED|01:00:00|2\n1|REQUEUED|01:00:00|2\n1|COMPLETED|01:00:00|2\n";
  in_both_orders({dump, dump}, [](const formats::Contents& log) {
    EXPECT_EQ(usage_of(log).core_seconds.value(), 6 * 3600);
  });
}

TEST(Records, PiecesCutAtAPeriodAreOneRun) {
  const std::string april =
      kTimedHeader +
      "1|wren|COMPLETED|2026-03-31T13:58:00|2026-04-01T00:00:00|2026-04-01T10:00:00|10:00:00|8|6-16:00:00|\n";
  for (const std::string state : {"COMPLETED", "RUNNING"}) {
    const std::string march =
        kTimedHeader + "1|wren|" + state +
        "|2026-03-31T13:58:00|2026-03-31T14:00:00|2026-04-01T00:00:00|10:00:00|8|6-16:00:00|\n";
    in_both_orders({march, april, april}, [](const formats::Contents& log) {
      ASSERT_EQ(log.jobs->size(), 1U);
      EXPECT_EQ((*log.jobs)[0].core_seconds(), 160 * 3600);
      EXPECT_EQ((*log.jobs)[0].cpu_efficiency(), 1);
      EXPECT_EQ((*log.jobs)[0].wait_seconds(), 120);
      EXPECT_THAT(left_out_of(log), ElementsAre(0, 0, 0, 0, 0));
    });
  }
  const auto alone = read_log(april);
  EXPECT_FALSE((*alone.jobs)[0].cpu_efficiency());
  EXPECT_THAT(alone.warnings.at(0).text, HasSubstr("-T"));
}

// It held 8 cores for 6 s and 4 for 5 s.
TEST(Records, AResizedSlurmJobIsBilledForEachSize) {
  const std::string mix = test::read_file("accounting/sacct-mix.txt");
  const auto twice = read_log(mix + mix);
  const Job job = job_in(twice, "35");
  EXPECT_EQ(job.core_seconds(), 68);
  EXPECT_EQ(job.wall_seconds, 11U);
  EXPECT_EQ(job.cpu_seconds.number(), 2.01);
  EXPECT_EQ(job.outcome, Outcome::completed);
  EXPECT_TRUE(job.resized);
  const auto last_part =
      read_log(kTimedHeader +
               "35|dev|COMPLETED|2026-03-01T17:10:04|2026-03-01T17:09:58|2026-03-01T17:10:09|00:00:11|4||\n");
  EXPECT_THAT(last_part.warnings.at(0).text, HasSubstr("run sacct with -D"));
}

// 128 cores for an hour, then 32 for nine.
TEST(Records, APbsJobIsNotBilledForNodesThatItReleased) {
  const std::string text = test::read_file("accounting/pbs-released.log");
  const auto log = read_log(text + text);
  EXPECT_EQ(usage_of(log).core_seconds.value(), 416 * 3600);
  EXPECT_THAT(log.warnings, testing::IsEmpty());
  EXPECT_THAT(read_sample("pbs-edge.log").warnings.at(0).text, HasSubstr("2011.pbs01: released nodes"));
}

TEST(LeftOutJobs, ALaterDumpSettlesWhatWasRunning) {
  const std::string first = test::read_file("accounting/sacct-day1.txt");
  const auto alone = read_log(first + first);
  EXPECT_THAT(left_out_of(alone), ElementsAre(3, 0, 0, 0, 0));
  EXPECT_EQ(Selection(*alone.jobs).left_out().running_core_seconds(), 72);
  EXPECT_THAT(left_out_of(alone, {.users = {"bob"}}), ElementsAre(0, 0, 0, 0, 0));
  in_both_orders({first, test::read_file("accounting/sacct-day2.txt")}, [](const formats::Contents& log) {
    EXPECT_EQ(usage_of(log).core_seconds.value(), 170);
    EXPECT_THAT(left_out_of(log), ElementsAre(0, 0, 0, 0, 0));
  });
}

TEST(LeftOutJobs, AnArrayCountsByItsElements) {
  const std::string header = "JobID|State|Elapsed|NCPUS\n";
  const std::string early = header + "7_[1-9,12%2]|PENDING|00:00:00|1\n8_[1-9:2]|CANCELLED by 3|00:00:00|0\n";
  EXPECT_THAT(left_out_of(read_log(early)), ElementsAre(0, 10, 5, 0, 0));
  in_both_orders(
      {early, early,
       header + "7_1|COMPLETED|00:01:00|1\n7_2|RUNNING|00:01:00|1\n7_[4-9]|CANCELLED|00:00:00|1\n"},
      [](const formats::Contents& log) {
        EXPECT_THAT(left_out_of(log), ElementsAre(1, 2, 11, 0, 0));
        EXPECT_THAT(left_out_of(log, {.ids = {"7_1"}, .since = kMarch}), ElementsAre(0, 0, 0, 0, 1));
      });
}

TEST(LeftOutJobs, TorqueTellsOfThemInItsOtherRecords) {
  const auto record = [](char type, int id, Instant start = 0) {
    return fmt::format("03/01/2026 00:00:00;{};{};queue=batch{}\n", type, id,
                       start > 0 ? fmt::format(" start={} owner=ann@login", start) : "");
  };
  const std::string before = record('Q', 1) + record('S', 1, kMarch) + record('Q', 2) +
                             record('S', 2, kMarch) + record('Q', 3) + record('Q', 4) +
                             record('S', 5, kMarch - 900);
  const std::string after = end_record("1") + record('D', 4) + record('S', 5, kMarch) + end_record("5") +
                            end_record("6", "start=0");
  const auto check = [](const formats::Contents& log) {
    EXPECT_EQ(log.jobs->size(), 2U);
    EXPECT_THAT(left_out_of(log), ElementsAre(1, 1, 2, 1, 0));
  };
  in_both_orders({before, after}, check);
  check(read_log(before + after));
}

TEST(LeftOutJobs, EveryViewSaysSo) {
  const std::string jobs = "spent jobs accounting/sacct-day1.txt ";
  for (const char* view : {"", "--by account", "--list", "--advise", "--list --format csv", "--format ndjson",
                           "--format markdown"}) {
    const test::Ran ran = test::shell(jobs + view);
    EXPECT_THAT(ran.out + ran.err, HasSubstr(" still running (")) << view;
  }
  EXPECT_EQ(test::answer(jobs.substr(6) + "--job 13")["rows"][0]["state"], Value("running"));
  for (const char* view : {"", "--by account", "--list", "--advise"}) {
    EXPECT_EQ(test::answer(jobs.substr(6) + view)["left_out"]["running"], Value(3)) << view;
  }
}

/// All that is known of each run, in an order that does not depend on the logs'.
std::vector<std::string> facts_of(const formats::Contents& log) {
  std::vector<std::string> facts = {absl::StrJoin(left_out_of(log), ",")};
  const Selection all(*log.jobs);
  for (const Job* job : all.jobs()) {
    facts.push_back(fmt::format("{} {} {} {} {} {} {} {} {} {} {} {}", log.jobs->id_of(*job),
                                log.jobs->text(job->user), *job->start, *job->end, name_of(job->outcome),
                                job->core_seconds().value_or(-1), *job->cpu_seconds, *job->mem_used_bytes,
                                bool{job->cpu_is_lower_bound}, bool{job->mem_is_lower_bound},
                                *job->failed_steps, log.jobs->steps_of(*job).size()));
  }
  std::ranges::sort(facts);
  return facts;
}

struct SampleRows {
  std::string header;
  std::vector<std::string> rows;

  static SampleRows any() {
    using Names = std::vector<std::string>;
    const auto names =
        *rc::gen::element<Names>(Names{"sacct-mix.txt"}, Names{"sacct-day1.txt", "sacct-day2.txt"},
                                 Names{"torque-edge.log"}, Names{"pbs-edge.log", "pbs-released.log"});
    SampleRows sample;
    for (const std::string& name : names) {
      const std::string text = test::read_file("accounting/" + name);
      for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
        (line.substr(0, 5) == "JobID" ? sample.header : sample.rows.emplace_back()) =
            std::string(line) + "\n";
      }
    }
    return sample;
  }
  std::string text() const { return header + absl::StrJoin(rows, ""); }
  std::vector<std::string> facts() const {
    return facts_of(
        test::load_text(text(), {.format = header.empty() ? "pbs" : "sacct", .time_zone = "UTC"}));
  }
};

RC_GTEST_PROP(Records, TheOrderOfRowsDoesNotMatter, (unsigned seed)) {
  SampleRows sample = SampleRows::any();
  const auto expected = sample.facts();
  std::ranges::shuffle(sample.rows, std::mt19937(seed));
  RC_ASSERT(sample.facts() == expected);
}

RC_GTEST_PROP(Records, OverlappingDumpsNeverBillTwice, (unsigned seed)) {
  SampleRows sample = SampleRows::any();
  const auto expected = sample.facts();
  std::mt19937 random(seed);
  for (std::size_t copies = random() % 200; copies > 0; --copies) {
    const std::string row = sample.rows[random() % sample.rows.size()];
    sample.rows.insert(sample.rows.begin() + static_cast<std::ptrdiff_t>(random() % sample.rows.size()), row);
  }
  RC_ASSERT(sample.facts() == expected);
}

RC_GTEST_PROP(Records, AnyPeriodsThatCoverARunGiveItWhole, (unsigned seed)) {
  std::mt19937 random(seed);
  const auto wall = static_cast<Instant>(1000 + random() % 100000);
  std::vector<std::string> rows;
  for (Instant from = 0; from < wall;) {
    const Instant to = std::min(wall, from + 1 + static_cast<Instant>(random() % 30000));
    const Instant start = std::max<Instant>(0, from - static_cast<Instant>(random() % 2 * (random() % 5000)));
    rows.push_back(
        fmt::format("1|FAILED|{}|{}|{}|{}|2|900\n", kMarch - 5, kMarch + start, kMarch + to, to - start));
    from = to;
  }
  std::ranges::shuffle(rows, random);
  const Usage usage = usage_of(
      read_log("JobID|State|Submit|Start|End|ElapsedRaw|NCPUS|TotalCPU\n" + absl::StrJoin(rows, "")));
  RC_ASSERT(usage.jobs == 1U);
  RC_ASSERT(*usage.core_seconds.value() == 2.0 * static_cast<double>(wall));
  RC_ASSERT(*usage.cpu_seconds.value() == 900.0);
}

}  // namespace
}  // namespace spent::jobs
