#include "profile/tracks.h"

#include <fmt/core.h>
#include <rapidcheck/gtest.h>
#include <spent/profile.h>

#include <array>

#include "profile/filter.h"
#include "profile/merge.h"
#include "profile/selection.h"
#include "profile/span_builder.h"
#include "profile/timeline.h"
#include "support/profiles.h"

namespace spent::test {
namespace {

using profile::Grouping;
using testing::HasSubstr;

/// Two threads of a solver and one of a logger, with samples of 1 ms. The faults are on no timeline.
constexpr std::string_view kThreeThreads =
    "solver 70 10.000: 1000000 cpu-clock:\n\t1 scatter (/a)\n\t2 main (/a)\n\n"
    "solver 71 10.010: 1000000 cpu-clock:\n\t3 listen (/a)\n\n"
    "logger 90 10.020: 1000000 cpu-clock:\n\t4 flush (/b)\n\n"
    "solver 71 10.030: 5 faults:\n\t5 touch (/a)\n\n"
    "solver 70 10.040: 1000000 cpu-clock:\n\t6 gather (/a)\n\t2 main (/a)\n\n";

/// "name lane start" for each event.
std::vector<std::string> events_of(const std::string& arguments) {
  std::vector<std::string> events;
  const Value all = answer("events " + arguments);
  for (const Value& event : *all["events"].array()) {
    events.push_back(fmt::format("{} {} {:.0f}", *event["name"].text(),
                                 event["lane"].is_null() ? -1 : *event["lane"].number(),
                                 *event["start"].number()));
  }
  return events;
}

std::string speedscope_file(std::string_view profiles) {
  return fmt::format(
      R"({{"shared": {{"frames": [{{"name": "plan"}}, {{"name": "crunch"}}]}}, "profiles": [{}]}})",
      profiles);
}

std::string sampled(std::string_view name, std::string_view unit, int weight) {
  return fmt::format(
      R"({{"type": "sampled", "name": "{}", "unit": "{}", "samples": [[0]], "weights": [{}]}})", name, unit,
      weight);
}

TEST(Tracks, AreRowsAndCanBeChosen) {
  const formats::Contents contents = load_text(kThreeThreads);
  const profile::Profile& run = first_run(contents);
  EXPECT_EQ(costs(run, "samples", Grouping::track),
            (Costs{{"solver 70", {2, 2}}, {"solver 71", {1, 1}}, {"logger 90", {1, 1}}}));
  const profile::Profile solver = filtered(run, {.track = "solver"});
  EXPECT_EQ(costs(solver, "faults_period", Grouping::track),
            (Costs{{"solver 70", {0, 0}}, {"solver 71", {5, 5}}}));
  EXPECT_EQ(costs(filtered(solver, {.hide = "main", .track = "70"}), "samples"),
            (Costs{{"scatter", {1, 1}}, {"gather", {1, 1}}}));
  EXPECT_THAT(error_of([&] { filtered(run, {.track = "java"}); }), HasSubstr("are:\n  solver 70\n"));
  EXPECT_THAT(error_of([] { filtered(stacks("a 1"), {.track = "a"}); }), HasSubstr("does not tell threads"));
}

TEST(Tracks, TheirGroupsAreChosenAsRuns) {
  const Scratch scratch;
  const std::string path = scratch.write("all.perf", kThreeThreads);
  const Value summary = answer(path);
  EXPECT_EQ(summary["runs"], Value(Value::Array{"solver", "logger"}));
  EXPECT_EQ(summary["run_details"][0]["metric"]["total"], Value(3000));
  EXPECT_EQ(answer(path + " --run log")["run"], Value("logger"));
  EXPECT_THAT(events_of(path + " --run log"), testing::ElementsAre("flush 90 20000"));
  const Value row = answer("top --by track --track 7 " + path)["rows"][0];
  EXPECT_EQ(Value(Value::Array{row["name"], row["self"], row["thread"]}),
            Value(Value::Array{"solver 70", 2000, 70}));
}

TEST(Tracks, AreInTheLibrary) {
  const Profile solver(Document::read_bytes(kThreeThreads, "all.perf"), {.track = "71"});
  EXPECT_EQ(solver.top(Profile::By::track).at(0).name, "solver 71");
  std::vector<Profile::Event> events;
  solver.for_each_event([&](const Profile::Event& event) { events.push_back(event); });
  ASSERT_EQ(events.size(), 1);
  EXPECT_EQ(events[0].track, "solver 71");
  EXPECT_NEAR(events[0].start.value_or(0), 10'000, 1e-3);
}

TEST(Tracks, MergingKeepsTimesAndTellsThreadsApart) {
  const Scratch scratch;
  const auto rank = [&](const std::string& folder, int thread) {
    return scratch.write(folder + "/perf.txt", fmt::format("a {0} 5.00: 1 cycles:\n\t1 first (/a)\n\n"
                                                           "a {0} 5.25: 1 cycles:\n\t2 last (/a)\n\n",
                                                           thread)) +
           " ";
  };
  const std::string two = "--merge " + rank("r0", 7) + rank("r1", 8);
  EXPECT_THAT(events_of(two),
              testing::ElementsAre("first 7 0", "first 8 0", "last 7 250000", "last 8 250000"));
  EXPECT_EQ(answer(two)["tracks"], Value(Value::Array{"r0/perf.txt: a 7", "r1/perf.txt: a 8"}));
  // Two hosts may well use one id.
  EXPECT_THAT(events_of(two + rank("r2", 7) + "--track r"), testing::Contains("last 2 250000"));
}

TEST(Tracks, PartsOfOneHostShareItsClockWithTheirMarkersAndCounters) {
  std::array parts_read{load_text("a 1 5.5: 1 cycles:\n\t1 late (/a)\n\n"),
                        load_text("a 2 5.0: 1 cycles:\n\t1 early (/a)\n\n")};
  profile::Profile& late = parts_read[0].runs->profiles[0];
  late.timeline.markers.push_back({10, "mark"});
  late.timeline.counters.push_back({"memory", "bytes", {}, {20}, {4096}});
  std::array parts{profile::Part{&late, {.host = "n1", .rank = 3}}, profile::Part{&first_run(parts_read[1])}};
  start_on_one_clock(parts);
  const profile::Profile sum = merged(parts, "");
  EXPECT_EQ(sum.timeline.starts[1], 500'000);
  EXPECT_EQ(sum.tracks[sum.timeline.track(1)].rank, 3);
  EXPECT_EQ(sum.timeline.markers.at(0).time, 500'010);
  EXPECT_EQ(filtered(sum, {.track = "a 1"}).timeline.counters.at(0).times.at(0), 500'020);
  EXPECT_THAT(filtered(sum, {.track = "a 2"}).timeline.counters, testing::IsEmpty());
}

RC_GTEST_PROP(Tracks, ChoosingOneUndoesTheMerge, ()) {
  const auto texts = *rc::gen::nonEmpty(rc::gen::container<std::vector<std::vector<int>>>(
      rc::gen::resize(6, rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 6)))));
  std::vector<profile::Profile> alone;
  for (const std::vector<int>& functions : texts) {
    std::string text;
    for (const int function : functions)
      text += fmt::format("main;f{};g{} {}\n", function, function % 2, function + 1);
    alone.push_back(stacks(text));
  }
  std::vector<profile::Part> parts;
  parts.reserve(alone.size());
  for (const profile::Profile& part : alone)
    parts.push_back({&part, {.name = fmt::format("<{}>", parts.size())}});
  const profile::Profile sum = merged(parts, "");
  const auto chosen = *rc::gen::inRange<std::size_t>(0, parts.size());
  RC_ASSERT(costs(filtered(sum, {.track = parts[chosen].track.name})) == costs(alone[chosen]));
  RC_ASSERT(track_totals(sum, sum.metric())[chosen] == alone[chosen].metric().total());
}

TEST(Tracks, SamplesWithoutTimesFollowOneAnotherInTheirOwnTrack) {
  const formats::Contents contents =
      load_text(speedscope_file(sampled("a", "seconds", 2) + "," + sampled("b", "seconds", 3)));
  EXPECT_EQ(entry_starts(first_run(contents))[1], 0);
  EXPECT_EQ(first_run(contents).metric().heading(), "time");
}

TEST(Tracks, EventedThreadsShareAClock) {
  const Scratch scratch;
  const auto thread = [](std::string_view name, int frame, int at) {
    return fmt::format(
        R"({{"type": "evented", "name": "{0}", "unit": "milliseconds", "startValue": 100, "events": [
        {{"type": "O", "frame": {1}, "at": {2}}}, {{"type": "C", "frame": {1}, "at": 200}}]}})",
        name, frame, at);
  };
  const std::string path =
      scratch.write("crew.json", speedscope_file(thread("worker", 1, 150) + "," + thread("main", 0, 110)));
  EXPECT_THAT(events_of(path), testing::ElementsAre("plan 1 10000", "crunch 0 50000"));
  EXPECT_THAT(events_of(path + " --run worker"), testing::ElementsAre("crunch -1 50000"));
}

TEST(Runs, OfDifferentMeasuresNeverAddUp) {
  const formats::Contents contents = load_text(
      speedscope_file(sampled("idle", "bytes", 0) + "," + sampled("CPU time profile for 4:1", "seconds", 1) +
                      "," + sampled("Wall time profile for 4:1", "seconds", 20) + "," +
                      sampled("CPU time profile for 4:2", "seconds", 2)));
  const profile::Selection first = select_run(contents.runs, "");
  EXPECT_EQ(first.profile->metric().total(), 3);
  EXPECT_EQ(first.profile->metric().role, profile::Role::cpu_time);
  EXPECT_THAT(first.note, HasSubstr("Showing CPU time, one of 3 runs"));
  EXPECT_EQ(select_run(contents.runs, "Wall").profile->metric().total(), 20);
  EXPECT_EQ(select_run(contents.runs, "4:2").profile->metric().total(), 2);
}

TEST(SpanBuilder, GivesEachStretchToTheInnermostFrame) {
  using Fault = profile::SpanBuilder::Fault;
  const profile::FrameId outer(0);
  const profile::FrameId inner(1);
  profile::StackTree tree;
  profile::SpanBuilder builder(tree);
  const std::array faults{builder.leave(outer, 0), builder.enter(outer, 1),  builder.enter(inner, 3),
                          builder.leave(outer, 4), builder.leave(inner, 2),  builder.leave(inner, 7),
                          builder.leave(outer, 8), builder.enter(outer, 20), builder.leave(outer, 20)};
  EXPECT_THAT(faults, testing::ElementsAre(Fault::not_innermost, Fault::none, Fault::none,
                                           Fault::not_innermost, Fault::time_goes_back, Fault::none,
                                           Fault::none, Fault::none, Fault::none));
  std::vector<std::string> spans;
  for (const profile::Span& span : builder.spans())
    spans.push_back(fmt::format("{}: {}+{}", std::size_t{tree.frame(span.stack)}, span.start, span.length));
  EXPECT_THAT(spans, testing::ElementsAre("0: 1+2", "1: 3+4", "0: 7+1"));
}

}  // namespace
}  // namespace spent::test
