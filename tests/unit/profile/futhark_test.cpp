#include <rapidcheck/gtest.h>

#include "profile/heat.h"
#include "profile/selection.h"
#include "samples.h"

// The expected figures are those of `futhark profile`, which prints two decimals.
namespace spent::test {
namespace {

using testing::HasSubstr;

std::shared_ptr<const profile::Profile> dataset(const std::string& file, std::string_view run = {}) {
  return select_run(load_file("futhark/" + file).runs, run).profile;
}

TEST(Futhark, DatasetsAreRuns) {
  EXPECT_NEAR(dataset("signal-opencl.json", "small")->metric().total(), 334.95, 0.01);
  EXPECT_EQ(dataset("signal-opencl.json", "buckets")->metric("count").total(), 9);
  const auto heaviest = dataset("signal-opencl.json");
  EXPECT_EQ(heaviest->name, "signal.fut/large");
  EXPECT_EQ(heaviest->benchmark.profiled_time, 54'177);
  EXPECT_EQ(dataset("signal-opencl.json", "signal.fut:main/large")->name, heaviest->name);
  EXPECT_THAT(error_of([] { dataset("signal-opencl.json", "signal"); }), HasSubstr("\n  signal.fut/small"));
  EXPECT_THAT(error_of([] { dataset("suite-opencl.json", "bad index"); }), HasSubstr("out of bounds"));
}

TEST(Futhark, MulticoreLayersAreKeptApart) {
  const auto run = dataset("twice-multicore-0.25.27.json");
  EXPECT_EQ(run->metric().name, "wall");
  EXPECT_EQ(run->metric("wall").total(), 1112);
  EXPECT_EQ(run->metric("thread_time").total(), 1096);
  EXPECT_EQ(run->metric("time").total(), 3317);
  EXPECT_THAT(run->warnings, testing::IsEmpty());
  EXPECT_THAT(dataset("nested-multicore.json")->warnings, testing::ElementsAre(HasSubstr("nested")));
}

TEST(Futhark, ReportsOnSeveralLinesAddUp) {
  EXPECT_EQ(dataset("steps-two-reports.json")->metric("time").total(), 11'324);
}

TEST(Futhark, BothLayoutsGiveTheLaunchSizes) {
  for (const std::string fields :
       {R"x("description":"Kernel k with\n  grid=(576,1,2)\n  block=(16,1,1)\n  shared memory=128")x",
        R"("details":{"grid":[576,1,2],"block":[16,1,1],"shared memory":128})"}) {
    const formats::Contents contents = load_text(R"({"events":[{"name":"k","duration":1,)" + fields + "}]}");
    const profile::Timeline& timeline = first_run(contents).timeline;
    const Value details = timeline.details.at(static_cast<std::size_t>(timeline.detail_indexes[0]));
    EXPECT_EQ(details["threads"], Value(576 * 2 * 16));
    EXPECT_EQ(details["shared_memory"], Value(128));
  }
}

TEST(Futhark, OverlappingRangesAreCutIntoPieces) {
  const auto run = dataset("made-overlap.json");
  std::vector<double> totals;
  for (const profile::Piece& piece : heat_pieces(*run, run->metric())) {
    if (run->symbols[piece.range.file] == "signal.fut") totals.push_back(piece.total);
  }
  EXPECT_THAT(totals, testing::ElementsAre(400, 500, 550, 450, 400, 190, 10));
}

RC_GTEST_PROP(Futhark, EachColumnHasTheCostOfTheEventsThatCoverIt, ()) {
  constexpr std::uint32_t kColumns = 12;
  std::array<double, kColumns + 1> selves{};
  std::array<double, kColumns + 1> totals{};
  std::string events;
  for (int event = *rc::gen::inRange(1, 9); event > 0; --event) {
    std::string provenance;
    std::array<bool, kColumns + 1> covered{};
    for (int link = *rc::gen::inRange(1, 4); link > 0; --link) {
      const auto first = *rc::gen::resize(100, rc::gen::inRange(1U, kColumns));
      const auto end = *rc::gen::resize(100, rc::gen::inRange(first + 1, kColumns + 1));
      provenance += fmt::format("a.fut:1:{}-{}{}", first, end, link > 1 ? "->" : "");
      for (std::uint32_t column = first; column < end; ++column) {
        if (link == 1) selves[column] += event;
        if (!std::exchange(covered[column], true)) totals[column] += event;
      }
    }
    events += fmt::format(R"({}{{"name": "k", "provenance": "{}", "duration": {}}})",
                          events.empty() ? "" : ",", provenance, event);
  }
  const auto contents = load_text(R"({"memory": {}, "events": [)" + events + "]}");
  std::array<double, kColumns + 1> piece_selves{};
  std::array<double, kColumns + 1> piece_totals{};
  for (const profile::Piece& piece : heat_pieces(first_run(contents), first_run(contents).metric())) {
    for (std::uint32_t column = piece.range.column; column < piece.range.end_column; ++column) {
      piece_selves[column] = piece.self;
      piece_totals[column] = piece.total;
    }
  }
  RC_ASSERT(piece_selves == selves);
  RC_ASSERT(piece_totals == totals);
}

TEST(Futhark, RangesAreReadFromTheRight) {
  Costs lines = costs(*dataset("made-paths.json"), "", profile::Grouping::line);
  EXPECT_EQ(lines["C:/proj/my prog-2.fut:3"], cost(64, 64));
  EXPECT_EQ(lines["gone.fut:7"], cost(16, 16));
  EXPECT_EQ(lines["gone.fut:20"], cost(8, 8));
}

TEST(Futhark, EachWayToHaveNoEventsHasItsWarning) {
  EXPECT_THAT(dataset("matmul-c.json")->warnings, testing::ElementsAre(HasSubstr("c back end")));
  EXPECT_THAT(dataset("lookup-noprofile.json", "pairs")->warnings,
              testing::ElementsAre(HasSubstr("--profile")));
  EXPECT_THAT(warnings_of(load_text("{}")), HasSubstr("no dataset"));
}

TEST(Futhark, CutFileKeepsItsWholeEvents) {
  const formats::Contents cut =
      load_text(R"({"memory":{},"events":[{"name":"k","duration":5},{"name":"k","duration":7)");
  EXPECT_EQ(first_run(cut).metric().total(), 5);
  EXPECT_THAT(warnings_of(cut), HasSubstr("truncated"));
  EXPECT_THAT(refusal_of(read_file("futhark/signal-opencl.json").substr(0, 60)), HasSubstr("truncated"));
}

}  // namespace
}  // namespace spent::test
