#include <fmt/core.h>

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
  /// The stand-in writes a profile where Node's hook would, and then runs `body`.
  void stand_in(const std::string& body) const {
    scratch.write("app.js", "spin();\n");
    scratch.write("profile", R"json({"nodes": [
      {"id": 1, "callFrame": {"functionName": "(root)", "url": "", "lineNumber": -1}, "children": [2]},
      {"id": 2, "callFrame": {"functionName": "spin", "url": "app.js", "lineNumber": 0, "columnNumber": 0},
       "positionTicks": [{"line": 1, "ticks": 2}]}],
      "startTime": 0, "endTime": 2000, "samples": [2, 2], "timeDeltas": [0, 1000]})json");
    program("node", "cp profile \"${SPENT_SPOOL:-.}/node-$$-$$-1.cpuprofile\"\n" + body);
  }
  void program(const std::string& name, const std::string& body) const {
    fs::permissions(scratch.write(name, "#!/bin/bash\n" + body + "\n"), fs::perms::owner_all);
  }
  Value summary(const std::string& folder = "out") const {
    return answer((scratch.path() / folder).native());
  }
  Ran run(const std::string& line) const {
    return shell("cd " + scratch.path().native() +
                 R"(; export XDG_CACHE_HOME=$PWD/cache; unset "${!SLURM_@}" PBS_JOBID; )" + line);
  }
  Value facts(const std::string& folder = "out") const {
    return parse_json(read_file(scratch.path() / folder / "recording.json"))["run"];
  }

  static constexpr const char* kWhenReady = "until [ -e ready ]; do sleep 0.01; done; ";
  /// Uses 0.3 s of CPU time, by the kernel's count.
  static constexpr const char* kBurn =
      "while read -ra stat < /proc/$BASHPID/stat && ((stat[13] + stat[14] < 30)); do :; done";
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
  EXPECT_THAT(ran.err, HasSubstr("copied 1 source file: app.js"));
}

TEST_F(Record, LeavesTheCommandItsDescriptorsMaskAndIgnoredSignals) {
  const std::string probe = "ls /proc/self/fd; grep -E 'SigBlk|SigIgn' /proc/self/status";
  stand_in(probe);
  EXPECT_EQ(run("trap '' HUP; spent record -o out -- ./node 7</dev/null").out,
            run("trap '' HUP; ./node 7</dev/null").out);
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

TEST_F(Record, RefusesBeforeItMakesAnything) {
  stand_in("");
  EXPECT_EQ(run("spent record -o out -- no-such-program").status, 127);
  EXPECT_EQ(run("spent record -o out -- ./app.js").status, 126);
  for (const std::string options : {"--heap", "--interval soon", "--interval 10", "--cores 0"})
    EXPECT_EQ(run("spent record -o out " + options + " -- ./node").status, 2) << options;
  EXPECT_EQ(run("spent record -o out").status, 2);
  EXPECT_FALSE(fs::exists(scratch.path() / "out"));
}

TEST_F(Record, CountsChildrenAndOrphansWithNoProfiler) {
  program("job", fmt::format("({0}); ( ({0}; touch ready) & ); {1}", kBurn, kWhenReady));
  ASSERT_EQ(run("spent record -o out --profiler none --cores 3 -- ./job").status, 0);
  EXPECT_GE(*summary()["held"]["parts"]["unprofiled"].number(), 0.55);
  EXPECT_NEAR(*summary()["held"]["parts"]["unprofiled"].number(), *facts()["cpu_seconds"].number(), 0.1);
  EXPECT_EQ(summary()["held"]["cores"], Value(3));
}

TEST_F(Record, ARefusedProfilerCostsOnlyTheLines) {
  program("bin/perf", "echo No permission to enable it >&2; exit 255");
  const Ran ran = run("PATH=$PWD/bin:$PATH spent record -o out -- touch ran");
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.err, HasSubstr("perf_event_paranoid"));
  EXPECT_TRUE(fs::exists(scratch.path() / "ran"));
}

TEST_F(Record, ARecordingThatCannotBeWrittenDoesNotStopTheCommand) {
  const Ran ran = run("spent record -o out -- bash -c 'rm -r out; touch out; sleep 1.2; echo done; exit 5'");
  EXPECT_EQ(ran.status, 5);
  EXPECT_EQ(ran.out, "done\n");
  EXPECT_THAT(ran.err, HasSubstr("the command was not affected"));
}

TEST_F(Record, KeepsWhatItHadWhenItIsKilledWithTheJob) {
  program("job",
          fmt::format("{}; until grep -qs ^use out/usage.tsv; do sleep 0.05; done; kill -KILL $PPID", kBurn));
  run("TMPDIR=$PWD spent record -o out -- ./job");
  EXPECT_GT(*summary()["metrics"][0]["total"].number(), 0);
  EXPECT_THAT(*summary()["warnings"][0]["text"].text(), HasSubstr("unfinished"));
}

TEST_F(Record, TheTasksOfAJobShareAFolderAndAnotherJobIsRefused) {
  ASSERT_EQ(
      run("export SLURM_JOB_ID=8 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=6 SLURM_JOB_CPUS_PER_NODE='2(x2),4';"
          "for rank in {0..5}; do SLURM_PROCID=$rank spent record -- sleep 0.1 & done; wait")
          .status,
      0);
  EXPECT_EQ(summary("spent-8.0")["recording"]["tasks"], Value(6));
  EXPECT_EQ(summary("spent-8.0")["held"]["cores"], Value(8));
  EXPECT_EQ(run("SLURM_JOB_ID=9 spent record -o spent-8.0 -- true").status, 1);
  EXPECT_EQ(run("SLURM_JOB_ID=8 SLURM_RESTART_COUNT=1 spent record -o spent-8.0 -- true").status, 0);
  EXPECT_EQ(summary("spent-8.0")["runs"], Value(Value::Array{"attempt 1", "attempt 2"}));
}

TEST_F(Record, WatchesOnlyTheJobsGpus) {
  program("bin/nvidia-smi",
          "while echo $'0, GPU-a, 99, 5\\n1, GPU-b, 0, 7'; do touch ready; sleep 0.05; done");
  run(fmt::format("PATH=$PWD/bin:$PATH CUDA_VISIBLE_DEVICES=1 spent record -o out -- bash -c '{} sleep 1'",
                  kWhenReady));
  EXPECT_EQ(summary()["findings"][0]["rule"], Value("idle-gpu"));
  EXPECT_EQ(run("cut -f1,3-5 out/usage.tsv | grep ^gpu | sort -u").out, "gpu\t1\t0\t7340032\n");
}

TEST_F(Record, DoesNotChargeTheJobWithWhatAHelperLeavesRunning) {
  program("bin/nvidia-smi", "(./leftover 30 & echo $! > pid); touch ready; exec sleep 30");
  run(fmt::format("cp /bin/sleep leftover; PATH=$PWD/bin:$PATH spent record -o out -- bash -c '{} sleep 0.5'",
                  kWhenReady));
  const std::string usage = read_file(scratch.path() / "out" / "usage.tsv");
  EXPECT_THAT(usage, HasSubstr("sleep"));
  EXPECT_THAT(usage, Not(HasSubstr("leftover")));
  EXPECT_THAT(run("kill -0 $(cat pid)").err, HasSubstr("No such process"));
}

TEST_F(Record, KeepsTheCommit) {
  const Ran ran =
      run("git init -q; git -c user.name=a -c user.email=a@b.example commit -qm a --allow-empty;"
          "spent record -o out -- true; git rev-parse HEAD");
  EXPECT_EQ(*facts()["commit"].text() + "\n", ran.out);
}

}  // namespace
}  // namespace spent::test
