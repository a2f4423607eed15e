#include <fmt/format.h>

#include <chrono>
#include <filesystem>

#include "support/support.h"

namespace spent::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class DiffGate : public testing::Test {
 protected:
  struct Recorded {
    int second = 0;  ///< Of its start.
    int samples = 1000;
    double wall = 10;
    double cpu = 10;
    std::string ending = R"("exit_status":0)";
  };
  void record(const std::string& name, const Recorded& run) const {
    folder.write(name + "/p", fmt::format("main;fit {}\n", run.samples));
    folder.write(
        name + "/recording.json",
        fmt::format(R"({{"format":"spent-recording","version":1,"profiles":["p"],"sources":{{}},"run":{{)"
                    R"("start":"2026-03-02T10:00:{:02}+01:00","wall_seconds":{},"cpu_seconds":{},{}}}}})",
                    run.second, run.wall, run.cpu, run.ending));
  }
  /// A plain file that was written so many seconds after the others.
  void write_at(const std::string& name, int samples, int second) const {
    std::filesystem::last_write_time(folder.write(name, fmt::format("main;fit {}\n", samples)),
                                     start + std::chrono::seconds(second));
  }
  Ran gate(const std::string& more = "") const {
    return shell(fmt::format("cd {} && spent diff old new --fail-over 5% {}", folder.path().native(), more));
  }
  std::string causes(const std::string& more = "") const {
    const std::string json = gate(more + " --format json | tr -d ' \\n'").out;
    const std::size_t from = json.find('[', json.find("\"causes\"")) + 1;
    return json.substr(from, json.find(']', from) - from);
  }
  Value found() const { return answer(fmt::format("diff {0}/old {0}/new", folder.path().native())); }

  Scratch folder;
  std::filesystem::file_time_type start = std::filesystem::file_time_type::clock::now();
};

TEST_F(DiffGate, TripsOnWallTimeAlone) {
  record("old", {.wall = 2.5});
  record("new", {});
  const Ran ran = gate();
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.out, HasSubstr("Wall time rose by 300.0%: a significant change."));
  EXPECT_EQ(causes(), R"("wall_time")");
  EXPECT_EQ(found()["wall_time"]["change"], Value(7.5));
  EXPECT_EQ(gate("--hide main").status, 3);
  EXPECT_EQ(gate("--focus fit").status, 0);  // The clock says nothing of a part.
}

TEST_F(DiffGate, TripsOnCpuTimeThatNoProfilerSaw) {
  record("old", {});
  record("new", {.cpu = 30});
  EXPECT_EQ(causes(), R"("cpu_time")");
  EXPECT_THAT(gate().out, HasSubstr("The command's CPU time rose by 200.0%: a significant change."));
}

TEST_F(DiffGate, ARunThatEndedBadlyDoesNotPass) {
  record("old", {});
  for (const auto& [ending, words] : {std::pair(R"("exit_status":1)", "failed with exit status 1"),
                                      std::pair(R"("signal":9)", "was killed by signal 9"),
                                      std::pair(R"("exit_status":null)", "did not finish")}) {
    record("new", {.samples = 10, .wall = 0.1, .cpu = 0.1, .ending = ending});
    const Ran ran = gate();
    EXPECT_EQ(ran.status, 3);
    EXPECT_THAT(ran.out, HasSubstr(words));
    EXPECT_THAT(ran.out, Not(HasSubstr("fell by")));
  }
  EXPECT_EQ(causes("--focus fit"), R"("failed_runs")");
  record("old", {.ending = R"("exit_status":1)"});
  record("new", {});
  EXPECT_EQ(gate().status, 0);
}

TEST_F(DiffGate, NeverPassesWithNothingToCompare) {
  folder.write("old", "main;fit 100\nmain;read 100\n");
  folder.write("new", "main;fit_model 100\nmain;read 100\n");
  for (const char* options : {"--focus fitModel", "--focus 'fit$'", "--ignore main", "--normalise"}) {
    EXPECT_EQ(gate(options).status, 3) << options;
    EXPECT_EQ(causes(options), R"("nothing_compared")") << options;
  }
  EXPECT_EQ(gate("--focus read").status, 0);
  EXPECT_EQ(gate("--focus read --normalise").status, 0);
}

TEST_F(DiffGate, OneRunASideTellsASlowerMachineFromASlowerFunction) {
  folder.write("old", "a 2000\nb 2000\nc 1000\n");
  folder.write("new", "a 2600\nb 2600\nc 1300\n");
  EXPECT_EQ(gate().status, 0);
  EXPECT_THAT(gate("--format markdown").out, HasSubstr("cannot tell from noise"));
  folder.write("new", "a 2000\nb 2000\nc 2500\n");
  EXPECT_EQ(gate().status, 3);
}

TEST_F(DiffGate, RecordingsMadeInTurnArePairedByTimeWhateverTheirNames) {
  int second = 0;
  for (const int samples : {1000, 1500, 1100, 1800, 1200}) {
    record(fmt::format("old/{}", second), {.second = second, .samples = samples});
    record(fmt::format("new/{}", 99 - second), {.second = second + 1, .samples = samples * 6 / 5});
    second += 2;
  }
  EXPECT_EQ(found()["paired"], Value(true));
  EXPECT_EQ(causes(), R"("total")");
}

TEST_F(DiffGate, TheTimesOfPlainFilesShowTheirSequence) {
  const auto make = [&](int old_step, int new_start) {
    const std::vector<int> before{9600, 10000, 10400};
    const std::vector<int> after{10900, 10700, 11400};
    for (int run = 0; run < 3; ++run) {
      write_at(fmt::format("old/{}", run), before[run], run * old_step);
      write_at(fmt::format("new/{}", run), after[run], new_start + run * old_step);
    }
  };
  make(10, 5);
  EXPECT_EQ(found()["paired"], Value(true));
  make(0, 5);  // Copied.
  EXPECT_EQ(found()["paired"], Value(false));
  EXPECT_EQ(gate().status, 3);
  make(10, 30);
  EXPECT_THAT(gate().out, HasSubstr("One side ran after the other"));
  EXPECT_EQ(gate().status, 0);
}

TEST_F(DiffGate, CopiedFilesArePairedIfTheirTotalsMoveTogether) {
  int run = 0;
  for (const int samples : {1000, 1500, 1100, 1800, 1200}) {
    write_at(fmt::format("old/{}", ++run), samples, 0);
    write_at(fmt::format("new/{}", run), samples * 6 / 5 + run, 0);
  }
  EXPECT_EQ(found()["paired"], Value(true));
  EXPECT_EQ(gate().status, 3);
}

TEST_F(DiffGate, CountsOfAThreadedGhcProgramAreNotExact) {
  for (const int capabilities : {0, 4}) {
    for (const auto& [side, entries] : {std::pair("old", 1000), std::pair("new", 1100)}) {
      folder.write(
          side, fmt::format(R"({{"program":"p","arguments":["p"],"rts_arguments":[],"end_time":"",)"
                            R"("initial_capabilities":{},"total_time":0.1,"total_ticks":100,)"
                            R"("tick_interval":1000,"total_alloc":8,"cost_centres":[{{"id":1,"label":"MAIN",)"
                            R"("module":"MAIN","src_loc":"<built-in>","is_caf":false}}],)"
                            R"("profile":{{"id":1,"entries":{},"alloc":8,"ticks":100,"children":[]}}}})",
                            capabilities, entries));
    }
    EXPECT_EQ(gate("--metric entries").status, capabilities == 0 ? 3 : 0);
  }
}

TEST_F(DiffGate, GoesByItsThresholdAloneWhereNoiseIsUnknown) {
  for (const auto& [side, bytes] : {std::pair("old", 1000), std::pair("new", 1100)}) {
    folder.write(side, fmt::format("JOB \"p\"\nDATE \"\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n"
                                   "BEGIN_SAMPLE 0.1\nmain\t{}\nEND_SAMPLE 0.1\n",
                                   bytes));
  }
  const Ran ran = gate();
  EXPECT_EQ(ran.status, 3);
  EXPECT_THAT(ran.err, HasSubstr("noise is unknown"));
}

}  // namespace
}  // namespace spent::test
