#include <fmt/format.h>

#include "support/support.h"

// The inputs are made up, so that each expected figure can be worked out in the head.
namespace spent::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string event(std::string_view name, std::string_view provenance, double duration) {
  return fmt::format(R"({{"name":"{}","provenance":"{}","duration":{},"details":{{}}}})", name, provenance,
                     duration);
}

std::string dataset(std::string_view name, std::string_view run_times,
                    const std::vector<std::string>& events = {}) {
  return fmt::format(R"("{}":{{"runtimes":[{}],"profiling":{{"memory":{{}},"events":[{}]}}}})", name,
                     run_times, fmt::join(events, ","));
}

/// "name old new" for each row.
std::vector<std::string> figures(const Value& rows) {
  std::vector<std::string> lines;
  for (const Value& row : *rows.array()) {
    const auto text = [&](const char* key) {
      return row[key].is_null() ? "null" : fmt::format("{:g}", *row[key].number());
    };
    lines.push_back(fmt::format("{} {} {}", *row["name"].text(), text("old"), text("new")));
  }
  return lines;
}

class DiffCommand : public testing::Test {
 protected:
  std::string rprof(const std::string& name, int interval,
                    const std::vector<std::pair<std::string, int>>& counts) const {
    std::string text = fmt::format("sample.interval={}\n", interval);
    for (const auto& [function, count] : counts) {
      for (int sample = 0; sample < count; ++sample) text += fmt::format("\"{}\" \"main\" \n", function);
    }
    return folder.write(name, text) + " ";
  }
  std::string bench(const std::string& name, const std::vector<std::string>& datasets) const {
    return folder.write(name, fmt::format(R"({{"p.fut":{{"datasets":{{{}}}}}}})", fmt::join(datasets, ","))) +
           " ";
  }
  static int status(const std::string& arguments) { return shell("spent diff " + arguments).status; }

  Scratch folder;
  std::string before = rprof("before", 10000, {{"fit", 1000}, {"read", 500}, {"gone", 100}});
  std::string after = rprof("after", 5000, {{"fit", 5000}, {"read", 1010}, {"a|<b>", 40}});
};

TEST_F(DiffCommand, TakesTheFiltersThatReshapeStacks) {
  const std::string files = folder.write("old.folded", "a;b;a;c 4\na;b 2\nb;c 1\n") + " " +
                            folder.write("new.folded", "a;b;a;c 40\na;b 3\nb;c 1\n");
  EXPECT_THAT(figures(answer("diff --focus a --also-focus c " + files)["rows"]), testing::Contains("c 4 40"));
  EXPECT_THAT(figures(answer("diff --collapse --sort total " + files)["rows"]), testing::Contains("b 3 4"));
  EXPECT_THAT(shell("spent diff --collapse --hide-internals " + files).out,
              HasSubstr("without internal frames; recursion collapsed"));
}

TEST_F(DiffCommand, AnswersAsJson) {
  const Value found = answer("diff " + before + after);
  EXPECT_EQ(found["schema"], Value(1));
  EXPECT_EQ(found["metric"]["name"], Value("time"));
  EXPECT_EQ(found["total"]["old"], Value(16e6));
  EXPECT_EQ(found["total"]["new"], Value(30.25e6));
  EXPECT_EQ(found["total"]["change"], Value(14.25e6));
  EXPECT_EQ(found["total"]["significant"], Value(true));
  EXPECT_THAT(figures(found["rows"]),
              ElementsAre("fit 1e+07 2.5e+07", "gone 1e+06 0", "a|<b> 0 200000", "read 5e+06 5.05e+06"));
  EXPECT_EQ(found["rows"][1]["status"], Value("vanished"));
  EXPECT_EQ(found["rows"][2]["relative"], Value());
  EXPECT_EQ(found["rows"][3]["significant"], Value(false));
}

TEST_F(DiffCommand, AnswersInTheTerminalAsCsvAndAsAComment) {
  EXPECT_THAT(
      shell("spent diff -n 1 " + before + after).out,
      AllOf(HasSubstr("+14.2 s (+89.1%)"), HasSubstr("10.0 s  25.0 s  +15.0 s   +150.0%  ▲ more   fit"),
            HasSubstr("3 rows not shown: 2 significant, 1 appeared, 1 vanished;")));
  EXPECT_THAT(shell("spent diff --format csv " + before + after).out,
              HasSubstr("\ngone,,,,,false,1000000,0,-1000000,-1,true,"));
  const Ran comment = shell("spent diff --format markdown --fail-over 5% " + before + after);
  EXPECT_EQ(comment.status, 3);
  EXPECT_THAT(comment.out,
              AllOf(testing::StartsWith("### Total time rose by 89.1%"), HasSubstr("**Gate of 5% failed."),
                    HasSubstr(R"(| ▲ appeared | a\|\<b\> |)")));
}

TEST_F(DiffCommand, GateNeedsASignificantRiseBeyondItsThreshold) {
  EXPECT_EQ(status(before + after), 0);
  EXPECT_EQ(status(before + after + "--fail-over 89"), 3);
  EXPECT_EQ(status(before + after + "--fail-over 90%"), 0);
  EXPECT_EQ(status(after + before + "--fail-over 5%"), 0);
  EXPECT_EQ(status(before + after + "--fail-over 140% --focus fit"), 3);
  EXPECT_EQ(status(before + after + "--fail-over 0% --focus read"), 0);
  EXPECT_EQ(status(before + after + "--fail-over 5% --focus '<b>'"), 3);
  EXPECT_EQ(status(rprof("few", 10000, {{"f", 10}}) + rprof("more", 10000, {{"f", 14}}) + "--fail-over 5%"),
            0);
}

TEST_F(DiffCommand, GateHoldsWhenNobodyReadsTheAnswer) {
  const std::string once_closed =
      "while echo 2>/dev/null; do sleep 0.01; done; spent diff --fail-over 5 " + before + after;
  EXPECT_EQ(shell("set -o pipefail; (trap '' PIPE; " + once_closed + ") | true").status, 3);
}

TEST_F(DiffCommand, NormaliseComparesShares) {
  const std::string doubled = rprof("doubled", 10000, {{"fit", 2000}, {"read", 1000}, {"gone", 200}});
  EXPECT_THAT(figures(answer("diff --normalise " + before + doubled)["rows"]),
              ElementsAre("fit 62.5 62.5", "read 31.25 31.25", "gone 6.25 6.25"));
}

TEST_F(DiffCommand, ASideMayBeAFolderOrSeveralFiles) {
  const std::string low = rprof("old/1/p", 1000, {{"f", 1000}});
  const std::string middle = rprof("old/2/p", 1000, {{"f", 1400}});
  const std::string high = rprof("new/p", 1000, {{"f", 1600}});
  const std::string folders = fmt::format("{0}/old {0}/new ", folder.path().native());
  const Value found = answer("diff " + folders);
  EXPECT_EQ(found["runs"]["old"], Value(2));
  EXPECT_EQ(found["total"]["old"], Value(1.2e6));
  EXPECT_EQ(found["total"]["significant"], Value(false));
  EXPECT_EQ(answer("diff --old " + low + "--old " + middle + "--new " + high), found);
}

TEST_F(DiffCommand, RefusesWhatCannotBeCompared) {
  const Ran ran =
      shell("spent diff " + before + folder.write("memory", "1000 :\"f\" \n2000 :\"g\" \"f\" \n"));
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, AllOf(HasSubstr("no metric in common"), HasSubstr("before has samples, time"),
                             HasSubstr("memory has alloc")));
  EXPECT_EQ(status(before), 2);
  EXPECT_EQ(status(before + after + "--metric nonsense"), 2);
  EXPECT_EQ(status(before + after + "--by dataset"), 1);
  EXPECT_EQ(status(before + after + "-o " + after), 1);
}

TEST_F(DiffCommand, KernelsMatchByKindAndProvenanceAlthoughNumbersAndLinesMoved) {
  const std::string one = bench(
      "one",
      {dataset("d", "70",
               {event("main.segmap_100", "p.fut:3:5-20", 10), event("main.segmap_200", "p.fut:4:5-20", 20),
                event("f_300.segmap_400", "p.fut:9:1-9->p.fut:1:7-30", 40)})});
  // Each is a line further down, and so one is where the other was; their numbers are swapped.
  const std::string two = bench(
      "two",
      {dataset("d", "99",
               {event("main.segmap_100", "p.fut:5:5-20", 22), event("main.segmap_300", "p.fut:7:2-11", 7),
                event("main.segmap_200", "p.fut:4:5-20", 11),
                event("f_310.segmap_410", "p.fut:10:1-9->p.fut:2:7-30", 44)})});
  const Value found = answer("diff " + one + two);
  EXPECT_THAT(figures(found["rows"]), ElementsAre("main.segmap_300 0 7", "f_310.segmap_410 40 44",
                                                  "main.segmap_100 20 22", "main.segmap_200 10 11"));
  EXPECT_EQ(found["rows"][1]["old_name"], Value("f_300.segmap_400"));
  EXPECT_EQ(found["method"], Value("allowance"));
  EXPECT_THAT(figures(answer("diff --by module " + one + two)["rows"]),
              ElementsAre("main 30 40", "f_310 40 44"));
  EXPECT_THAT(figures(answer("diff --by line " + one + two)["rows"]), testing::Contains("p.fut:5 20 22"));
  EXPECT_EQ(status(one + two + "--fail-over 5"), 0);  // One run of each, and 41% more.
}

TEST_F(DiffCommand, ComparesEachDatasetsRunTimes) {
  const std::string one = bench("one", {dataset("small", "100,102,98"), dataset("large", "9000,11000,10000"),
                                        dataset("dropped", "5,5")});
  const std::string two =
      bench("two", {dataset("small", "150,153,147"), dataset("large", "10000,12000,11000")});
  const Value found = answer("diff " + one + two);
  EXPECT_THAT(figures(found["datasets"]),
              ElementsAre("p.fut/small 100 150", "p.fut/large 10000 11000", "p.fut/dropped 5 null"));
  EXPECT_EQ(found["datasets"][0]["significant"], Value(true));
  EXPECT_EQ(found["datasets"][1]["significant"], Value(false));
  EXPECT_EQ(found["metric"]["name"], Value("run_time"));
  EXPECT_EQ(found["total"]["new"], Value(11000));
  EXPECT_EQ(status(one + two + "--fail-over 5%"), 3);
  EXPECT_EQ(status(one + two + "--fail-over 5% --run large"), 0);
  EXPECT_THAT(shell("spent diff --by dataset --format csv " + one + two).out,
              HasSubstr("\np.fut/small,3,3,"));
}

TEST_F(DiffCommand, RunTimesGiveTheNoiseOfEvents) {
  const auto kernels = [](double large, double small) {
    return std::vector{event("large", "unknown", large), event("small", "unknown", small)};
  };
  const std::string one = bench("one", {dataset("d", "90,100,110,100,100", kernels(80, 10))});
  const Value found =
      answer("diff " + one + bench("two", {dataset("d", "90,100,110,100,100", kernels(92, 1))}));
  EXPECT_EQ(found["rows"][0]["significant"], Value(false));
  EXPECT_EQ(found["rows"][1]["significant"], Value(true));
  EXPECT_EQ(found["total"]["significant"], Value(false));
  const std::string slower = bench("three", {dataset("d", "110,120,130,120,120", kernels(92, 10))});
  EXPECT_EQ(answer("diff " + one + slower)["total"]["significant"], Value(true));
  // The events rose by 17%, which is noise; the run time by 12%, which is not.
  const std::string spiky = bench("four", {dataset("d", "102,112,122,112,112", kernels(95, 10))});
  EXPECT_EQ(status(one + spiky + "--fail-over 10%"), 3);
  EXPECT_EQ(status(one + spiky + "--fail-over 15%"), 0);
}

TEST_F(DiffCommand, ADatasetThatNowFailsTripsTheGate) {
  const std::string sound = bench("sound", {dataset("a", "10,11"), dataset("b", "20,21")});
  const std::string broken = bench("broken", {dataset("a", "10,11"), R"("b":"Index out of bounds")"});
  const Ran ran = shell("spent diff --fail-over 5% " + sound + broken);
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.out, HasSubstr("p.fut/b now fails."));
  EXPECT_EQ(status(broken + sound + "--fail-over 5%"), 0);
}

TEST_F(DiffCommand, DatasetsThatFailOrAreMissingLeadTheAnswer) {
  const std::string all = bench("all", {dataset("a", "10,11"), dataset("b", "20,21"), dataset("c", "5,5")});
  const std::string few = bench("few", {dataset("a", "10,11"), R"("b":"Index out of bounds")"});
  EXPECT_THAT(
      shell("spent diff --format markdown " + all + few).out,
      testing::StartsWith("### 1 dataset fails on the new side: p.fut/b.\n\n"
                          "1 dataset is missing from the new side: p.fut/c.\n\nMean run time did not"));
}

}  // namespace
}  // namespace spent::test
