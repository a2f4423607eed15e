#include <absl/strings/str_replace.h>

#include <random>

#include "base/demangle.h"
#include "helpers.h"
#include "profile/selection.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

TEST(PerfScript, InlinedFramesCountAndBelongToTheirHostsObject) {
  for (const char* file : {"interchange/shapes-dwarf.perf.txt", "interchange/shapes-srcline.perf.txt"}) {
    const auto contents = load_file(file);
    const auto& profile = first_run(contents);
    EXPECT_EQ(costs(profile, "samples")["scramble"], cost(17, 17));
    EXPECT_EQ(costs(profile, "samples")["spin"], cost(22, 39));
    EXPECT_EQ(costs(profile, "samples", profile::Grouping::module)["/opt/example/build/shapes"],
              cost(51, 51));
    EXPECT_NEAR(profile.metric("time").total(), 256281.375, 1e-6);
    EXPECT_EQ(warnings_of(contents), "");
  }
}

TEST(PerfScript, AgreesWithPerfReportWithoutStacks) {
  EXPECT_EQ(
      costs(first_run(load_file("interchange/shapes-flat.perf.txt")), "samples"),
      (Costs{{"spin", {100, 100}}, {"fib", {34, 34}}, {"geo::Grid<double, long>::operator()", {24, 24}}}));
}

TEST(PerfScript, SourceLinesFollowTheirFrames) {
  const auto contents =
      load_text("a 1 1.5: 3 cycles:\n\t10 f+0x1 (/a)\n  a.c:8 (discriminator 2)\n\t20 main (/a)\n  ??:0\n");
  EXPECT_EQ(line_costs(first_run(contents), "period"), (Costs{{"a.c:8", {3, 3}}}));
}

TEST(PerfScript, CommandsAreChosenAsRunsAndEventsAreNeverAdded) {
  const auto contents = load_text(
      "[ET_NET 0] 7/8 [001] 1.5: 100 cycles:u:\n\tff _ZN1aclEv+0x1f ([JIT app cache])\n\n"
      "pool: 1 9 [000] 1.6: 7 faults:\n\tff g(int) (/lib/x (deleted))\n\n"
      "pool: 1 9 [000] 1.7: 50 cycles:u:\n\n");
  const std::array runs{select_run(contents.runs, "NET").profile, select_run(contents.runs, "pool").profile};
  EXPECT_EQ(costs(first_run(contents), "", profile::Grouping::track),
            (Costs{{"[ET_NET 0] 8", {100, 100}}, {"pool: 1 9", {50, 50}}}));
  EXPECT_EQ(runs[0]->name, "[ET_NET 0]");
  EXPECT_EQ(costs(*runs[0]), (Costs{{"a::operator()()", {100, 100}}}));
  EXPECT_EQ(runs[1]->name, "pool: 1");
  EXPECT_EQ(runs[1]->metric("samples").total(), 1);
  EXPECT_EQ(costs(*runs[1], "faults_period", profile::Grouping::module),
            (Costs{{"/lib/x (deleted)", {7, 7}}}));
}

TEST(PerfScript, ReadsOldFilesAndTracepoints) {
  EXPECT_EQ(
      costs(first_run(load_text("java 19983 cycles:\nffff f ([kernel.kallsyms])\n7f00 main (/java)\n"))),
      (Costs{{"f", {1, 1}}, {"main", {0, 1}}}));
  EXPECT_EQ(costs(first_run(
                load_text("sh 5 [000] 2.0: sched:sched_switch: add prev_pid=5\n\tff schedule (vmlinux)\n"))),
            (Costs{{"schedule", {1, 1}}}));
}

// Frames that recur are known by their bytes, but only if a tab starts them. The file spans several chunks.
TEST(PerfScript, RecurringCallersReadAsTheyDoLineByLine) {
  const std::array<std::string_view, 6> frames{"\t10 f+0x1 (/a)\n  a.c:8\n",
                                               "\t10 tiny (inlined)\n  a.h:2 (inlined)\n",
                                               "\t20 g (/b)\n",
                                               "\t20 g (/b)\n  b.c:3\n",
                                               "\t30 h\n",
                                               "\t10 f+0x1 (/c)\n"};
  const std::array<std::string_view, 4> oddities{"?\n", "\n\t50 late (/a)\n", "\n  late.c:1\n", "# remark\n"};
  std::minstd_rand random(1);
  std::string text;
  for (int record = 0; record < 6000; ++record) {
    text += fmt::format("a {} {}.5: 3 cycles:\n", 1 + record % 2, record + 1);
    for (std::size_t depth = 1 + random() % 3; depth > 0; --depth) text += frames[random() % frames.size()];
    if (random() % 50 != 0) text += "\t40 main (/a)\n";
    if (random() % 50 == 0) text += oddities[random() % oddities.size()];
    if (random() % 50 != 0) text += '\n';
  }
  const auto plain = load_text(absl::StrReplaceAll(text, {{"\t", "        "}}), {.threads = 1});
  ASSERT_GT(first_run(plain).metric("samples").total(), 5900);
  for (const unsigned threads : {1, 3}) {
    const auto quick = load_text(text, {.threads = threads});
    EXPECT_EQ(exported(first_run(quick), "speedscope").bytes, exported(first_run(plain), "speedscope").bytes);
    EXPECT_EQ(line_costs(first_run(quick)), line_costs(first_run(plain)));
    EXPECT_EQ(costs(first_run(quick), "", profile::Grouping::module),
              costs(first_run(plain), "", profile::Grouping::module));
    EXPECT_EQ(warnings_of(quick), warnings_of(plain));
  }
}

TEST(PerfScript, ACutStackIsDropped) {
  const auto contents = load_text("a 1 1.5: cycles:\n\t10 f (/a)\n\na 1 1.6: cycles:\n\t10 f (/a)\n\t20 mai");
  EXPECT_EQ(costs(first_run(contents)), (Costs{{"f", {1, 1}}}));
  EXPECT_THAT(warnings_of(contents), HasSubstr("6: the file is truncated"));
}

TEST(Demangle, ChangesOnlyCxxSymbols) {
  EXPECT_EQ(demangled("_ZNSt6vectorIiSaIiEE9push_backERKi@plt"),
            "std::vector<int, std::allocator<int> >::push_back(int const&)@plt");
  for (const char* plain : {"i", "main", "_Zebra", ""}) EXPECT_EQ(demangled(plain), plain);
}

TEST(Demangle, LeavesASymbolOfExponentialLength) {
  std::string symbol = "_Z1f1pIiiE";
  for (const char id : std::string("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    symbol += fmt::format("S_IS{0}_S{0}_E", id);
  EXPECT_EQ(demangled(symbol), symbol);
}

}  // namespace
}  // namespace spent::test
