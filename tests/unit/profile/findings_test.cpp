#include "profile/findings.h"
#include <fmt/core.h>

#include "profile/growth.h"
#include "support/profiles.h"

namespace spent::profile {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> rules_of(const Profile& profile) {
  std::vector<std::string> rules;
  for (const Finding& finding : findings(profile)) rules.push_back(finding.rule);
  return rules;
}

std::vector<std::string> rules_in(const std::string& file) {
  return rules_of(test::first_run(test::load_text(file)));
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (; times > 0; --times) all += text;
  return all;
}

/// The given stack, then as many samples again as make `all`, spread over four lines.
std::string rprof_with(std::string_view stack, int samples, int all = 100) {
  std::string text =
      "line profiling: sample.interval=10000\n#File 1: a.R\n" + repeated(fmt::format("{}\n", stack), samples);
  for (int sample = samples; sample < all; ++sample) text += fmt::format("1#{0} \"f{0}\" \n", 1 + sample % 4);
  return text;
}

TEST(Findings, HealthyProfileGetsNone) { EXPECT_THAT(rules_in(rprof_with("", 0)), IsEmpty()); }

TEST(Findings, NothingDominatesBesideALargerSaving) {
  EXPECT_THAT(rules_of(test::stacks("a -55\nb 45")), IsEmpty());
  EXPECT_THAT(rules_of(test::stacks("a -45\nb 55")), ElementsAre("dominant"));
}

TEST(Findings, DominantLineFromFortyPercent) {
  EXPECT_THAT(rules_in(rprof_with(R"("c" 1#14 "grow")", 39)), IsEmpty());
  const Finding finding =
      findings(test::first_run(test::load_text(rprof_with(R"("c" 1#14 "grow")", 40)))).at(0);
  EXPECT_EQ(finding.text, "a.R:14 takes 40% of the time (400 ms).");
  EXPECT_EQ(std::pair(finding.file, finding.line), std::pair(std::string("a.R"), 14U));
}

TEST(Findings, AllocationElsewhereIsItsOwnFinding) {
  const std::string text = "memory profiling: line profiling: sample.interval=10000\n#File 1: a.R\n" +
                           repeated(":0:0:0:0:1#1 \"f\" \n", 99) + ":0:128:0:0:1#2 \"g\" \n";
  EXPECT_EQ(findings(test::first_run(test::load_text(text))).at(1).text,
            "a.R:2 takes 100% of the allocation (1.00 KiB).");
}

TEST(Findings, OverheadsHaveTheirOwnThresholds) {
  EXPECT_THAT(rules_in(rprof_with(R"("<GC>" "f")", 19)), IsEmpty());
  EXPECT_THAT(rules_in(rprof_with(R"("<GC>" "f")", 20)), ElementsAre("gc"));
  EXPECT_THAT(rules_in(rprof_with(R"("cmp" "compiler:::tryCmpfun")", 9)), IsEmpty());
  EXPECT_THAT(rules_in(rprof_with(R"("cmp" "compiler:::tryCmpfun")", 10)), ElementsAre("jit"));
}

TEST(Findings, FewSamplesGiveTheMargin) {
  EXPECT_THAT(rules_in(rprof_with("", 0, 99)), ElementsAre("few-samples"));
  // 1.96 * sqrt(0.25 / 64) = 0.1225
  EXPECT_THAT(findings(test::first_run(test::load_text(rprof_with("", 0, 64)))).at(0).text,
              testing::HasSubstr("64 samples, a share can be off by 12 percentage points"));
}

TEST(Findings, NoLinesNamesTheFlags) {
  const std::vector<Finding> found = findings(test::first_run(test::load_file("rprof/sim-plain.out")));
  EXPECT_THAT(found.back().text, testing::HasSubstr("line.profiling = TRUE"));
}

TEST(Findings, RoundingOnlyWhereItLostCost) {
  EXPECT_THAT(findings(test::first_run(test::load_file("ghc/wide/wide-p.prof.gz"))).at(0).text,
              testing::AllOf(testing::HasSubstr("0% of the allocation"), testing::HasSubstr("+RTS -P")));
  EXPECT_THAT(rules_of(test::first_run(test::load_file("ghc/wordfreq/percent.prof"))),
              ElementsAre("dominant"));
}

std::string futhark_with(std::string_view name, int duration, int times) {
  const auto event = [](std::string_view event_name, int time) {
    return fmt::format(R"({{"name":"{}","provenance":"a.fut:1:1-2","duration":{}}})", event_name, time);
  };
  return fmt::format(R"({{"memory":{{}},"events":[{}{},{},{},{}]}})",
                     repeated(event(name, duration) + ",", times), event("a", 20'000), event("b", 20'000),
                     event("c", 20'000), event("d", 20'000));
}

TEST(Findings, TinyEventsAndCopies) {
  EXPECT_THAT(rules_in(futhark_with("k", 19, 1000)), ElementsAre("tiny-events"));
  EXPECT_THAT(rules_in(futhark_with("k", 19, 999)), IsEmpty());
  EXPECT_THAT(rules_in(futhark_with("k", 20, 1000)), IsEmpty());
  EXPECT_THAT(rules_in(futhark_with("copy_dev_to_host", 20'000, 1)), ElementsAre("copy"));
  EXPECT_THAT(rules_in(futhark_with("copy_dev_to_host", 19'000, 1)), IsEmpty());
}

std::vector<std::string> rules_for_heap(const std::vector<double>& mebibytes) {
  Profile profile = test::stacks("leak 0");
  profile.default_metric = profile.add_metric("heap_peak", "bytes", profile::Role::live_memory, Adding::peak);
  for (const double size : mebibytes) {
    profile.censuses.times.push_back(static_cast<double>(profile.censuses.times.size()));
    profile.censuses.bands.emplace_back(1);
    profile.censuses.bytes.push_back(size * (1 << 20));
    profile.censuses.ends.push_back(static_cast<std::uint32_t>(profile.censuses.bands.size()));
  }
  profile.finish();
  return rules_of(profile);
}

TEST(Findings, BandMustKeepGrowing) {
  EXPECT_THAT(rules_for_heap({1, 2, 3, 4, 5, 6, 7, 8}), ElementsAre("growing-band"));
  EXPECT_THAT(rules_for_heap({1, 7, 7, 7, 7, 7, 7, 8}), IsEmpty());
  EXPECT_THAT(rules_for_heap({1, 8, 1, 8, 1, 8, 1, 9}), IsEmpty());
  EXPECT_THAT(rules_for_heap({.1, .2, .3, .4, .5, .6, .7, .8}), IsEmpty());
}

TEST(Growth, IsTheClimbToThePeakEvenIfAllIsFreedLater) {
  EXPECT_EQ(steady_growth({10, 20, 30, 40, 50, 0, 0, 0, 0, 0}), 40);
  EXPECT_EQ(steady_growth({0, 50, 50, 50, 50, 50, 51}), 0);
}

TEST(Findings, BandMayStartGrowingLate) {
  EXPECT_THAT(rules_for_heap({0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 12, 24, 35, 43, 30, 12}),
              ElementsAre("growing-band"));
  std::vector<double> spike(100);
  spike.insert(spike.end(), {12, 24, 35, 43});
  EXPECT_THAT(rules_for_heap(spike), IsEmpty());
}

}  // namespace
}  // namespace spent::profile
