#include <ctime>

#include "dumps.h"

// What a real Slurm cannot be made to show in a test: past days, late records and other versions.
namespace spent::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class StandIn : public testing::Test {
 protected:
  /// Its sacct runs `body`. Slurm's other commands are missing.
  void install(const std::string& body) const {
    std::filesystem::permissions(
        scratch.write("bin/sacct", "#!/bin/bash\ncd " + folder + "\necho \"$@\" >> asked\n" + body + "\n"),
        std::filesystem::perms::owner_all);
    for (const char* other : {"scontrol", "sacctmgr"})
      std::filesystem::permissions(scratch.write(std::string("bin/") + other, "#!/bin/sh\nexit 1\n"),
                                   std::filesystem::perms::owner_all);
  }
  /// It answers every question with all of them.
  void store(const std::vector<Row>& rows) const {
    scratch.write("database", dump_of(rows));
    install("cat database");
  }
  Ran run(const std::string& line) const { return shell("cd " + folder + "; PATH=$PWD/bin:$PATH; " + line); }
  std::string ids_in(const std::string& files) const {
    return run("zcat " + files + " | cut -d'|' -f1 | grep -x '[0-9]*' | xargs").out;
  }
  static std::string day_file(std::int64_t day) {
    return fmt::format("dumps/$(date -ud @{} +%F).sacct.gz", day);
  }

  const Scratch scratch;
  const std::string folder = scratch.path();
  const std::int64_t now = std::time(nullptr);
  const std::int64_t earlier = now / kDay * kDay - 4 * kDay;
};

TEST_F(StandIn, FetchPutsEachRunInTheDayOfItsEnd) {
  store({{.id = "1", .start = earlier - kDay, .seconds = 2 * kDay + 5},
         {.id = "2", .start = earlier - kHour},
         {.id = "3", .start = earlier - kHour - 1},
         {.id = "4", .state = "RUNNING", .start = earlier}});
  ASSERT_EQ(run("spent fetch dumps --since 6d").status, 0);
  EXPECT_EQ(ids_in(day_file(earlier)), "2\n");
  EXPECT_EQ(ids_in("dumps/*"), "3 2 1 4\n");
  EXPECT_EQ(run("rm asked; spent fetch dumps -q; grep -c starttime asked").out, "1\n");

  // The database learns only now that job 4 ended days ago.
  store({{.id = "2", .start = earlier - kHour}, {.id = "4", .start = earlier}});
  EXPECT_EQ(run("spent fetch dumps -q").err, "");
  EXPECT_EQ(ids_in("dumps/*"), "3 2 4 1\n");
}

TEST_F(StandIn, FetchGoesOnAfterAKillAndBesideAnother) {
  store(daily({.start = earlier - 2 * kDay}, 5));
  install("(($(wc -l < asked) == 3)) && touch dumps/.spent-1-0.part && kill -9 $PPID; cat database");
  EXPECT_EQ(run("spent fetch dumps --since 7d; echo $?").out, "137\n");
  EXPECT_EQ(
      run("spent fetch dumps -q & spent fetch dumps -q && wait $! && ls -A dumps | grep -vc sacct.gz").out,
      "0\n");
  EXPECT_EQ(ids_in("dumps/*"), "1 2 3 4 5\n");
}

TEST_F(StandIn, AFailedQuestionStoresNothing) {
  store({{.start = earlier}});
  install("cat database; echo 'sacct: error: Problem talking to the database: Connection reset' >&2");
  const Ran ran = run("spent fetch dumps --since 3d; ls dumps");
  EXPECT_EQ(ran.out, "");
  EXPECT_THAT(ran.err, HasSubstr("Connection reset. Slurm's database may be down"));
}

TEST_F(StandIn, AFieldThatAnOlderSlurmLacksIsLeftOut) {
  store({{.start = earlier}});
  install(
      "[[ $* == *SubmitLine* ]] && echo 'sacct: error: Invalid field requested: \"SubmitLine\"' >&2 && exit "
      "1; cat database");
  EXPECT_THAT(run("spent jobs").out, HasSubstr("1 job · 1.00 core-hours"));
}

TEST_F(StandIn, ALimitOnThePeriodIsExplained) {
  install("echo 'sacct: error: Too wide of a date range in query' >&2; exit 1");
  EXPECT_THAT(run("spent jobs --since 90d").err, HasSubstr("give a later --since"));
}

TEST_F(StandIn, AFileOfThatNameWins) {
  store({{.id = "12"}});
  scratch.write("slurm-12.out", "step 1\nstep 2\n");
  EXPECT_THAT(run("spent slurm-12.out").out, HasSubstr("Job 12 · sim"));
  for (const char* name : {"12", "slurm-12.out"}) {
    scratch.write(name, read_file("rprof/sim-mem-gc-line.out"));
    EXPECT_THAT(run(std::string("spent ") + name).out,
                testing::AllOf(HasSubstr("rprof"), Not(HasSubstr("Job 12"))));
  }
}

TEST(WithoutSlurm, TheMessageSaysWhatToDo) {
  const Ran ran = shell("binary=$(command -v spent); PATH=/nowhere $binary jobs");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err,
              HasSubstr("there is no sacct on the PATH, so Slurm cannot be asked; run this on a login node"));
}

}  // namespace
}  // namespace spent::test
