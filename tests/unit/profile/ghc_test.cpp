#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "profile/call_tree.h"
#include "samples.h"

// The expected figures are GHC's own, from the files' headers and hot lists.
namespace spent::test {
namespace {

using testing::HasSubstr;

std::string ghc_edited(const std::string& path, const std::string& from, const std::string& to) {
  const std::string text = read_file(path);
  EXPECT_THAT(text, HasSubstr(from));
  return absl::StrReplaceAll(text, {{from, to}});
}

TEST(GhcReport, KeepsHeaderHotListAndStackNumbers) {
  const formats::Contents contents = load_file("ghc/wordfreq/exact.prof");
  const profile::Profile& run = first_run(contents);
  const Value info = run.info;
  EXPECT_EQ(info["date"], Value("Fri Dec 25 11:11 2026"));
  EXPECT_EQ(info["total_time"], Value(0.83));
  EXPECT_EQ(info["allocation"], Value(452'015'304));
  EXPECT_EQ(info["hot_list"][1]["alloc"], Value(86'659'872));
  EXPECT_EQ(run.metric("time").total(), 829'000);
  EXPECT_EQ(run.metric("alloc").total(), 452'015'304);
  EXPECT_EQ(costs(run, "ticks")["isEven"], cost(44, 83));
  EXPECT_EQ(costs(run, "entries")["fib"], cost(785'670, 785'670));
  EXPECT_EQ(call_tree(run, run.metric()).at(1).number, 271);
  EXPECT_EQ(warnings_of(contents), "");
}

TEST(GhcReport, TimeIsSummedOverProcessors) {
  EXPECT_EQ(first_run(load_file("ghc/par/n4.prof")).metric().total(), 375 * 4000);
}

TEST(GhcReport, RoundedPercentagesAreNotAddedUp) {
  Costs alloc = costs_in("ghc/wide/wide-p.prof.gz", "alloc_percent");
  EXPECT_EQ(alloc["f6_0"], cost(33.3, 33.3));  // Its 729 rows all say 0.0.
  EXPECT_EQ(alloc["main"], cost(0, 100));
  EXPECT_EQ(first_run(load_file("ghc/wordfreq/no-ticks.prof")).metric().name, "alloc");
}

TEST(GhcReport, CutsOddLabelsByColumn) {
  Costs ticks = costs_in("ghc/odd/odd.prof", "ticks");
  EXPECT_EQ(ticks["合計"].first, 83);
  EXPECT_EQ(ticks["(unnamed)"], cost(0, 27));
  EXPECT_EQ(costs_in("ghc/edited/spaces-in-labels.prof", "ticks")["1 2"], cost(0, 40));
  EXPECT_EQ(costs_in("ghc/odd/odd.prof", "ticks", profile::Grouping::line)["my src/Odd.hs:6"].first, 162);
}

TEST(GhcReport, ReadsEverySpellingOfASpan) {
  const formats::Contents contents = load_file("ghc/spans/spans.prof");
  std::vector<std::string> spans;
  for (const profile::Range& range : first_run(contents).symbols.ranges()) {
    spans.push_back(fmt::format("{}:{}-{}:{}", range.line, range.column, range.end_line, range.end_column));
  }
  EXPECT_THAT(spans, testing::IsSupersetOf({"8:7-9:42", "14:7-14:17", "15:31-15:32"}));
}

TEST(GhcReport, OtherLayoutsGiveTheSameCosts) {
  EXPECT_EQ(costs_in("ghc/edited/glued-number.prof", "time_percent"),
            costs_in("ghc/wordfreq/percent.prof", "time_percent"));
  EXPECT_EQ(costs_in("ghc/edited/indent-jump.prof", "alloc"), costs_in("ghc/wordfreq/exact.prof", "alloc"));
  EXPECT_EQ(first_run(load_file("ghc/locale/comma.prof")).metric("time_percent").total(), 100);
  const std::string old = ghc_edited("ghc/wordfreq/percent.prof", "1000 us, 1 processor", "20 ms");
  EXPECT_EQ(first_run(load_text(old)).metric().total(), 900 * 20'000);
}

TEST(GhcReport, DamageIsNamed) {
  const std::string text = read_file("ghc/wordfreq/exact.prof");
  EXPECT_THAT(warnings_of(load_text(text.substr(0, text.size() - 2))), HasSubstr("truncated in this row"));
  EXPECT_EQ(warnings_of(load_text(text.substr(0, text.size() - 1))), "");
  EXPECT_THAT(warnings_of(load_file("ghc/edited/two-writers.prof")), HasSubstr("another run"));
  EXPECT_EQ(costs_in("ghc/edited/hot-list-only.prof", "ticks")["insert"].first, 413);
  EXPECT_THAT(refusal_of(ghc_edited("ghc/wordfreq/exact.prof", "COST CENTRE      MODULE", "COST")),
              HasSubstr("input:23: expected the tree's heading"));
  EXPECT_THAT(refusal_of(text.substr(0, 150)), HasSubstr("truncated"));
  EXPECT_THAT(refusal_of(read_file("ghc/leak/retainer-sets.prof")), HasSubstr("retainer"));
}

TEST(GhcReport, StopsAtTheTailOfALongerReport) {
  const std::string whole = read_file("ghc/edited/depot.prof");
  // A stack number that repeats, and a new one that takes the children beyond their parent.
  for (const char* tail : {"  sortOut    Main                  Main.hs:5:1-46        260           1    0.0  "
                           "  0.0     0.0    0.0\n",
                           "  sortOut    Main                  Main.hs:5:1-46        262           1   20.4  "
                           " 25.2    20.4   25.2\n"}) {
    const formats::Contents contents = load_text(whole + tail);
    EXPECT_EQ(costs(first_run(contents), "time_percent")["sortOut"], cost(69.4, 69.4));
    EXPECT_EQ(costs(first_run(contents), "entries")["sortOut"].first, 1);
    EXPECT_THAT(warnings_of(contents), testing::AllOf(HasSubstr("input:30:"), HasSubstr("another run")));
  }
  EXPECT_EQ(warnings_of(load_text(whole)), "");
}

TEST(GhcReport, RowsThatRepeatAreNotCountedTwice) {
  const std::string whole = read_file("ghc/wordfreq/exact.prof");
  const formats::Contents contents =
      load_text(whole + whole.substr(whole.find("\n ", whole.find("635621")) + 1));
  EXPECT_EQ(first_run(contents).metric("ticks").total(), 829);
  EXPECT_EQ(first_run(contents).metric("alloc").total(), 452'015'304);
  EXPECT_THAT(warnings_of(contents), HasSubstr("occurs twice"));
}

TEST(GhcSource, ShowsACostCentreToItsEnd) {
  const Scratch scratch;
  const std::string path = scratch.write(
      "a.prof", ghc_edited("ghc/edited/depot.prof", "Main.hs:5:1-46       ", "Main.hs:(5,1)-(19,46)"));
  scratch.write("Main.hs", std::string(18, '\n') + "the end\n" + std::string(9, '\n'));
  EXPECT_THAT(shell("spent source " + path).out, HasSubstr("the end"));
}

TEST(GhcReport, BadRowLosesOnlyItself) {
  const std::string text = ghc_edited("ghc/wordfreq/exact.prof", "635621", "63x621");
  const formats::Contents contents = load_text(text);
  EXPECT_THAT(warnings_of(contents), HasSubstr("input:44: expected a row"));
  EXPECT_EQ(first_run(contents).metric("ticks").total(), 829 - 83);
  EXPECT_THAT(error_of([&] { load_text(text, {.strict = true}); }), HasSubstr("input:44:"));
}

TEST(GhcJson, IncludesTheRuntimesCentres) {
  const formats::Contents contents = load_file("ghc/wordfreq/json.prof");
  EXPECT_EQ(first_run(contents).metric("alloc").total(), 751'136'096);
  EXPECT_EQ(costs(first_run(contents), "ticks")["insert"], cost(446, 446));
  EXPECT_EQ(warnings_of(contents), "");
}

TEST(GhcJson, RepairsWhatGhcWrites) {
  EXPECT_GT(costs_in("ghc/odd/bare-quotes.prof", "alloc")["say\"hi\""].second, 0);
  EXPECT_EQ(costs_in("ghc/odd/bare-quotes.prof", "alloc")["\\\\\\"].first, 115'199'808);
  EXPECT_EQ(Value(first_run(load_file("ghc/locale/comma-json.prof")).info)["total_time"], Value(0.39));
  const formats::Contents windows =
      load_text(ghc_edited("ghc/wordfreq/json.prof", "Text/Co", "src\\text\\to"));
  EXPECT_THAT(first_run(windows).symbols.files(), testing::Contains("src\\text\\tount.hs"));
  EXPECT_THAT(warnings_of(windows), HasSubstr("repaired"));
}

}  // namespace
}  // namespace spent::test
