#include <gtest/gtest.h>

#include "helpers.h"

namespace spent::test {
namespace {

TEST(PythonFrames, PySpysFramesAreSplitAndItsTasksAreTracks) {
  const auto contents = load_text(
      "process 7:\"bash run.sh\";process 8:\"python -c a;b --key=secret\";thread (8): MainThread;"
      "<module> (my (old) sim.py:30);relax (my (old) sim.py:11) 70\n"
      "process 8:\"python\";thread (9): worker 1;relax (my (old) sim.py:12);memcpy (/lib/libc.so.6) 5\n"
      "process 8:\"python\";thread (9): worker 1;relax (other.py) 2\n"
      "process 8:\"python\";thread (9): worker 1 1\n");
  const auto& profile = first_run(contents);
  EXPECT_EQ(profile.metric().total(), 78);
  EXPECT_EQ(profile.symbols.functions().size(), 4);
  EXPECT_EQ(line_costs(profile), (Costs{{"my (old) sim.py:30", {0, 70}},
                                        {"my (old) sim.py:11", {70, 70}},
                                        {"my (old) sim.py:12", {0, 5}}}));
  EXPECT_EQ(costs(profile, "", profile::Grouping::module), (Costs{{"/lib/libc.so.6", {5, 5}}}));
  EXPECT_EQ(costs(profile, "", profile::Grouping::track),
            (Costs{{"process 8 thread 8 MainThread", {70, 70}}, {"process 8 thread 9 worker 1", {8, 8}}}));
}

TEST(PythonFrames, AustinCountsMicroseconds) {
  const auto contents = load_text(
      "# austin: 3.3.0\n# mode: cpu\n\nP6;T0:6;a.py:<module>:9;C:\\b.py:f:2 105\nP6;T0:7;a.py:g:4;:GC: "
      "186\n");
  const auto& profile = first_run(contents);
  EXPECT_EQ(profile.metric().unit, "microseconds");
  EXPECT_EQ(profile.metric().role, profile::Role::cpu_time);
  EXPECT_EQ(costs(profile),
            (Costs{{"<module>", {0, 105}}, {"f", {105, 105}}, {"g", {0, 186}}, {"GC", {186, 186}}}));
  EXPECT_EQ(line_costs(profile)["C:\\b.py:2"], cost(105, 105));
  EXPECT_EQ(profile.tracks.at(1).thread, 7);
}

TEST(PythonFrames, OtherNamesStayAsWritten) {
  EXPECT_EQ(costs(first_run(load_text("main (t.c);grow (t.c) 1\n"))),
            (Costs{{"main (t.c)", {0, 1}}, {"grow (t.c)", {1, 1}}}));
  EXPECT_EQ(costs(first_run(load_text("main;run;f (a.py:3) 1\n")))["f (a.py:3)"], cost(1, 1));
}

TEST(PythonFrames, TasksAreNoFunctionsOfASpeedscopeFile) {
  const auto contents =
      load_text(R"js({"shared": {"frames": [{"name": "process 7:\"python a.py\"", "file": ""},
      {"name": "thread (7): MainThread", "file": ""}, {"name": "f", "file": "a.py", "line": 2}]},
      "profiles": [{"unit": "seconds", "samples": [[0, 1, 2]], "weights": [0.5]}]})js");
  EXPECT_EQ(costs(first_run(contents)), (Costs{{"f", {0.5, 0.5}}}));
}

}  // namespace
}  // namespace spent::test
