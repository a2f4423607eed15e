#include <csignal>

#include "base/json_reader.h"
#include "support/support.h"

namespace spent::test {
namespace {

using testing::HasSubstr;
using testing::Not;
namespace fs = std::filesystem;

/// Process control, with a script in the place of node. The real profilers are in tests/peers.
class Record : public testing::Test {
 protected:
  /// The stand-in drops the profiler's two flags, writes a profile, and then runs `body`.
  void stand_in(const std::string& body) const {
    scratch.write("app.js", "spin();\n");
    scratch.write("profile", R"json({"nodes": [
      {"id": 1, "callFrame": {"functionName": "(root)", "url": "", "lineNumber": -1}, "children": [2]},
      {"id": 2, "callFrame": {"functionName": "spin", "url": "app.js", "lineNumber": 0, "columnNumber": 0},
       "positionTicks": [{"line": 1, "ticks": 2}]}],
      "startTime": 0, "endTime": 2000, "samples": [2, 2], "timeDeltas": [0, 1000]})json");
    const std::string script = "#!/bin/bash\ncp profile \"${2#*=}/a.cpuprofile\"\nshift 2\n" + body + "\n";
    fs::permissions(scratch.write("node", script), fs::perms::owner_all);
  }
  Ran run(const std::string& line) const { return shell("cd " + scratch.path().native() + "; " + line); }
  Value facts(const std::string& folder = "out") const {
    return parse_json(read_file(scratch.path() / folder / "recording.json"))["run"];
  }

  static constexpr const char* kWhenReady = "until [ -e ready ]; do sleep 0.01; done; ";
  Scratch scratch;
};

TEST_F(Record, PassesArgumentsStreamsAndStatusThrough) {
  stand_in(R"(printf '[%s]' "$@"; cat; echo oops >&2; exit 7)");
  const Ran ran = run("echo in | spent record -o out -- ./node 'a b' '' '$HOME;*' -o --help --");
  EXPECT_EQ(ran.status, 7);
  EXPECT_EQ(ran.out, "[a b][][$HOME;*][-o][--help][--]in\n");
  EXPECT_THAT(ran.err, testing::StartsWith("oops\n"));
  EXPECT_THAT(ran.err, HasSubstr("spin"));
  EXPECT_EQ(facts()["exit_status"], Value(7));
  EXPECT_EQ(facts()["command"][1], Value("a b"));
  EXPECT_FALSE(fs::exists(scratch.path() / "out/.scratch"));
}

TEST_F(Record, LeavesTheCommandItsDescriptorsMaskAndIgnoredSignals) {
  const std::string probe = "ls /proc/self/fd; grep -E 'SigBlk|SigIgn' /proc/self/status";
  stand_in(probe);
  EXPECT_EQ(run("trap '' HUP; spent record -o out -- ./node 7</dev/null").out,
            run("trap '' HUP; ./node - dir=. 7</dev/null").out);
}

TEST_F(Record, KeepsTheSourceAsItWas) {
  stand_in("");
  ASSERT_EQ(run("spent record -o out -- ./node").status, 0);
  EXPECT_THAT(run("echo 'edited();' > app.js; spent source out").out,
              testing::AllOf(HasSubstr("spin();"), Not(HasSubstr("edited"))));
}

TEST_F(Record, WarnsOfASourceThatChangedDuringTheRun) {
  stand_in("sleep 0.05; echo more >> app.js");
  EXPECT_THAT(run("spent record -o out -- ./node").err, HasSubstr("changed during the run"));
}

TEST_F(Record, PassesOnASignalAndDiesOfIt) {
  stand_in("touch ready; exec sleep 20");
  const Ran ran =
      run(std::string("spent record -o out -- ./node & ") + kWhenReady + "kill -TERM $!; wait $!");
  EXPECT_EQ(ran.status, 128 + SIGTERM);
  EXPECT_EQ(facts()["signal"], Value(SIGTERM));
  EXPECT_TRUE(facts()["exit_status"].is_null());
  EXPECT_THAT(run("spent top out").out, HasSubstr("spin"));
}

TEST_F(Record, DoesNotRepeatASignalThatWentToTheWholeGroup) {
  stand_in("trap 'echo got' USR1; touch ready; for i in {1..20}; do sleep 0.02; done 2> /dev/null; true");
  const Ran ran = run(std::string("set -m; spent record -o out -- ./node & ") + kWhenReady +
                      "kill -USR1 -- -$!; wait $!");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.out, "got\n");
}

TEST_F(Record, NeverOverwrites) {
  stand_in("touch ran");
  scratch.write("out/mine", "kept");
  for (const std::string name : {"out", "out/mine"}) {
    const Ran ran = run("spent record -o " + name + " -- ./node");
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.err, HasSubstr("never overwrites"));
  }
  EXPECT_FALSE(fs::exists(scratch.path() / "ran"));
  EXPECT_EQ(run("mkdir empty; spent record -o empty -- ./node").status, 0);
}

TEST_F(Record, RunsThatStartTogetherGetFoldersOfTheirOwn) {
  stand_in("");
  EXPECT_EQ(
      run("for i in 1 2 3 4; do spent record -- ./node & done; wait; ls spent-*/recording.json | wc -l").out,
      "4\n");
}

TEST_F(Record, StoresTheJobIdAsTheLogSpellsIt) {
  stand_in("");
  run("unset SLURM_JOB_ID SLURM_JOBID SLURM_ARRAY_JOB_ID PBS_JOBID; spent record -o none -- ./node;"
      "SLURM_JOB_ID=19 SLURM_ARRAY_JOB_ID=12 SLURM_ARRAY_TASK_ID=7 spent record -o array -- ./node;"
      "PBS_JOBID='5[1].server' spent record -o pbs -- ./node");
  EXPECT_TRUE(facts("none")["job_id"].is_null());
  EXPECT_EQ(facts("array")["job_id"], Value("12_7"));
  EXPECT_EQ(facts("pbs")["job_id"], Value("5[1].server"));
}

TEST_F(Record, FindsTheProgramBehindALauncherOrAnOverride) {
  stand_in("echo $A");
  EXPECT_EQ(run("spent record -o out -- env A=1 nice -n 1 ./node").out, "1\n");
  EXPECT_EQ(facts()["profiler"], Value("node"));
  run("cp node other; spent record -o forced --profiler node -- ./other");
  EXPECT_EQ(facts("forced")["profiler"], Value("node"));
}

TEST_F(Record, RefusesBeforeItMakesAnything) {
  stand_in("");
  EXPECT_EQ(run("spent record -o out -- no-such-program").status, 127);
  EXPECT_EQ(run("spent record -o out -- ./app.js").status, 126);
  EXPECT_EQ(run("spent record -o out --heap -- ./node").status, 2);
  EXPECT_EQ(run("spent record -o out").status, 2);
  EXPECT_THAT(run("PATH=/nowhere $(which spent) record -o out -- /bin/true").err, HasSubstr("needs perf"));
  EXPECT_FALSE(fs::exists(scratch.path() / "out"));
}

TEST_F(Record, SaysWhyPerfCannotRecordAndDoesNotRunTheCommand) {
  fs::permissions(scratch.write("bin/perf", "#!/bin/sh\necho no permission >&2; exit 255\n"),
                  fs::perms::owner_all);
  const Ran ran = run("PATH=$PWD/bin:$PATH spent record -o out -- touch ran");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, HasSubstr("no permission"));
  EXPECT_FALSE(fs::exists(scratch.path() / "ran"));
  EXPECT_FALSE(fs::exists(scratch.path() / "out"));
}

}  // namespace
}  // namespace spent::test
