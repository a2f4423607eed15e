#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <set>

#include "helpers.h"
#include "profile/callers.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

TEST(Callgrind, RecursionLevelsAndInlinedFilesAreOneFunction) {
  const auto contents = load_file("interchange/shapes.callgrind");
  const auto& profile = first_run(contents);
  Costs functions = costs(profile);
  EXPECT_EQ(profile.metric().total(), 5304422);
  EXPECT_EQ(profile.metric().accuracy, profile::Accuracy::tree_estimated);
  EXPECT_EQ(functions["main"], cost(75, 5174823));
  EXPECT_EQ(functions["fib(int)"], cost(350251, 350251));
  EXPECT_EQ(functions["spin(int)"], cost(4160096, 4160096));
  EXPECT_EQ(functions["ping(int, int)"].second, 960222);
  EXPECT_EQ(line_costs(profile)["././shapes.h:3"].first, 780000);
  EXPECT_EQ(line_costs(profile)["././shapes.cpp:13"], cost(350251, 350251));
  EXPECT_EQ(costs(profile, "calls")["fib(int)"].first, 21891);  // 2 * fib(21) - 1.
}

TEST(Callgrind, WithoutLevelsACycleCostsWhatItDoesAsAWhole) {
  Costs functions = costs(first_run(load_file("interchange/shapes-plain.callgrind")));
  EXPECT_EQ(functions["fib(int)"].second, 350251);
  EXPECT_EQ(functions["ping(int, int)"].second, 960222);
}

TEST(Callgrind, TheTreeSharesACalleeInProportion) {
  const auto contents = load_text(
      "events: Ir\nfn=a\ncfn=shared\ncalls=1 0\n1 30\nfn=b\ncfn=shared\ncalls=0 0\n1 90\n"
      "fn=shared\n1 40\ncfn=leaf\ncalls=2 0\n1 80\nfn=leaf\n1 80\n");
  const auto& profile = first_run(contents);
  const Exported folded = exported(profile, "folded");
  EXPECT_EQ(folded.bytes, "a;shared 10\na;shared;leaf 20\nb;shared 30\nb;shared;leaf 60\n");
  EXPECT_THAT(folded.warnings.at(0).text, HasSubstr("estimate"));
  EXPECT_EQ(profile::calls_of(profile, profile.metric(), profile::find_function(profile, "shared"))
                .callers.at(0)
                .value,
            90);
}

// Short lines are known by their bytes, and padded ones are parsed each time.
RC_GTEST_PROP(Callgrind, ShortLinesCountAsPaddedOnesDo, ()) {
  const auto line = rc::gen::element<std::string>(
      "+4 * 2", "+4 * 3", "+1 +1 2", "+1 -1 5", "0x10 7 1", "* *", "+2 * 1 1", "+4 * 2\r", "fn=f", "fn=g",
      "cfn=g\ncalls=1 0 0\n+4 * 2", "positions: line instr", "positions: instr line", "junk");
  std::string plain = "positions: instr line\nevents: Ir Dr\nfl=a.c\nfn=f\n0 500 1\n";
  std::string padded = plain;
  for (const std::string& each : *rc::gen::container<std::vector<std::string>>(line)) {
    plain += each + "\n";
    padded += each + std::string(16, ' ') + "\n";
  }
  RC_ASSERT(line_costs(first_run(load_text(plain))) == line_costs(first_run(load_text(padded))));
}

TEST(Callgrind, IdsMayNeedMoreThan32Bits) {
  const auto contents = load_text(
      "events: Ir\nfn=(1) main\n1 10\ncfn=(4294967297) f\ncalls=1 1\n2 30\nfn=(4294967297)\n1 30\nfn=(1)\n1 "
      "2\n");
  EXPECT_EQ(costs(first_run(contents)), (Costs{{"main", {12, 42}}, {"f", {30, 30}}}));
}

TEST(Callgrind, AFunctionWithoutAFileHasNoLine) {
  EXPECT_EQ(first_run(load_text("events: Ir\nfn=f\n7 1\n")).symbols.functions().at(0).line, 0);
}

TEST(Callgrind, ALineInTwoBlocksIsOneInQueriesAndExports) {
  const auto contents = load_text("events: Ir\nfl=a.c\nfn=f\n5 1\n6 9\nfn=f\n6 20\n");
  EXPECT_EQ(line_costs(first_run(contents))["a.c:6"], cost(29, 29));
  EXPECT_EQ(exported(first_run(contents), "folded").bytes, "f 30\n");
}

TEST(Callgrind, AGraphWithCountlessPathsGivesASmallTreeWithAllTheCost) {
  std::string text = "events: Ir\n";
  for (int level = 0; level < 60; ++level) {
    for (const char side : {'l', 'r'}) {
      text += fmt::format("fn={0}{1}\ncfn=l{2}\ncalls=1 0\n1 500000\ncfn=r{2}\ncalls=1 0\n1 500000\n", side,
                          level, level + 1);
    }
  }
  const auto contents = load_text(text + "fn=l60\n1 1000000\nfn=r60\n1 1000000\n");
  EXPECT_EQ(first_run(contents).metric().total(), 2000000);
  EXPECT_LT(first_run(contents).tree.size(), 500000);
}

TEST(Callgrind, ReadsRelativePositionsJumpsAndParts) {
  const auto contents = load_text(
      "positions: instr line\nevents: A B\nfl=(1) a.c\nfn=(1) _Z1fv\n0x10 5 1 2\njfn=(2) g\njump=1 +9 +9\n+2 "
      "*\n+2 +1 3\n"
      "fn=(2)\n-4 -2 4\ntotals: 8 2\nevents: B\nfl=(1) a.c\nfn=(1) g\n0x10 4 10\ntotals: 10\n");
  const auto& profile = first_run(contents);
  EXPECT_EQ(line_costs(profile, "A"), (Costs{{"a.c:4", {4, 4}}, {"a.c:5", {1, 1}}, {"a.c:6", {3, 3}}}));
  EXPECT_EQ(costs(profile, "B"), (Costs{{"f()", {2, 2}}, {"g", {10, 10}}}));
  EXPECT_EQ(warnings_of(contents), "");
}

TEST(Callgrind, ChunksAndThreadsDoNotChangeTheResult) {
  std::string text = "positions: instr line\nevents: Ir\nfl=a.c\n";
  for (int block = 0; block < 8000; ++block) {
    text += "fn=f\n0x10 5 1\n+2 * 1\n+2 * 1\ncfn=g\ncalls=1 0 9\n* * 10\n* * 1\n+2 +1 2\nfn=g\n+9 +3 10\n";
  }
  text += "positions: line\n";
  for (int block = 0; block < 60000; ++block) text += "20 1\n* 1\n";
  for (const unsigned threads : {1U, 3U}) {
    EXPECT_EQ(line_costs(first_run(load_text(text, {.threads = threads}))),
              (Costs{{"a.c:5", {32000, 112000}},
                     {"a.c:6", {16000, 16000}},
                     {"a.c:9", {80000, 80000}},
                     {"a.c:20", {120000, 120000}}}));
  }
}

TEST(Callgrind, SeparateCallersMergeButLifetimesStay) {
  const auto contents = load_text(
      "creator: callgrind-3.19.0\nevents: Ir\nfn=f'a'main\n1 1\nfn=f'2'f\n1 2\nfn=Iter<'a>::next'f\n1 "
      "4\ntotals: 7\n");
  EXPECT_EQ(costs(first_run(contents)), (Costs{{"f", {3, 3}}, {"Iter<'a>::next", {4, 4}}}));
}

TEST(Callgrind, CachegrindsFilesDoNotSplitAFunction) {
  const auto contents =
      load_text("desc: I1 cache\ncmd: a\nevents: Ir\nfl=a.c\nfn=f\n1 5\nfl=a.h\nfn=f\n2 6\nsummary: 11\n");
  EXPECT_EQ(costs(first_run(contents)), (Costs{{"f", {11, 11}}}));
  EXPECT_EQ(first_run(contents).metric().accuracy, profile::Accuracy::exact);
}

TEST(Callgrind, MissingCostIsNoticed) {
  const std::string start = "creator: callgrind-3.19.0\nevents: Ir\nfn=f\n1 5\n";
  const auto cut = load_text(start + "2 12");
  EXPECT_EQ(first_run(cut).metric().total(), 5);
  EXPECT_THAT(warnings_of(cut), HasSubstr("truncated"));
  EXPECT_THAT(warnings_of(load_text(start + "totals: 6\n")), HasSubstr("5: the file states a total of 6"));
}

TEST(Callgrind, AFileWithoutItsSummaryIsCut) {
  for (const std::string& whole :
       {read_file("interchange/cart.xdebug"),
        std::string("cmd: a\nevents: Ir\nfl=a.c\nfn=f\n1 5\n2 6\nsummary: 11\n")}) {
    const std::string cut = whole.substr(0, whole.find("summary:"));
    EXPECT_EQ(warnings_of(load_text(whole + whole)), "");
    EXPECT_THAT(warnings_of(load_text(cut)), HasSubstr("ends before its summary"));
    EXPECT_THAT(warnings_of(load_text(cut + whole)), HasSubstr("the part before this one is truncated"));
  }
}

TEST(Callgrind, XdebugsRunsInOneFileAddUpAsTime) {
  const std::string run = "\n==== NEW PROFILING FILE ====\n" + read_file("interchange/tree.xdebug");
  const auto contents = load_text(run + run);
  EXPECT_EQ(first_run(contents).metric("Time_(10ns)").total(), 2 * 2609719);
  EXPECT_EQ(first_run(contents).metric().total(), 2 * 26097190);
  EXPECT_EQ(first_run(contents).metric().unit, "nanoseconds");
  EXPECT_EQ(warnings_of(contents), "");
}

TEST(Callgrind, AnEventsDescriptionMayGiveItsUnit) {
  const auto contents = load_text(
      "event: curB : currently allocated Bytes\nevent: sysTime : sysTime (elapsed ms)\nevents: curB Bc "
      "sysTime\nfn=f\n1 0 2 3\n");
  EXPECT_EQ(first_run(contents).metric("curB").unit, "bytes");
  EXPECT_EQ(first_run(contents).metric("sysTime").unit, "milliseconds");
  EXPECT_EQ(first_run(contents).metric().name, "Bc");
  EXPECT_EQ(first_run(contents).metric().unit, "count");
}

TEST(Callgrind, ALineThatACallerAndItsClosureShareCountsOnce) {
  const auto [self, total] =
      line_costs(first_run(load_file("interchange/cart.xdebug")), "Time_(10ns)")["/home/ann/work/cart.php:7"];
  EXPECT_EQ(self, 917 + 288 + 623);
  EXPECT_NEAR(total, 1979161, 1);  // Xdebug rounds: its 319527 is 288 + 319240.
}

TEST(Callgrind, ARecursiveCallIsBoundedByItsFunction) {
  EXPECT_EQ(
      line_costs(first_run(load_file("interchange/tree.xdebug")), "Time_(10ns)")["/home/ann/work/tree.php:9"],
      cost(0, 2609089));
}

// Stacks of four functions on three shared lines, written with a block for each call, as Xdebug does.
RC_GTEST_PROP(Callgrind, ALinesTotalIsNeverTooLowNorAboveTheWhole, ()) {
  const auto below = [](int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); };
  std::string text = "events: Ir\nfl=a.c\n";
  std::map<std::string, double> truth;
  double whole = 0;
  for (int stacks = 1 + below(6); stacks > 0; --stacks) {
    const int weight = 1 + below(100);
    std::set<int> lines;
    int function = below(4);
    for (int depth = below(5); depth >= 0; --depth) {
      const int line = 1 + below(3);
      lines.insert(line);
      text += fmt::format("fn=f{}\n", function);
      function = below(4);
      if (depth > 0) text += fmt::format("cfn=f{}\ncalls=1 0\n", function);
      text += fmt::format("{} {}\n", line, weight);
    }
    for (const int line : lines) truth[fmt::format("a.c:{}", line)] += weight;
    whole += weight;
  }
  Costs found = line_costs(first_run(load_text(text)));
  for (const auto& [line, total] : truth) {
    RC_ASSERT(found[line].second >= total);
    RC_ASSERT(found[line].second <= whole);
  }
}

TEST(Callgrind, SharesOfDifferencesAreOfTheirSizes) {
  EXPECT_EQ(first_run(load_text("events: Ir\nfn=f\n1 -20\nfn=g\n1 19\n")).metric().total(), 39);
}

}  // namespace
}  // namespace spent::test
