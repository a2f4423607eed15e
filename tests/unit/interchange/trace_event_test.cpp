#include <fmt/core.h>
#include <rapidcheck/gtest.h>

#include "helpers.h"
#include "profile/thinning.h"
#include "profile/tracks.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

std::string span_event(std::string_view name, int start, int length, int thread = 1) {
  return fmt::format(R"({{"ph":"X","name":"{}","pid":1,"tid":{},"ts":{},"dur":{}}},)", name, thread, start,
                     length);
}
std::string edge_event(char phase, std::string_view name, int time) {
  return fmt::format(R"({{"ph":"{}","name":"{}","pid":1,"tid":1,"ts":{}}},)", phase, name, time);
}
Costs trace_costs(const std::string& events) { return costs(first_run(load_text("[" + events))); }

TEST(TraceEvent, PyTorchGetsTheFiguresOfKeyAverages) {
  const auto contents = load_file("timelines/torch-cpu.json.gz");
  const auto& profile = first_run(contents);
  EXPECT_NEAR(profile.metric().total(), 50288.873, 1e-6);
  EXPECT_NEAR(costs(profile)["aten::addmm"].first, 9851.403, 1e-6);
  EXPECT_NEAR(costs(profile)["aten::addmm"].second, 10903.417, 1e-6);
  EXPECT_EQ(warnings_of(contents), "");
  EXPECT_THAT(profile.info, testing::IsEmpty()) << "the header names the host";
  EXPECT_EQ(profile.timeline.counters.at(0).name, "tensors");
}

TEST(TraceEvent, AsyncSpansArePairedByIdAndKeptOutOfTime) {
  const auto edge = [](char phase, std::string_view name, int id, int time) {
    return fmt::format(R"({{"ph":"{}","name":"{}","pid":1,"tid":{},"id2":{{"local":"{}"}},"ts":{}}},)", phase,
                       name, phase == 'b' ? 1 : 2, id, time);
  };
  const auto contents = load_text(
      "[" + span_event("work", 0, 5) +
      // Two that overlap; one inside another, written first as clang does; and three without a partner.
      edge('b', "fetch", 1, 0) + edge('b', "fetch", 2, 10) + edge('e', "fetch", 1, 30) +
      edge('e', "fetch", 2, 15) + edge('b', "Source", 0, 2) + edge('e', "Source", 0, 4) +
      edge('b', "Source", 0, 1) + edge('e', "Source", 0, 8) + edge('b', "fetch", 3, 1) +
      edge('b', "timer", 1, 1) + edge('e', "fetch", 4, 9));
  const auto& profile = first_run(contents);
  EXPECT_EQ(costs(profile), (Costs{{"work", cost(5, 5)}}));
  EXPECT_EQ(costs(profile, "async_time"), (Costs{{"fetch", cost(35, 35)}, {"Source", cost(7, 7)}}));
  EXPECT_EQ(member(profile.info, "unfinished_async_spans"), Value(2));
}

TEST(TraceEvent, CMakeHasNamelessEndsAndLines) {
  const auto contents = load_file("timelines/cmake.json");
  EXPECT_EQ(costs(first_run(contents))["countdown"], cost(212, 555));
  double on_lines = 0;
  for (const auto& [line, figures] : line_costs(first_run(contents))) on_lines += figures.first;
  EXPECT_EQ(on_lines, 1273);
}

TEST(TraceEvent, OfTwoProfilersOnAThreadTheFirstCounts) {
  const auto contents = load_file("timelines/node-sampled.json");
  const auto& profile = first_run(contents);
  EXPECT_EQ(profile.metric("time").total(), 153842);
  EXPECT_EQ(profile.metric("samples").total(), 446);
  EXPECT_EQ(costs(profile, "samples")["fib"].first, 273);
}

TEST(TraceEvent, ASpanThatOutlastsItsCallerCarriesOnAlone) {
  const auto contents = load_text("[" + span_event("b", 5, 10) + span_event("a", 0, 10));
  EXPECT_EQ(costs(first_run(contents)), (Costs{{"a", cost(5, 10)}, {"b", cost(10, 10)}}));
  EXPECT_THAT(warnings_of(contents), HasSubstr("1 span outlasted"));
}

TEST(TraceEvent, EndsArePairedInTimeAndByName) {
  const auto contents = load_text("[" + edge_event('E', "b", 4) + edge_event('B', "a", 0) +
                                  edge_event('B', "b", 1) + edge_event('E', "c", 9));
  EXPECT_EQ(costs(first_run(contents)), (Costs{{"a", cost(6, 9)}, {"b", cost(3, 3)}}));
  EXPECT_THAT(warnings_of(contents), testing::AllOf(HasSubstr("never began"), HasSubstr("never ended")));
}

TEST(TraceEvent, TimesSinceTheEpochKeepTheirNanoseconds) {
  EXPECT_EQ(trace_costs(R"({"ph":"X","name":"a","tid":"2","ts":1700000000000000.125,"dur":"0.5"},
                           {"ph":"X","name":"b","tid":2,"ts":1700000000000000.375,"dur":2.5e-1,"args":{"dur":9,"loss":NaN}},])"),
            (Costs{{"a", cost(0.25, 0.5)}, {"b", cost(0.25, 0.25)}}));
}

TEST(TraceEvent, OnlyABareListMayStopInSilence) {
  const std::string event = span_event("a\tb", 0, 3);
  EXPECT_EQ(warnings_of(load_text("[" + event)), "");
  EXPECT_THAT(warnings_of(load_text("[" + event + "\n\n{\"ph\":")), HasSubstr("3: the trace is truncated"));
  EXPECT_THAT(warnings_of(load_text("{\"traceEvents\":[" + event)), HasSubstr("truncated"));
  EXPECT_THAT(refusal_of(R"({"traceEvents":[]})"), HasSubstr("no spans"));
}

TEST(TraceEvent, AGpuIsBusyForTheUnionOfItsStreams) {
  const auto contents = load_text(R"([{"ph":"X","cat":"kernel","name":"k","pid":0,"tid":7,"ts":0,"dur":10},
      {"ph":"X","cat":"gpu_memcpy","name":"m","pid":0,"tid":8,"ts":5,"dur":10},
      {"ph":"X","cat":"cuda_sync","name":"s","pid":0,"tid":8,"ts":15,"dur":5},
      {"ph":"X","cat":"kernel","name":"k","pid":0,"tid":7,"ts":20,"dur":1}])");
  EXPECT_EQ(member(first_run(contents).info, "gpu_busy_microseconds"), Value(16));
}

TEST(TraceEvent, SpansThatAllOverlapAreRefusedAndDoNotHang) {
  std::string events = "[";
  for (int start = 0; start < 2000; ++start) events += span_event("a", start, 5000);
  EXPECT_THAT(refusal_of(events), HasSubstr("overlap too much"));
}

std::string any_trace() {
  std::string events = "[" + span_event("f0", 0, 1);
  for (int left = *rc::gen::inRange(0, 60); left > 0; --left) {
    events += span_event(fmt::format("f{}", *rc::gen::inRange(0, 4)), *rc::gen::inRange(0, 100),
                         *rc::gen::inRange(1, 30), *rc::gen::inRange(1, 4));
  }
  return events;
}

RC_GTEST_PROP(TraceExport, ReadsBackWithTheSameCostsAndTracks, ()) {
  const auto contents = load_text(any_trace());
  const auto again = load_text(exported(first_run(contents), "trace-event").bytes);
  RC_ASSERT(again.warnings.empty());
  for (const auto grouping : {profile::Grouping::function, profile::Grouping::track})
    RC_ASSERT(costs(first_run(again), "time", grouping) == costs(first_run(contents), "time", grouping));
}

RC_GTEST_PROP(Thinning, KeepsEachTracksTotalInFewerEntries, ()) {
  const auto contents = load_text(any_trace());
  const profile::Profile& run = first_run(contents);
  const auto most = *rc::gen::inRange<std::size_t>(3, 20);
  const profile::Thinned thinned = thinned_entries(run, most);
  RC_ASSERT(thinned.timeline.nodes.size() <= most);
  std::vector<double> totals(run.tracks.size());
  for (std::size_t entry = 0; entry < thinned.timeline.nodes.size(); ++entry)
    totals[thinned.timeline.track(entry)] += thinned.per_sample[0][entry];
  RC_ASSERT(totals == track_totals(run, run.metric()));
}

}  // namespace
}  // namespace spent::test
