#include "helpers.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

std::string speedscope(const std::string& profile) {
  return R"({"profiles": [{"unit": "milliseconds", )" + profile +
         R"(}], "shared": {"frames": [{"name": "a"}, {"name": "b", "file": null}]}})";
}
std::string evented(const std::string& events) {
  std::string list;
  for (std::size_t at = 0; at < events.size(); at += 4) {
    list += fmt::format(R"({}{{"type": "{}", "frame": {}, "at": {}}})", at ? "," : "", events[at],
                        events[at + 1], events[at + 2]);
  }
  return speedscope(R"("type": "evented", "events": [)" + list + "]");
}

TEST(Speedscope, ThreadsAddUpAndLinesAreOneFunction) {
  const Value top = answer("top interchange/pyspy.speedscope.json --sort self -n 2");
  EXPECT_NEAR(*top["metric"]["total"].number(), 3.69, 1e-9);
  EXPECT_EQ(top["rows"][1]["name"], Value("tally"));
  EXPECT_NEAR(*top["rows"][1]["self"].number(), 1.8, 1e-9);
}

TEST(Speedscope, TimeWithoutAnOpenFrameIsNotCounted) {
  const auto contents = load_text(evented("O01 O12 C14 C05 O17 C19"));
  const auto& profile = first_run(contents);
  EXPECT_EQ(costs(profile), (Costs{{"a", {2, 4}}, {"b", {4, 4}}}));
  EXPECT_EQ(profile.metric().total(), 6);
  EXPECT_EQ(profile.timeline.starts[3], 6000);
}

TEST(Speedscope, RefusesWhatSpeedscopeDoes) {
  EXPECT_THAT(refusal_of(evented("O01")), HasSubstr("frame 0 is never closed"));
  EXPECT_THAT(refusal_of(evented("O01 O12 C03")), HasSubstr("not the innermost open frame"));
  EXPECT_THAT(refusal_of(evented("O05 C04")), HasSubstr("time goes back"));
  EXPECT_THAT(refusal_of(speedscope(R"("samples": [[0]], "weights": [1, 2])")),
              HasSubstr("1 sample but 2 weights"));
  EXPECT_THAT(refusal_of(speedscope(R"("samples": [[2]], "weights": [1])")), HasSubstr("uses frame 2"));
}

TEST(Speedscope, IsWrittenInTimeOrder) {
  const auto contents =
      load_text(speedscope(R"("samples": [[1], [1], [0, 1], [], [1]], "weights": [1, 2, 3, 4, 5])"));
  EXPECT_THAT(exported(first_run(contents), "speedscope").bytes,
              HasSubstr(R"("endValue":15,"samples":[[0],[1,0],[],[0]],"weights":[3,3,4,5])"));
}

std::string cpuprofile(const std::string& nodes, const std::string& rest) {
  return R"js({"nodes": [{"id": 1, "callFrame": {"functionName": "(root)"}}, )js" + nodes +
         R"(], "startTime": 100, "endTime": 160, )" + rest + "}";
}

TEST(Cpuprofile, CountsTheSamplesArray) {
  const auto contents = load_file("interchange/orders.cpuprofile");
  Costs functions = costs(first_run(contents), "samples");
  EXPECT_EQ(first_run(contents).metric("samples").total(), 223);
  EXPECT_EQ(functions["main"], cost(1, 148));
  EXPECT_EQ(functions["(garbage collector)"], cost(34, 34));
  EXPECT_FALSE(functions.contains("(root)"));
}

TEST(Cpuprofile, ASampleLastsUntilTheNextInTime) {
  const auto contents = load_text(cpuprofile(
      R"({"id": 9, "parent": 5, "callFrame": {"functionName": ""}}, {"id": 5, "parent": 1, "callFrame": {"functionName": "f"}})",
      R"("samples": [5, 9, 5], "timeDeltas": [10, 40, -5])"));
  EXPECT_EQ(costs(first_run(contents), "time"), (Costs{{"f", {40, 50}}, {"(anonymous)", {10, 10}}}));
}

TEST(Cpuprofile, SamplesAreSharedAmongLinesByTheirTicks) {
  const auto contents = load_text(cpuprofile(
      R"({"id": 2, "parent": 1, "callFrame": {"functionName": "f", "url": "a.js"}, "positionTicks": [{"line": 3, "ticks": 6}, {"line": 8, "ticks": 2}]})",
      R"("samples": [2, 2, 2, 2])"));
  EXPECT_EQ(line_costs(first_run(contents)), (Costs{{"a.js:3", {3, 3}}, {"a.js:8", {1, 1}}}));
}

TEST(Cpuprofile, ReadsTheOldNestedForm) {
  const auto contents = load_text(
      R"js({"head": {"functionName": "(root)", "id": 1, "children": [{"children": [{"functionName": "g",
      "id": 3, "children": []}], "functionName": "f", "id": 2}]}, "startTime": 1, "endTime": 2, "samples": [3, 2], "timestamps": [1000010, 1000030]})js");
  EXPECT_EQ(costs(first_run(contents), "time"), (Costs{{"f", {20, 40}}, {"g", {20, 20}}}));
}

TEST(Cpuprofile, RefusesCyclesUnknownIdsAndCuts) {
  EXPECT_THAT(refusal_of(cpuprofile(R"({"id": 2, "children": [3]}, {"id": 3, "children": [2]})",
                                    R"("samples": [2])")),
              HasSubstr("cycle"));
  EXPECT_THAT(refusal_of(cpuprofile(R"({"id": 2})", R"("samples": [7])")),
              HasSubstr("no node with the id 7"));
  EXPECT_THAT(refusal_of(read_file("interchange/orders.cpuprofile").substr(0, 9000)), HasSubstr("truncated"));
}

TEST(Speedscope, SamplesAreCountedWhereEachEntryIsOne) {
  const auto samples = [](const std::string& weights) {
    const auto contents = load_text(speedscope(R"("samples": [[0], [1], [0], [0]], "weights": )" + weights));
    const profile::Metric* metric = first_run(contents).metric_with(profile::Role::samples);
    return metric == nullptr ? -1 : metric->total();
  };
  EXPECT_EQ(samples("[10, 10.2, 9.9, 31]"), 4);
  EXPECT_EQ(samples("[10, 2500, 70, 400]"), -1);
}

TEST(Speedscope, JoinedFilesAreRefused) {
  EXPECT_THAT(refusal_of(evented("O01 C02") + "\n" + evented("O11 C12")),
              HasSubstr("several JSON documents"));
}

TEST(Cpuprofile, AHeapProfileHoldsBytes) {
  const auto contents = load_file("interchange/stock.heapprofile");
  EXPECT_EQ(first_run(contents).metric().unit, "bytes");
  EXPECT_EQ(first_run(contents).metric().total(), 17266008);
}

TEST(Cpuprofile, NumbersMayBeQuoted) {
  const auto contents = load_text(cpuprofile(
      R"({"id": "2", "parent": "1", "callFrame": {"functionName": "7"}})", R"("samples": ["2", "2"])"));
  EXPECT_EQ(costs(first_run(contents), "samples"), (Costs{{"7", {2, 2}}}));
}

TEST(Cpuprofile, SourcesAreFoundByTheirUrls) {
  const Scratch scratch;
  scratch.write("my app/größe.js", "first\nshelves.push(1);\n");
  const std::string path = scratch.write(
      "a.cpuprofile",
      cpuprofile(
          R"({"id": 2, "parent": 1, "callFrame": {"functionName": "f", "url": "file:///w/my%20app/gr%C3%B6%C3%9Fe.js"}, "positionTicks": [{"line": 2, "ticks": 1}]})",
          R"("samples": [2])"));
  EXPECT_THAT(shell("spent source " + path).out, HasSubstr("shelves.push"));
}

}  // namespace
}  // namespace spent::test
