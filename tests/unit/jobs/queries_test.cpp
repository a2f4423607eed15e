#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "jobs/cube.h"
#include "jobs/findings.h"
#include "jobs/groups.h"
#include "jobs/hosts.h"
#include "jobs/outline.h"
#include "logs.h"

namespace spent::jobs {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

TEST(Hosts, Expand) {
  EXPECT_THAT(expand_hosts("n[08-10,17],gpu1"), ElementsAre("n08", "n09", "n10", "n17", "gpu1"));
  EXPECT_THAT(expand_hosts("r[1-2]n[1-2]x"), ElementsAre("r1n1x", "r1n2x", "r2n1x", "r2n2x"));
  for (const char* bad : {"n[1-4000000000]", "n[1-999]m[1-999]", "n[3-1]", "n[1", "n[]"}) {
    EXPECT_THAT(expand_hosts(bad), IsEmpty()) << bad;
  }
}

std::vector<std::pair<std::string, double>> core_hours_by(const Selection& selection, GroupKey key) {
  std::vector<std::pair<std::string, double>> rows;
  for (const Group& group : group_jobs(selection, {key})) {
    rows.emplace_back(group.labels[0], *hours(group.usage.core_seconds.value()));
  }
  return rows;
}

TEST(Groups, DaysFollowTheZoneThroughAChangeOfClocks) {
  // From 22:00 on 28 March to 02:00 on 30 March in Brussels, where the 29th has 23 hours.
  const Instant start = kMarch + 27 * 86400 + 21 * 3600;
  const auto log = test::load_text(end_record("1", fmt::format("start={} end={}", start, start + 27 * 3600)),
                                   {.time_zone = "Europe/Brussels"});
  EXPECT_THAT(core_hours_by(Selection(*log.jobs), GroupKey::day),
              ElementsAre(Pair("2026-03-28", DoubleEq(2)), Pair("2026-03-29", DoubleEq(23)),
                          Pair("2026-03-30", DoubleEq(2))));
}

TEST(Groups, NodesShareByTheirCores) {
  const auto log = read_log(end_record("1", "exec_host=a/0+b/0+a/1-2"));
  EXPECT_THAT(core_hours_by(Selection(*log.jobs), GroupKey::node), ElementsAre(Pair("a", 3), Pair("b", 1)));
}

TEST(Groups, EachHasTheWaitsOfItsOwnJobs) {
  // Ann waits 0, 2, … 200 seconds and Bob 1, 3, … 199. Cyd's wait is unknown.
  std::string log = end_record("0", "user=cyd ctime=0");
  for (int wait = 0; wait <= 200; ++wait) {
    log += end_record(std::to_string(wait + 1),
                      fmt::format("user={} ctime={}", wait % 2 == 0 ? "ann" : "bob", kMarch - wait));
  }
  const auto contents = read_log(log);
  const std::vector<Group> groups = group_jobs(Selection(*contents.jobs), {GroupKey::user});
  ASSERT_EQ(groups.size(), 3U);
  EXPECT_FALSE(groups[0].waits.median);
  EXPECT_EQ(groups[1].usage.jobs, 101U);
  EXPECT_EQ(groups[1].waits.median, 100);
  EXPECT_DOUBLE_EQ(*groups[1].waits.p95, 190);
  EXPECT_EQ(groups[2].usage.jobs, 100U);
  EXPECT_EQ(groups[2].waits.median, 100);
  EXPECT_DOUBLE_EQ(*groups[2].waits.p95, 189.1);
}

TEST(Usage, EfficiencyIsARatioOfSumsOverTheJobsThatKnow) {
  const Usage usage =
      usage_of(read_log(end_record("1", "resources_used.cput=3600") +
                        end_record("2", "exec_host=n/0-8 resources_used.cput=3600 Exit_status=1") +
                        end_record("3", "exec_host=n/0-99")));
  EXPECT_EQ(usage.cpu.value(), 0.2);
  EXPECT_EQ(usage.idle_core_seconds.value(), 8 * 3600);
  EXPECT_EQ(usage.wasted_core_seconds.value(), 9 * 3600);
  EXPECT_FALSE(usage.memory.value());
}

TEST(Selection, IdsNamesAndWindows) {
  const auto log =
      read_log(end_record("1.a") + end_record("12[1].a", "jobname=sim2") + end_record("12[10].a"));
  const auto count = [&](const Filter& filter) { return Selection(*log.jobs, filter).jobs().size(); };
  EXPECT_EQ(count({.ids = {"1"}}), 1U);
  EXPECT_EQ(count({.ids = {"12"}}), 2U);
  EXPECT_EQ(count({.ids = {"12[1]"}}), 1U);
  EXPECT_EQ(count({.ids = {"12[].a"}}), 2U);
  EXPECT_EQ(count({.name = "sim"}), 2U);
  EXPECT_EQ(count({.name = "sim.*"}), 3U);
  EXPECT_EQ(count({.since = kMarch + 3600}), 0U);
  EXPECT_EQ(total_usage(Selection(*log.jobs, {.since = kMarch + 2700})).core_seconds.value(), 3 * 900);
}

const formats::Contents& example_month() {
  static const formats::Contents month = read_log(test::read_file("../../examples/cluster/march.sacct"));
  return month;
}

RC_GTEST_PROP(Groups, AddUpToTheTotalInAnyWindow, ()) {
  const auto any_key =
      rc::gen::element(GroupKey::user, GroupKey::node, GroupKey::day, GroupKey::month, GroupKey::state);
  const std::vector<GroupKey> keys = {*any_key, *any_key};
  RC_PRE(keys[0] != keys[1] && !(is_period(keys[0]) && is_period(keys[1])));
  const Instant since = kMarch + *rc::gen::resize(100, rc::gen::inRange(0, 30 * 86400));
  const Selection selection(*example_month().jobs, {.since = since, .until = since + 200'000});
  double sum = 0;
  for (const Group& group : group_jobs(selection, keys)) sum += *group.usage.core_seconds.value();
  RC_ASSERT(std::abs(sum - total_usage(selection).core_seconds.value().value_or(0)) < 1e-3);
}

TEST(Cube, StaysWithinItsSizeAndKeepsTheTotal) {
  const Selection selection(*example_month().jobs);
  for (const std::size_t most : {100'000, 2000, 300, 60, 20}) {
    const Cube cube(selection, most);
    double held = 0;
    std::size_t started = 0;
    for (const Cube::Cell& cell : cube.cells()) {
      held += *cell.usage.core_seconds.value();
      started += cell.started;
    }
    EXPECT_LE(cube.cells().size(), most);
    EXPECT_EQ(started, selection.jobs().size());
    EXPECT_NEAR(held, *total_usage(selection).core_seconds.value(), 1e-3);
  }
}

TEST(Outline, SplitsTheLargestUsersByQuarter) {
  const Instant april = kMarch + 31 * 86400;
  const auto log = read_log(end_record("1") +
                            end_record("2", fmt::format("user=bob start={} end={} resources_used.cput=40",
                                                        april - 1000, april + 3000)));
  const Selection selection(*log.jobs);
  const Periods quarters(selection, Period::quarter);
  const Outline outline(selection, quarters);
  EXPECT_THAT(outline.held, ElementsAre(4600, 3000));
  EXPECT_THAT(outline.unmeasured, ElementsAre(3600, 0));
  EXPECT_THAT(outline.used, ElementsAre(10, 30));
  const auto layers = Outline::layers(selection, quarters, &Job::user, 1);
  ASSERT_EQ(layers.size(), 1U);
  EXPECT_THAT(layers[0].held, ElementsAre(1000, 3000));
}

/// Runs of an hour that ask for 16 cores, 64 GiB and a day, and use one core and 5 GiB.
std::string wasteful_runs(int count, const std::string& first = "", int first_id = 1) {
  std::string text;
  for (int run = 0; run < count; ++run) {
    text += end_record(std::to_string(first_id + run),
                       first +
                           " exec_host=n/0-15 Resource_List.mem=64gb Resource_List.walltime=24:00:00 "
                           "resources_used.cput=3590 resources_used.mem=5gb");
  }
  return text;
}

std::vector<std::string> rules_for(const std::string& text) {
  const auto log = read_log(text);
  std::vector<std::string> rules;
  for (const Finding& finding : findings(Selection(*log.jobs))) rules.push_back(finding.rule);
  return rules;
}

TEST(Findings, NameBadHabitsAndLeaveGoodOnesAlone) {
  const std::string fitting =
      "resources_used.cput=55000 resources_used.mem=50gb Resource_List.walltime=02:00:00 ";
  EXPECT_THAT(rules_for(wasteful_runs(3, fitting)), IsEmpty());
  EXPECT_THAT(rules_for(wasteful_runs(3)), ElementsAre("one-busy-core", "untouched-memory", "long-walltime"));
  EXPECT_THAT(rules_for(wasteful_runs(3, "resources_used.cput=20000 " + fitting)), ElementsAre("idle-cores"));
  EXPECT_THAT(rules_for(wasteful_runs(3, "exec_host=n/0 " + fitting)), ElementsAre("overloaded-cores"));
  EXPECT_THAT(rules_for(wasteful_runs(3, fitting + "Exit_status=-11")), ElementsAre("repeated-timeouts"));
  EXPECT_THAT(rules_for(wasteful_runs(2, fitting + "Exit_status=-11")), IsEmpty());
  EXPECT_THAT(rules_for(wasteful_runs(3, fitting + "Exit_status=-10")),
              ElementsAre("repeated-out-of-memory"));
  EXPECT_THAT(rules_for(wasteful_runs(3, fitting + "Exit_status=2")), ElementsAre("repeated-failures"));
}

}  // namespace
}  // namespace spent::jobs
