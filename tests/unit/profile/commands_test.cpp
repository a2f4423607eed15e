#include <fmt/core.h>
#include <spent/profile.h>

#include <map>
#include <sstream>

#include "base/lines.h"
#include "base/text.h"
#include "support/support.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

TEST(Commands, SummaryFollowsTheContract) {
  const Value summary = answer("futhark/signal-opencl.json --run small");
  EXPECT_EQ(summary["kind"], Value("profile"));
  EXPECT_EQ(summary["format"], Value("futhark-bench"));
  EXPECT_EQ(summary["runs"][2], Value("signal.fut:buckets/[100000]f32"));
  EXPECT_EQ(summary["metrics"][1]["total"], Value(27));
  EXPECT_EQ(summary["warnings"], Value(Value::Array{}));
}

TEST(Commands, TopGivesEventStatistics) {
  const Value row = answer("top futhark/made-overlap.json")["rows"][2];
  EXPECT_EQ(row["name"], Value("copy_dev_to_dev"));
  const Value figures =
      Value::Array{row["count"], row["self"], row["mean"], row["minimum"], row["maximum"], row["fraction"]};
  EXPECT_EQ(figures, Value(Value::Array{2, 200, 100, 10, 190, 0.2}));
}

TEST(Commands, EventStatisticsCountOnlyTheMetricsLayer) {
  // Of the line's 14 events, the three tasks take 712, 900 and 1,616 microseconds.
  const Value row = answer("top futhark/nested-multicore.json --by line")["rows"][0];
  EXPECT_EQ(Value(Value::Array{row["count"], row["mean"], row["minimum"]}),
            Value(Value::Array{3, 1076, 712}));
}

TEST(Commands, CallersGiveEachCallersShareOfEveryMetric) {
  const Value caller = answer("callers Main.fib ghc/wordfreq/exact.prof --metric ticks")["callers"][0];
  EXPECT_EQ(caller["name"], Value("main"));
  EXPECT_EQ(caller["value"], Value(83));
  EXPECT_EQ(caller["metrics"]["entries"]["value"], Value(635'621));
  EXPECT_EQ(caller["metrics"]["alloc"]["self"], Value(48'907'328));
}

TEST(Commands, TreeHasParentsAndTheFilesNumbers) {
  const Value nodes = answer("tree ghc/wordfreq/exact.prof --metric ticks")["nodes"];
  EXPECT_EQ(nodes.array()->size(), 43U);
  EXPECT_EQ(nodes[0]["parent"], Value());
  EXPECT_EQ(Value(Value::Array{nodes[1]["parent"], nodes[1]["id"], nodes[1]["self"], nodes[1]["total"]}),
            Value(Value::Array{0, 271, 42, 829}));
}

TEST(Commands, EventsAreInOrder) {
  const Value events = answer("events futhark/made-paths.json")["events"];
  EXPECT_EQ(events[2]["start"], Value(64 + 32));
  EXPECT_EQ(events[2]["value"], Value(16));
  EXPECT_EQ(events[2]["stack"][1], Value("gone.fut:2:1-8"));
}

TEST(Commands, SourceShowsTheCostBesideTheCode) {
  EXPECT_THAT(shell("spent source rprof/sim-mem-gc-line.out").out,
              testing::ContainsRegex("310 ms +310 ms +34.1% .* 7 +x <- x \\+ sin"));
  EXPECT_THAT(shell("cd / && spent source - < \"$OLDPWD/rprof/recurse.out\"").out, HasSubstr("--source DIR"));
}

TEST(Commands, SourceMarksAGapOnlyWhereThatSavesRoom) {
  const Scratch scratch;
  const std::string path =
      scratch.write("p", "line profiling: sample.interval=1\n#File 1: a.R\n1#1 \n1#7 \n1#14 \n");
  shell("seq -f 'code%g' 14 > " + scratch.write("a.R", ""));
  EXPECT_EQ(shell("spent source " + path + " | grep -oE 'code[0-9]+|⋮' | xargs").out,
            "code1 code2 code3 code4 code5 code6 code7 code8 code9 ⋮ code12 code13 code14\n");
}

TEST(Commands, NextStepsCanBePasted) {
  const Scratch scratch;
  scratch.write("-it's.out", read_file("rprof/recurse.out"));
  const std::string here = "cd " + scratch.path().native() + " && ";
  const std::string options = " --metric samples --hide '^FUN$' --source /usr/share";
  const Ran pasted = shell(here + "spent" + options + " -- -*.out | grep '^  spent source' | bash");
  EXPECT_THAT(pasted.out, HasSubstr("recurse.R · samples"));
  EXPECT_EQ(pasted.out, shell(here + "spent source ./-*.out" + options).out);
  EXPECT_THAT(shell("spent - < rprof/recurse.out").out, HasSubstr("spent source FILE"));
}

TEST(Commands, HeapSummaryLeadsToTheLeakingLine) {
  const std::string summary = shell("COLUMNS=120 spent ../../examples/leak/leak.eventlog").out;
  EXPECT_THAT(summary, HasSubstr("(Leak.hs:21) keeps growing"));
  EXPECT_THAT(summary, testing::ContainsRegex("74.6 MiB +57.2% +[^ ]+ +Leak.hs:21\n"));
  EXPECT_THAT(summary, HasSubstr("spent source "));
  EXPECT_THAT(shell("spent ../../examples/leak/leak.hp").out, testing::Not(HasSubstr("spent source ")));
}

TEST(Commands, UsualMistakesGetTheCommandToType) {
  for (const auto& [arguments, advice] : std::map<std::string, std::string>{
           {"model.R", "spent record -- Rscript model.R"},
           {"record -- model.R", "spent record -- Rscript model.R"},
           {"top ../haskell/Main.hs", "ghc -O -prof -fprof-auto ../haskell/Main.hs"},
           {"model.out top", "the command comes first: spent top"},
           {"callers model.out lm", "spent callers lm model.out"},
           {"callers model.out", "\"model.out\" was taken as NAME"},
           {"source model.out model.R", "--file model.R"},
           {"export model.out", "one of pprof, "}}) {
    const Ran ran = shell("cd ../../examples/r && spent " + arguments);
    EXPECT_NE(ran.status, 0) << arguments;
    EXPECT_THAT(ran.err, HasSubstr(advice));
  }
}

TEST(Commands, TopShowsEachBandsPeakAndCourse) {
  std::string census = "JOB \"x\"\nDATE \"d\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n";
  for (const int bytes : {100, 400, 700})
    census += fmt::format("BEGIN_SAMPLE {0}\nleak\t{0}\nEND_SAMPLE {0}\n", bytes);
  const Scratch scratch;
  EXPECT_THAT(shell("spent top " + scratch.write("x.hp", census)).out,
              testing::ContainsRegex("leak +700 B .*▂▅█\n"));
}

TEST(Commands, FilterTurnsStatedFiguresIntoEstimates) {
  const std::string top = "top ghc/wordfreq/percent.prof --metric time_percent";
  EXPECT_EQ(answer(top)["rows"][0]["estimated"], Value(false));
  EXPECT_EQ(answer(top + " --focus insert")["rows"][0]["estimated"], Value(true));
  for (const char* command : {"top", "tree", "source", "callers insert"}) {
    const std::string shown =
        shell(fmt::format("spent {} ghc/wordfreq/percent.prof --metric time_percent --focus insert", command))
            .out;
    EXPECT_THAT(shown, testing::ContainsRegex("≈ [0-9]")) << command;
    EXPECT_THAT(shown, testing::Not(HasSubstr("~"))) << command;
  }
}

TEST(Commands, ANewlineInAFileNameDoesNotSplitAMessage) {
  const Scratch scratch;
  scratch.write("a\nfolded", "f;g 1\n");
  scratch.write("an\nempty", "");
  for (const char* arguments :
       {"top $'no\\nfile'", "top an?empty", "jobs a?folded", "events a?folded", "source a?folded",
        "report a?folded -o $'no\\nfolder/page.html'", "record $'no\\nprogram'"}) {
    const std::string said = shell(fmt::format("cd {}; spent {}", scratch.path().native(), arguments)).err;
    EXPECT_THAT(said, HasSubstr("\\n")) << arguments;
    EXPECT_EQ(said.find('\n'), said.size() - 1) << said;
  }
}

TEST(Commands, MergeAddsProfilesWithTheSameMetrics) {
  EXPECT_EQ(answer("top --merge --metric ticks ghc/wordfreq/{exact,json}.prof")["rows"][0]["self"],
            Value(413 + 446));
  EXPECT_THAT(shell("spent top --merge ghc/wordfreq/exact.prof rprof/names.out").err,
              HasSubstr("different metrics"));
  EXPECT_EQ(shell("spent top rprof/names.out rprof/names.out").status, 2);
}

TEST(Commands, TablesFitTheTerminal) {
  for (const std::size_t width : {60, 80, 120}) {
    for (const char* command : {"top", "tree", "events", "source", "callers main.segmap_6960"}) {
      const Ran ran = shell(fmt::format("COLUMNS={} spent {} futhark/signal-opencl.json", width, command));
      ASSERT_EQ(ran.status, 0) << ran.err;
      for (std::string_view rest = ran.out; !rest.empty();)
        EXPECT_LE(display_width(take_line(rest)), width) << ran.out;
    }
  }
}

TEST(Commands, ExitStatusTellsUsageFromInput) {
  for (const char* usage :
       {"", "top", "top x --nope", "top x -n -1", "top x --by colour", "tpo x", "export x",
        "top rprof/names.out --metric joy", "top rprof/names.out --focus '('"}) {
    EXPECT_EQ(shell(fmt::format("spent {}", usage)).status, 2) << usage;
  }
  EXPECT_EQ(shell("spent top missing.out").status, 1);
  EXPECT_EQ(shell("spent top rprof/killed.out --strict").status, 1);
}

TEST(Commands, EveryHelpHasAnExample) {
  const Ran listed = shell("spent --help | sed -n '/^Commands/,/^$/s/^  \\([a-z]\\+\\) .*/\\1/p'");
  ASSERT_THAT(listed.out, HasSubstr("top\ntree\n"));
  for (std::string_view rest = listed.out; !rest.empty();) {
    const std::string_view name = take_line(rest);
    EXPECT_THAT(shell(fmt::format("spent {} --help", name)).out,
                testing::ContainsRegex(fmt::format("Examples\n.*spent {} ", name)));
  }
}

TEST(Commands, ClosedPipeIsQuietAndFullDiskIsNot) {
  const Ran piped = shell("set -o pipefail; spent tree ghc/wide/wide-exact.prof.gz --min 0 | head -1");
  EXPECT_EQ(std::pair(piped.status, piped.err), std::pair(0, std::string()));
  EXPECT_THAT(shell("spent top rprof/names.out > /dev/full").err, HasSubstr("No space left"));
  const Scratch scratch;
  EXPECT_EQ(shell(fmt::format("ulimit -f 1; spent export rprof/recurse.out --to frames -o {}/a.csv",
                              scratch.path().native()))
                .status,
            1);
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

TEST(Commands, AllTakeStacksAHundredThousandDeep) {
  std::string stack;
  for (int frame = 0; frame < 100'000; ++frame) stack += fmt::format("1#{0} \"f{0}\" ", 1 + frame % 50);
  const Scratch scratch;
  const std::string path =
      scratch.write("deep.out", "line profiling: sample.interval=1\n#File 1: a.R\n" + stack + "\n");
  EXPECT_EQ(shell("spent tree --format csv " + path + " | wc -l").out, "100001\n");
  for (const char* command :
       {"", "top", "tree --inverted --depth 9", "callers f7", "source", "events", "top --hide f1",
        "export --to frames", "export --to pprof", "export --to speedscope", "export --to folded",
        "export --to callgrind", "export --to svg", "report -o -"}) {
    EXPECT_EQ(shell(fmt::format("spent {} {} > /dev/null", command, path)).status, 0) << command;
  }
}

TEST(Library, GivesTheCommandsAnswers) {
  const Document document = Document::read_file("ghc/wordfreq/exact.prof");
  const Profile run(document);
  EXPECT_EQ(document.kind(), Document::Kind::profile);
  EXPECT_THAT(run.header(), testing::Contains(std::pair<std::string, std::string>("ticks", "829")));
  EXPECT_EQ(run.top(Profile::By::module, "ticks").at(0).name, "Text.Count");
  EXPECT_EQ(run.callers("fib", "ticks").at(1).value, 18);
  EXPECT_EQ(run.callees("isEven", "ticks").at(0).value, 39);
  double ticks = 0;
  run.walk([&](const Profile::Node& node) { ticks += node.function.self; }, "ticks");
  EXPECT_EQ(ticks, 829);
  EXPECT_EQ(Profile(document, {.focus = "isOdd"}).metrics().at(1).total, 39);
}

TEST(Library, ReadsBytesAndWritesExports) {
  const Profile run(Document::read_bytes("sample.interval=5\n\"g\" \"f\" \n\"f\" \n", "memory"));
  std::string order;
  run.for_each_event(
      [&](const Profile::Event& event) { order += fmt::format("{}={} ", event.name, event.value); });
  EXPECT_EQ(order, "g=5 f=5 ");
  std::ostringstream folded;
  run.write(folded, "folded", "samples");
  EXPECT_EQ(folded.str(), "f 1\nf;g 1\n");
}

}  // namespace
}  // namespace spent::test
