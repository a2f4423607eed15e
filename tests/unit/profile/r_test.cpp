#include <absl/strings/str_replace.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "profile/timeline.h"
#include "samples.h"

// The expected figures are summaryRprof's and profvis's, or counted from the file where those misread it.
namespace spent::test {
namespace {

using profile::Grouping;
using testing::HasSubstr;

TEST(Rprof, AgreesWithSummaryRprof) {
  const formats::Contents contents = load_file("rprof/sim-mem-gc-line.out");
  const profile::Profile& run = first_run(contents);
  EXPECT_EQ(costs(run, "samples")["c"], cost(14, 17));
  EXPECT_EQ(costs(run, "samples")["<GC>"], cost(10, 10));
  EXPECT_EQ(costs(run, "samples", Grouping::line)["sim.R:15"], cost(19, 19));
  EXPECT_EQ(run.metric("alloc").total(), 196'575'416);
  EXPECT_EQ(run.metric("freed").total(), 197'227'176);
  EXPECT_EQ(peak_heap_level(run.timeline), 81'170'480);
  EXPECT_EQ(costs_in("rprof/recurse.out", "samples", Grouping::line)["recurse.R:3"], cost(21, 30));
}

TEST(Rprof, AppendedRunsKeepTheirOwnFilesAndIntervals) {
  Costs lines = costs_in("rprof/append-same.out", "samples", Grouping::line);
  EXPECT_EQ(lines["sim.R:7"], cost(58, 58));
  EXPECT_EQ(lines["util.R:12"], cost(42, 42));
  const formats::Contents mixed = load_file("rprof/append-mixed.out");
  EXPECT_EQ(first_run(mixed).metric("time").total(), 1'630'000);
  EXPECT_EQ(first_run(mixed).metric("alloc").total(), 92'018'528);
}

TEST(Rprof, RunsWithoutMemoryProfilingHaveUnknownHeapLevels) {
  const std::string plain = "sample.interval=1000\n\"f\" \n";
  EXPECT_TRUE(first_run(load_text(plain)).timeline.heap_levels.empty());
  const auto mixed = load_text(plain + "memory profiling: sample.interval=1000\n:1:2:3:0:\"f\" \n" + plain);
  const profile::SampleValues& levels = first_run(mixed).timeline.heap_levels;
  ASSERT_EQ(levels.size(), 3);
  EXPECT_THAT((std::array{levels[0], levels[1], levels[2]}),
              testing::ElementsAre(testing::IsNan(), 24, testing::IsNan()));
}

TEST(Rprof, NamesAreNotEscaped) {
  Costs names = costs_in("rprof/names.out", "samples");
  EXPECT_EQ(names["say \"hi\""], cost(0, 7));
  EXPECT_EQ(names["1#2"], cost(0, 8));
  EXPECT_EQ(costs_in("rprof/name-newline.out", "samples")["reactive({\n    x + 1\n})"], cost(0, 8));
}

TEST(Rprof, EmptySamplesCountInTheTotal) {
  EXPECT_EQ(first_run(load_file("rprof/toplevel-empty.out")).metric("samples").total(), 38);
}

TEST(Rprof, StacksThatOnlyEndAlikeAreToldApart) {
  const std::string tail = R"("a long enough name" "and one more" )";
  const formats::Contents contents = load_text("line profiling: sample.interval=1\n#File 1: a.R\n1#5 " +
                                               tail + "\n1#15 " + tail + "\n\"x\"" + tail + "\n");
  EXPECT_EQ(costs(first_run(contents), "", Grouping::line), (Costs{{"a.R:5", {1, 1}}, {"a.R:15", {1, 1}}}));
  EXPECT_EQ(costs(first_run(contents))["x\"\"a long enough name"], cost(1, 1));
}

TEST(Rprof, ShinysFramesAreInternalBetweenItsMarkers) {
  const formats::Contents contents = load_text(
      "sample.interval=1\n\"mine\" \"..stacktraceon..\" \"shiny\" \"..stacktraceoff..\" \"app\" "
      "\"..stacktraceon..\" \n");
  const profile::Profile& run = first_run(contents);
  std::string flags;
  for (std::size_t node = 1; node < run.tree.size(); ++node) {
    flags += run.symbols[run.tree.frame(profile::NodeId(node))].internal ? 'i' : '-';
  }
  EXPECT_EQ(flags, "i-iii-");
}

TEST(Rprof, PackagesAndShinysOutputsAreModules) {
  const formats::Contents contents =
      load_text("sample.interval=1\n\"stats::sd\" \"output$plot\" \n\"output$table\" \n");
  EXPECT_EQ(costs(first_run(contents), "", Grouping::module),
            (Costs{{"stats", {1, 1}}, {"output$", {1, 2}}}));
}

TEST(Rprof, DamageIsNamed) {
  const formats::Contents killed = load_file("rprof/killed.out");
  EXPECT_EQ(first_run(killed).metric("samples").total(), 297);
  EXPECT_THAT(warnings_of(killed), HasSubstr("truncated"));
  const formats::Contents restarted =
      load_text("sample.interval=10\n\"f\" \n\"g\" \"masample.interval=20\n\"h\" \n");
  EXPECT_EQ(costs(first_run(restarted)), (Costs{{"f", {10, 10}}, {"h", {20, 20}}}));
  EXPECT_THAT(warnings_of(load_text("sample.interval=1\n3#4 \"f\" \noops\n")),
              testing::AllOf(HasSubstr("input:2: no \"#File 3:\""), HasSubstr("input:3: expected a sample")));
  EXPECT_THAT(refusal_of("sample.interval=fast\n"), HasSubstr("input:1: the sampling interval"));
}

TEST(Rprof, ASampleCutInANameOrLocationLosesOnlyItself) {
  const std::string header = "line profiling: sample.interval=20000\n#File 1: a.R\n";
  const std::string whole = "\"sort\" 1#7 \"main\" \n";
  for (const char* cut : {R"("fit" "ma)", R"("fit" ")", R"("fit" 1#)", R"("fit" 1#2)", R"(1#3 "f)"}) {
    const auto contents = load_text(header + whole + cut + "\n" + whole + whole);
    EXPECT_EQ(costs(first_run(contents), "samples"), (Costs{{"sort", {3, 3}}, {"main", {0, 3}}})) << cut;
    EXPECT_THAT(warnings_of(contents), HasSubstr("input:4: this sample is cut")) << cut;
  }
}

TEST(Rprof, SamplesThatRunTogetherInventNoFunction) {
  const auto plain = load_text("sample.interval=20000\n\"f\" \"main\" \n\"g\" \"ma\"f\" \"main\" \n");
  EXPECT_EQ(costs(first_run(plain), "samples"), (Costs{{"f", {1, 1}}, {"main", {0, 1}}}));
  EXPECT_THAT(warnings_of(plain), HasSubstr("input:3: two samples run together"));
  const auto memory = load_text(
      "memory profiling: sample.interval=20000\n:1:2:3:0:\"ma:1:2:3:0:\"g\" \n:1:2:3:0:\"x[[\"1:\"]]\" \n");
  EXPECT_EQ(costs(first_run(memory), "samples"), (Costs{{"x[[\"1:\"]]", {1, 1}}}));
}

TEST(Rprof, SaysWhenRCutDeepStacks) {
  const auto warnings = [](int frames) {
    std::string text = "sample.interval=20000\n\"main\" \n";
    for (int frame = 0; frame < frames; ++frame) text += "\"recurse\" ";  // Ten bytes.
    return warnings_of(load_text(text + "\n"));
  };
  EXPECT_EQ(warnings(999), "");
  EXPECT_THAT(warnings(1000), HasSubstr("R cut the deepest stacks at 10,000 bytes, in 1 of 2 samples"));
  EXPECT_EQ(warnings(2000), "");  // From an R that does not cut.
}

TEST(Rprof, SaysWhenTheIntervalIsBelowTheKernelsTick) {
  EXPECT_THAT(warnings_of(load_text("sample.interval=100\n\"f\" \n")), HasSubstr("kernel tick"));
  EXPECT_EQ(warnings_of(load_text("sample.interval=10000\n\"f\" \n")), "");
}

RC_GTEST_PROP(Rprof, CountsWhatASplitOfEachLineDoes, ()) {
  // Each name ends as the one before it does, so that the lines' common ends start inside names.
  const auto name = rc::gen::element<std::string>("a", "aa", "b a", "bb a");
  const auto stacks = *rc::gen::nonEmpty(rc::gen::container<std::vector<std::vector<std::string>>>(
      rc::gen::resize(6, rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(name)))));
  std::string text = "sample.interval=20000\n";
  Costs expected;
  for (const auto& stack : stacks) {
    for (const std::string& frame : stack) text += '"' + frame + "\" ";
    text += '\n';
    ++expected[stack.front()].first;
    for (const std::string& frame : std::set(stack.begin(), stack.end())) ++expected[frame].second;
  }
  RC_ASSERT(costs(first_run(load_text(text)), "samples") == expected);
}

TEST(RSource, ShowsAHotStatementToItsEnd) {
  const Scratch scratch;
  const auto listing = [&](const std::string& code) {
    const std::string source = scratch.write("a.R", code + "one\ntwo\nthree\n");
    const std::string text = "line profiling: sample.interval=20000\n#File 1: " + source + "\n1#1 \"f\" \n";
    return shell("spent source " + scratch.write("a.out", text)).out;
  };
  for (const char* code :
       {"z <- c(\n  \")\",\n  2, # )\n  3,\n  last)\n", "z <- a |>\n  b() +\n\n  c %in%\n  last\n"})
    EXPECT_THAT(listing(code), testing::AllOf(HasSubstr("last"), testing::Not(HasSubstr("one\n"))));
  EXPECT_THAT(listing("lapply(x, function(i) {\n  a\n  b\n  last\n})\n"), testing::Not(HasSubstr("last")));
  EXPECT_THAT(listing("c(" + std::string(30, '\n') + ")\n"), HasSubstr("line 1 continues to line 31"));
}

TEST(Rprofmem, KeepsTheRecordThatAForkedWorkerStartsInsideAnother) {
  for (const char* cut : {R"(80 :"draw" "tryCat)", R"(80 :"draw" )", R"(80 :"draw" ")"}) {
    const auto contents =
        load_text("16 :\"f\" \n" + std::string(cut) + "new page:\"g\" \n" + cut + "400 :\"f\" \n");
    EXPECT_EQ(costs(first_run(contents)), (Costs{{"f", {416, 416}}})) << cut;
    EXPECT_EQ(costs(first_run(contents), "pages")["g"], cost(1, 1)) << cut;
    EXPECT_THAT(warnings_of(contents), HasSubstr("input:2: a record breaks off")) << cut;
  }
}

TEST(Rprofmem, SplitsRecordsThatOldVersionsGlued) {
  const formats::Contents contents = load_file("rprof/rprofmem-old-glued.out");
  EXPECT_EQ(first_run(contents).metric("alloc").total(), 110'312);
  EXPECT_EQ(first_run(contents).metric("pages").total(), 2);
  EXPECT_EQ(costs(first_run(contents))["f"], cost(0, 96'080));
}

TEST(Frames, MatchProfvissTable) {
  const auto plain = [](const std::string& csv) {
    return absl::StrReplaceAll(csv, {{"\"", ""}, {",'", ","}});
  };
  for (const std::string name : {"sim-mem-gc-line", "toplevel-empty", "paths"}) {
    EXPECT_EQ(plain(shell("cd rprof && spent export --to frames " + name + ".out").out),
              plain(read_file("rprof/" + name + ".profvis.csv")))
        << name;
  }
}

TEST(Frames, SortPutsWideStacksFirst) {
  const Ran ran = shell(
      R"(printf 'sample.interval=1\n"b" \n"a" \n"x" "a" \n' | spent export - --to frames --sort | cut -d, -f1-3)");
  EXPECT_EQ(ran.out, "time,depth,label\n1,2,x\n1,1,a\n2,1,a\n3,1,b\n");
}

TEST(Frames, PathsKeepTheirSlashesWhenTheCurrentFolderIsTheRoot) {
  EXPECT_THAT(
      shell(
          R"(here=$PWD; cd / && )"
          R"(printf 'line profiling: sample.interval=1\n#File 1: %s\n1#1 "f" \n' "$here/rprof/expr-source.R" | )"
          R"(spent export - --to frames --source "$here")")
          .out,
      HasSubstr("/rprof/expr-source.R\n"));
}

TEST(Frames, ExprGivesTheBlockItsSource) {
  EXPECT_THAT(shell("spent export rprof/expr.out --to frames").out, testing::Not(HasSubstr("<expr>")));
  EXPECT_THAT(shell("spent export rprof/expr.out --to frames --expr rprof/expr-source.R").out,
              HasSubstr(",<expr>\n"));
}

}  // namespace
}  // namespace spent::test
