#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "profile/merge.h"
#include "profile/prices.h"
#include "profile/tracks.h"
#include "support/profiles.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

// The jobs called model held 4 × 10 + 8 × 20 = 200 core-hours and used 10 + 30 = 40. The profile has ten
// samples: six on line 14, three on line 20 and one on no line.
class Pricing : public testing::Test {
 protected:
  Pricing() {
    std::string text = "line profiling: sample.interval=10000\n#File 1: model.R\n";
    for (int sample = 0; sample < 6; ++sample) text += "1#14 \"grow\" 1#30 \n";
    for (int sample = 0; sample < 3; ++sample) text += "1#20 \"fit\" 1#31 \n";
    profile = scratch.write("Rprof.out", text + "\"load\" \n");
  }
  std::string priced(const std::string& words) const { return words + " " + profile + kLogs; }

  static double number(const Value& value) { return *value.number(); }
  static std::map<std::string, double> rest(const Value& result) {
    std::map<std::string, double> items;
    for (const Value& item : *result["bill"]["rest"].array())
      items[*item["item"].text()] = std::round(number(item["core_hours"]) * 1e6) / 1e6;
    return items;
  }

  using Items = std::map<std::string, double>;
  static constexpr const char* kLogs = " --jobs recording/jobs.sacct";
  Scratch scratch;
  std::string profile;
};

TEST_F(Pricing, SharesOutOnlyTheCpuTime) {
  const Value top = answer(priced("top --by line --job-name model --rate 0.5"));
  EXPECT_DOUBLE_EQ(number(top["rows"][0]["core_hours"]), 24);
  EXPECT_DOUBLE_EQ(number(top["rows"][0]["cost"]), 12);
  EXPECT_DOUBLE_EQ(number(top["rows"][1]["core_hours"]), 12);
  EXPECT_DOUBLE_EQ(number(top["rows"][2]["total_core_hours"]), 24);
  EXPECT_EQ(rest(top), (Items{{"unplaced", 4}, {"idle", 160}}));
  EXPECT_EQ(top["bill"]["core_hours"], Value(200));
  EXPECT_EQ(top["bill"]["cost"], Value(100));
}

TEST_F(Pricing, SaysItInASentenceWithTheAssumption) {
  for (const std::string command : {"top --by line", "source", "top --by line --format markdown"}) {
    const std::string out = shell("spent " + priced(command + " --job-name 'mod.*'")).out;
    EXPECT_THAT(out, HasSubstr("model.R:14 cost 24.0 core-hours from 2 to 9 March 2026, over 2 jobs."));
    EXPECT_THAT(out, HasSubstr("assumes that the profile is typical of those jobs"));
    EXPECT_THAT(out, testing::ContainsRegex("cores held but idle\\)[ |]+160"));
    EXPECT_THAT(out, testing::ContainsRegex("the bill[ |]+200"));
  }
}

TEST_F(Pricing, AFilterOrALimitMovesCostToRowsOfItsOwn) {
  const Value focused = answer(priced("top --job-name model --focus fit"));
  EXPECT_DOUBLE_EQ(number(focused["rows"][0]["core_hours"]), 12);
  EXPECT_EQ(rest(focused), (Items{{"filtered", 28}, {"idle", 160}}));
  EXPECT_EQ(rest(answer(priced("top --job-name model -n 1"))), (Items{{"unlisted", 16}, {"idle", 160}}));
}

TEST_F(Pricing, TheCsvColumnAddsUpToTheBill) {
  const std::string sum =
      R"( | awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "core_hours") c = i; next }
                                         { s += $c } END { print s }')";
  for (const std::string words : {"", "--by line -n 1", "--by file --ignore fit", "--sort total --hide grow"})
    EXPECT_EQ(shell("spent " + priced("top --format csv --job-name model " + words) + sum).out, "200\n")
        << words;
}

TEST_F(Pricing, SourceRangesHaveTheirPrice) {
  const Value source = answer(priced("source --job 102"));
  EXPECT_DOUBLE_EQ(number(source["ranges"][0]["core_hours"]), 18);
  EXPECT_TRUE(source["ranges"][0]["cost"].is_null());
  EXPECT_EQ(rest(source), (Items{{"unlisted", 27}, {"unplaced", 3}, {"idle", 130}}));
}

TEST_F(Pricing, NeverSharesOutMoreThanWasHeldNorWhatWasNotMeasured) {
  const Value top = answer(priced("top --job 103,104"));
  EXPECT_EQ(top["bill"]["used_core_hours"], Value(4));
  EXPECT_EQ(rest(top), (Items{{"unmeasured", 10}, {"idle", 0}}));
  EXPECT_THAT(*top["bill"]["notes"][2].text(), HasSubstr("2.00 CPU hours that were used beyond"));
  EXPECT_THAT(*top["bill"]["headline"].text(), HasSubstr("from 5 March 2026 to 1 April 2026"));
}

TEST_F(Pricing, APeriodTakesItsPartOfAJob) {
  EXPECT_EQ(answer(priced("top --job 103 --until 2026-04"))["bill"]["core_hours"], Value(2));
}

// The run held 60 core-seconds and used 10.525, of which the recorded command used 0.525.
TEST_F(Pricing, ARecordingCostsOnlyWhatItUsedInTheRunThatItWasMadeIn) {
  const Value bill = answer("top recording/v1 --jobs recording/recorded.sacct")["bill"];
  EXPECT_THAT(*bill["headline"].text(), HasSubstr("on 25 December 2026, in job 101."));
  EXPECT_NEAR(number(bill["core_hours"]) * 3600, 60, 1e-9);
  EXPECT_NEAR(number(bill["used_core_hours"]) * 3600, 0.525, 1e-9);
  EXPECT_EQ(bill["rest"][0]["item"], Value("unrecorded"));
  EXPECT_NEAR(number(bill["rest"][0]["core_hours"]) * 3600, 10, 1e-9);
}

TEST_F(Pricing, AnotherJobWithTheRecordedIdPricesItOnlyIfToldTo) {
  const std::string recording = std::string("top recording/v1") + kLogs;
  const Ran ran = shell("spent " + recording);
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, HasSubstr("job 101 in the logs ran from 2026-03-02"));
  EXPECT_EQ(answer(recording + " --job 101")["bill"]["used_core_hours"], Value(10));
}

TEST_F(Pricing, WithNoCpuTimeALinesPriceIsUnknown) {
  const Value top = answer(priced("top --job 104 --rate 1"));
  EXPECT_TRUE(top["rows"][0]["core_hours"].is_null());
  EXPECT_EQ(rest(top), (Items{{"unmeasured", 10}}));
  for (const std::string command : {"source", "report -o -"})
    EXPECT_EQ(shell("spent " + priced(command + " --job 104")).status, 0);
}

TEST_F(Pricing, APeriodIsCalledByWhatTheLogsCover) {
  const auto headline = [&](const std::string& period) {
    return *answer(priced("top --job-name model " + period))["bill"]["headline"].text();
  };
  EXPECT_THAT(headline("--since 2026-03-09 --until 2026-03-16"), HasSubstr("from 9 to 15 March 2026"));
  EXPECT_THAT(headline("--since 2026-01 --until 2026-04"), HasSubstr("from 2 to 31 March 2026"));
}

TEST_F(Pricing, AReportRefusesOptionsThatWouldDoNothing) {
  EXPECT_THAT(shell("spent report recording/jobs.sacct --job-name model -o -").err, HasSubstr("use --name"));
  EXPECT_THAT(shell("spent report " + profile + " --user ann -o -").err, HasSubstr("--jobs LOG"));
}

TEST_F(Pricing, SaysWhatIsMissing) {
  const auto refuses = [](const std::string& words, int status, const char* text) {
    for (const std::string command : {"top", "source", "report -o -"}) {
      const Ran ran = shell("spent " + command + " " + words);
      EXPECT_EQ(ran.status, status) << command << " " << words;
      EXPECT_THAT(ran.err, HasSubstr(text));
    }
  };
  refuses(priced(""), 2, "--job ID, or --job-name PATTERN");
  refuses(profile + " --job-name model", 2, "--jobs LOG");
  refuses(priced("--job-name '('"), 2, "--job-name");
  refuses(priced("--job 999"), 1, "no finished job matches job 999");
  refuses(profile + " --job 1 --jobs " + profile, 1, "not an accounting log");
  refuses(std::string("../../examples/leak/leak.hp --job 101") + kLogs, 1, "shared out by time");
}

TEST(Prices, WaitingCostsNoCpuTime) {
  const formats::Contents contents = load_text(R"json({"nodes": [
      {"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2, 3]},
      {"id": 2, "callFrame": {"functionName": "(idle)"}}, {"id": 3, "callFrame": {"functionName": "work"}}],
      "startTime": 0, "endTime": 4, "samples": [2, 2, 2, 3], "timeDeltas": [0, 1, 1, 1]})json");
  add_prices(*contents.runs, {10}, {});
  EXPECT_EQ(costs(first_run(contents), "core_hours"), (Costs{{"work", {10, 10}}}));
}

RC_GTEST_PROP(Prices, ThreadsDivideTheHoursAndDatasetsEachGetThemAll, (bool threads)) {
  const auto counts = *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(1, 1000)));
  profile::Runs runs;
  for (const int count : counts) runs.profiles.push_back(stacks(fmt::format("a;b {}\na 3", count)));
  if (threads) {
    std::vector<profile::Part> parts;
    parts.reserve(runs.profiles.size());
    for (const profile::Profile& run : runs.profiles) parts.push_back({&run});
    profile::Profile sum = merged(parts, "");
    runs.profiles.clear();
    runs.profiles.push_back(std::move(sum));
  }
  add_prices(runs, {90}, 2);
  double cost = 0;
  for (const profile::Profile& run : runs.profiles) {
    for (const double in_track : track_totals(run, run.metric("cost"))) cost += in_track;
  }
  RC_ASSERT(std::abs(cost - 180.0 * (threads ? 1 : counts.size())) < 1e-6);
}

}  // namespace
}  // namespace spent::test
