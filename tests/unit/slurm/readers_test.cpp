#include <rapidcheck/gtest.h>

#include "base/line_fields.h"
#include "dumps.h"
#include "jobs/groups.h"
#include "jobs/hosts.h"
#include "jobs/step_store.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

/// Added up over each job's runs.
std::map<std::string, double> by_job(const std::string& file, const std::string& key) {
  std::map<std::string, double> sums;
  const Value listed = answer("jobs --list accounting/" + file);
  for (const Value& row : *listed["rows"].array()) {
    if (row[key].number() != nullptr) sums[*row["id"].text()] += number(row[key]);
  }
  return sums;
}

TEST(SlurmFormats, JsonSaysWhatTheTextDoes) {
  for (const char* key : {"core_seconds", "billing_hours", "gpus", "wait_seconds", "eligible_wait_seconds",
                          "wall_requested_seconds", "mem_requested_bytes", "mem_used_bytes", "signal"})
    EXPECT_EQ(by_job("kin-sacct.json.gz", key), by_job("kin-sacct.txt", key)) << key;
  auto cpu = by_job("kin-sacct.json.gz", "cpu_seconds");
  for (const auto& [id, seconds] : by_job("kin-sacct.txt", "cpu_seconds"))
    EXPECT_NEAR(cpu[id], seconds, 0.005) << id;
  // Slurm 22.05 writes 0 there for a script that ended with 3.
  EXPECT_FALSE(by_job("kin-sacct.json.gz", "exit_code").contains("8"));
}

TEST(SlurmFormats, TheLongLayoutAndJobcompGiveTheSameHoursWhereTheyCanTell) {
  const auto without = [](std::map<std::string, double> sums, std::initializer_list<const char*> ids) {
    for (const char* id : ids) sums.erase(id);
    return sums;
  };
  const auto expected = by_job("kin-sacct.txt", "core_seconds");
  // Without -D, sacct leaves out the first run of 33. Job 34 was suspended, and 35 resized.
  EXPECT_EQ(without(by_job("kin-long.txt.gz", "core_seconds"), {"33"}), without(expected, {"33"}));
  EXPECT_EQ(without(by_job("kin-jobcomp.txt", "core_seconds"), {"34", "35"}),
            without(expected, {"34", "35"}));
  EXPECT_THAT(shell("spent jobs accounting/kin-jobcomp.txt").err,
              testing::AllOf(HasSubstr("time suspended is billed"), HasSubstr("job \"35\" was resized")));
}

TEST(SlurmFormats, NewerJsonWrapsItsNumbersAndStates) {
  const std::string job =
      R"({"allocation_nodes": 1, "association": {}, "job_id": 9, "user": "ann", "array": {"job_id": 7, "task_id": {"set": true, "infinite": false, "number": 0}},
    "het": {"job_id": 0, "job_offset": {"set": false, "number": 0}}, "state": {"current": ["FAILED"]}, "exit_code": {"return_code": {"set": true, "number": 3}, "signal": {"id": {"set": false, "number": 0}}},
    "time": {"elapsed": 60, "start": 1772323200, "end": 1772323260, "limit": {"set": false, "infinite": true, "number": 0}},
    "tres": {"allocated": [{"type": "cpu", "name": "", "count": 4}, {"type": "energy", "count": -2}, {"type": "gres", "name": "gpu", "count": 2}]},
    "steps": [{"step": {"id": "9.batch"}, "state": ["FAILED"], "time": {"elapsed": 60, "start": {"set": true, "number": 1772323200}, "total": {"seconds": 119, "microseconds": 1000000}},
               "tres": {"requested": {"total": [{"type": "mem", "count": 5000}, {"type": "gres", "name": "gpuutil", "count": 50}]}}}]})";
  const Scratch scratch;
  const Value row = answer("jobs --list " + scratch.write("a", R"({"jobs": [)" + job + "]}"))["rows"][0];
  for (const auto& [key, value] : Value::Object{{"id", "7_0"},
                                                {"state", "failed"},
                                                {"exit_code", 3},
                                                {"signal", {}},
                                                {"core_seconds", 240},
                                                {"cpu_efficiency", 0.5},
                                                {"mem_used_bytes", 5000},
                                                {"gpu_efficiency", 0.25},
                                                {"wall_requested_seconds", {}},
                                                {"energy_kwh", {}}})
    EXPECT_EQ(row[key], value) << key;
  const Value cut = answer("jobs " + scratch.write("b", R"({"jobs": [)" + job + R"(, {"job_id": 1)"));
  EXPECT_EQ(cut["jobs"], 1);
  EXPECT_EQ(cut["rejected"], 1);
}

TEST(SlurmFormats, ChunksGiveWhatOneThreadDoesWhereverTheyAreCut) {
  std::string dump = dump_of(daily({.cores = 2}, 1500));
  for (int id = 2000; id < 3500; ++id)
    dump += Row{.id = std::to_string(id), .name = "a|b", .comment = "two\nlines"}.text();
  dump += "JobID|AllocCPUS|Elapsed\n";
  for (int id = 10'000; id < 25'000; ++id) dump += fmt::format("{}|1|01:00:00\n", id);
  dump += dump_of(daily({.cores = 2}, 3000, 30'000)) + "oops\n";
  for (const unsigned threads : {1U, 3U}) {
    const formats::Contents logs = load_text(dump, {.threads = threads, .time_zone = "UTC"});
    const jobs::Usage usage = total_usage(jobs::Selection(*logs.jobs));
    EXPECT_EQ(usage.core_seconds.value(), (3000 + 1500 + 15'000 + 6000) * kHour);
    EXPECT_EQ(usage.memory.used, 6000 * 0x1p31);
    EXPECT_EQ(logs.warnings.at(0).line, static_cast<std::uint64_t>(std::ranges::count(dump, '\n')));
  }
}

RC_GTEST_PROP(FieldEnds, AreWhereThePortableTwinFindsThem, ()) {
  const auto text = *rc::gen::scale(4, rc::gen::container<std::string>(rc::gen::weightedElement<char>(
                                           {{150, 'a'}, {30, '|'}, {1, ' '}, {1, '\xe9'}, {1, '\n'}})));
  std::vector<std::uint32_t> ends(*rc::gen::inRange(1, 200));
  std::vector<std::uint32_t> expected = ends;
  const LineFields found = find_field_ends(text, '|', ends);
  const LineFields twin = find_field_ends_portable(text, '|', expected);
  RC_ASSERT(std::tie(found.count, found.size, found.has_space) ==
            std::tie(twin.count, twin.size, twin.has_space));
  RC_ASSERT(found.size == std::min(text.find('\n'), text.size()));
  ends.resize(std::min(ends.size(), found.count));
  expected.resize(ends.size());
  RC_ASSERT(ends == expected);
}

RC_GTEST_PROP(StoredSteps, ComeBackAsTheyWere, (std::uint64_t large, std::uint32_t small, double seconds)) {
  jobs::StepStore store;
  const jobs::Step full{.cpu_seconds = seconds,
                        .mem_bytes = large,
                        .task_mem_bytes = small,
                        .mem_requested_bytes = large >> 1,
                        .start = small,
                        .wall_seconds = 0,
                        .tasks = 1,
                        .cores = 2,
                        .nodes = 3,
                        .run_seconds = small,
                        .gpu_percent = 4,
                        .gpu_mem_mebibytes = 5,
                        .number = small,
                        .cluster = jobs::Name{6},
                        .hosts = jobs::Name{small},
                        .name = jobs::Name{7},
                        .kind = jobs::Step::Kind::script,
                        .outcome = jobs::Outcome::failed,
                        .exit_code = 255,
                        .signal = 9};
  const std::uint32_t first = store.add({}, std::nullopt);
  const std::uint32_t second = store.add(full, first);
  RC_ASSERT(store[first] == jobs::Step());
  RC_ASSERT(store[second] == full);
  RC_ASSERT(store.previous(second) == first);
}

RC_GTEST_PROP(WideAndLongJobs, SumAsIfEachNodeAndDayWereSpeltOut, ()) {
  struct Expected {
    double seconds = 0;
    std::vector<double> waits;
  };
  const auto within = [](std::int64_t low, std::int64_t high) {
    return *rc::gen::resize(100, rc::gen::inRange(low, high));
  };
  const bool nodes_first = *rc::gen::arbitrary<bool>();
  const jobs::Calendar utc("UTC");
  std::vector<Row> rows(within(1, 12));
  std::map<std::vector<std::string>, Expected> expected;
  for (Row& row : rows) {
    const std::int64_t first = within(1, 14);
    const std::int64_t nodes = within(1, 12);
    row = {.id = std::to_string(&row - rows.data() + 1),
           .start = kMarchFirst + within(0, 5 * kDay),
           .seconds = within(1, 9 * kDay),
           .wait = within(0, 6),
           .hosts = fmt::format("n[{}-{}]", first, first + nodes - 1)};
    for (std::int64_t day = row.start / kDay * kDay; day < row.start + row.seconds; day += kDay) {
      for (std::int64_t node = first; node < first + nodes; ++node) {
        std::vector labels{utc.format(day, "%Y-%m-%d"), fmt::format("n{}", node)};
        if (nodes_first) std::ranges::reverse(labels);
        expected[labels].seconds +=
            static_cast<double>(std::min(day + kDay, row.start + row.seconds) - std::max(day, row.start)) /
            static_cast<double>(nodes);
        expected[labels].waits.push_back(static_cast<double>(row.wait));
      }
    }
  }
  using enum jobs::GroupKey;
  const formats::Contents logs = load_text(dump_of(rows), {.time_zone = "UTC"});
  const jobs::Selection all(*logs.jobs);
  const std::vector<jobs::Group> groups =
      group_jobs(all, nodes_first ? std::vector{node, day} : std::vector{day, node});
  RC_ASSERT(groups.size() == expected.size());
  std::map<std::string, double> by_day;
  for (const jobs::Group& group : groups) {
    Expected& same = expected.at(group.labels);
    RC_ASSERT(group.usage.jobs == same.waits.size());
    RC_ASSERT(std::abs(*group.usage.core_seconds.value() - same.seconds) < 1e-5);
    RC_ASSERT(group.waits.median == quantile(same.waits, 0.5));
    RC_ASSERT(group.waits.p95 == quantile(same.waits, 0.95));
    by_day[group.labels[nodes_first ? 1 : 0]] += same.seconds;
  }
  for (const jobs::Group& group : group_jobs(all, {day}))
    RC_ASSERT(std::abs(*group.usage.core_seconds.value() - by_day[group.labels[0]]) < 1e-5);
}

TEST(ManyJobs, AreSummedInPartsAsTheyWouldBeInOne) {
  // Ann's jobs hold a core for an hour on the first day. Bob's, which come only later, hold two for six days.
  std::string dump = "JobID|User|State|Submit|Start|ElapsedRaw|AllocCPUS\n";
  for (int job = 0; job < 40'000; ++job)
    dump += fmt::format("{}|ann|COMPLETED|{}|{}|{}|1\n", job + 1, kMarchFirst - job, kMarchFirst, kHour);
  for (int job = 0; job < 30'000; ++job)
    dump += fmt::format("{0}|bob|FAILED|{1}|{1}|{2}|2\n", job + 50'000, kMarchFirst, 6 * kDay);
  for (const unsigned threads : {1U, 3U}) {
    const formats::Contents logs = load_text(dump, {.threads = threads, .time_zone = "UTC"});
    const jobs::Selection all(*logs.jobs);
    EXPECT_EQ(all.period()->seconds(), 6 * kDay);
    const auto [users, whole] = sum_jobs(all, {jobs::GroupKey::user});
    ASSERT_EQ(users.size(), 2U);
    EXPECT_EQ(users[0].usage.core_seconds.value(), 40'000 * kHour);
    EXPECT_EQ(users[0].waits.median, 19'999.5);
    EXPECT_EQ(users[1].usage.jobs, 30'000U);
    EXPECT_EQ(whole.usage.lost_core_seconds.value(), kDay * 6 * 2 * 30'000);
    EXPECT_EQ(whole.waits.median, 4999.5);
    EXPECT_EQ(total_usage(all).jobs, 70'000U);
    EXPECT_NEAR(cores_in_use(all, 6).back(), 60'000, 1e-6);
    const std::vector<jobs::Group> days = group_jobs(all, {jobs::GroupKey::day});
    ASSERT_EQ(days.size(), 6U);
    for (const jobs::Group& day : days)
      EXPECT_NEAR(*day.usage.core_seconds.value(),
                  60'000 * kDay + (day.labels[0] == "2026-03-01" ? 40'000 * kHour : 0), 0.1);
  }
}

TEST(HostNumbers, DoNotDependOnHowAListIsSpelt) {
  jobs::HostNumbers numbers;
  const auto second_of = [&](std::string_view list) {
    std::vector<jobs::HostNumbers::Number> hosts;
    numbers.for_each(list, [&](auto host) { hosts.push_back(host); });
    return hosts.at(1);
  };
  for (const char* list : {"n[9-10]", "n[09-11]", "m,n1[0-5]"})
    EXPECT_EQ(second_of(list), second_of("m,n10")) << list;
  EXPECT_EQ(second_of("n[1-2]-ib0"), second_of("m,n2-ib0"));
  EXPECT_NE(second_of("n[008-010]"), second_of("m,n9"));
}

TEST(RelativeTimes, CountFromNowInTheZone) {
  const jobs::Calendar brussels("Europe/Brussels");
  const jobs::Instant now = *brussels.read("2026-03-31T00:30", 0);
  for (const auto& [text, time] : std::map<std::string, std::string>{{"7d", "03-23 23:30"},
                                                                     {"now-7days", "03-23 23:30"},
                                                                     {"90min", "03-30 23:00"},
                                                                     {"yesterday", "03-30 00:00"},
                                                                     {"today", "03-31 00:00"},
                                                                     {"last-week", "03-23 00:00"},
                                                                     {"last-month", "02-01 00:00"},
                                                                     {"this-month", "03-01 00:00"}})
    EXPECT_EQ(brussels.format(brussels.read(text, now).value_or(0), "%m-%d %H:%M"), time) << text;
  for (const char* unclear : {"7", "3m", "last-", "now-", "7dx"})
    EXPECT_FALSE(brussels.read(unclear, now)) << unclear;
}

TEST_F(WithDump, WeeksAreWholeAndIsoNumbered) {
  const Value groups = jobs(daily({.start = kMarchFirst - 2 * kDay}, 4), "--by week")["groups"];
  EXPECT_EQ(groups[0]["key"]["week"], "2026-W09");
  EXPECT_EQ(groups[0]["jobs"], 3);
  EXPECT_EQ(groups[1]["key"]["week"], "2026-W10");
}

TEST(Causes, AreGivenInPlainWords) {
  for (const auto& [id, words] : std::map<std::string, std::string>{{"6", "against the 100 MiB of memory"},
                                                                    {"8", "ended itself with exit code 3"},
                                                                    {"9", "segmentation fault"}})
    EXPECT_THAT(*answer("jobs accounting/kin-sacct.txt --job " + id)["rows"][0]["cause"].text(),
                HasSubstr(words));
  const Value steps = answer("jobs accounting/kin-sacct.txt --job 17")["rows"][0]["steps"];
  EXPECT_EQ(steps[2]["id"], "1");
  EXPECT_EQ(steps[2]["tasks"], 2);
}

}  // namespace
}  // namespace spent::test
