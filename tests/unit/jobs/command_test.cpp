#include "logs.h"

namespace spent::jobs {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class JobsCommand : public testing::Test {
 protected:
  test::Scratch scratch;
  const std::string log = scratch.write(
      "logs/20260301",
      end_record("1", "exec_host=n/0-3 resources_used.cput=3600 Resource_List.gpus=2") +
          end_record("2[0]", "user=bob jobname==cmd\x1b[2J exec_host=n/0-4 resources_used.cput=18000") +
          end_record("2[1]", "user=bob exec_host=n/0 Exit_status=1 resources_used.cput=3600"));
};

TEST_F(JobsCommand, SummaryNamesWhoWastesMost) {
  const std::string out = test::shell("spent " + log).out;
  EXPECT_THAT(
      out, AllOf(HasSubstr("3 jobs"), HasSubstr("10.0 core-hours"), HasSubstr("2.00 GPU-hours"),
                 HasSubstr("70.0%"), HasSubstr("1.00 in 1 job that failed"), HasSubstr("Who wastes most")));
  EXPECT_THAT(out, HasSubstr("up to 10 cores (75.0 s means)"));
  EXPECT_LT(out.rfind("ann"), out.rfind("bob"));
}

TEST_F(JobsCommand, PricesAndUtilisation) {
  const Value answer =
      test::answer("jobs " + log + " --by user,queue --rate 0.5 --gpu-rate 10 --capacity 20");
  EXPECT_EQ(answer["totals"]["cost"], Value(25));
  EXPECT_EQ(answer["totals"]["utilisation"], Value(0.5));
  EXPECT_EQ(answer["totals"]["mem_efficiency"], Value());
  EXPECT_EQ(answer["groups"][0]["key"], Value(Value::Object{{"user", "bob"}, {"queue", "batch"}}));
  EXPECT_EQ(answer["groups"][0]["cost"], Value(3));
}

TEST_F(JobsCommand, SortsAndFilters) {
  EXPECT_EQ(test::answer("jobs " + log + " --by user --sort cpu -n 1")["groups"][0]["key"]["user"],
            Value("ann"));
  EXPECT_EQ(test::answer("jobs " + log + " --list --sort cores")["rows"][0]["id"], Value("2[0]"));
  EXPECT_EQ(test::answer("jobs " + log + " --user bob,eve --state FAILED")["jobs"], Value(1));
  EXPECT_EQ(test::answer("jobs " + log + " --until 2026-03-01T00:30")["totals"]["core_hours"], Value(5));
  EXPECT_EQ(test::answer("jobs " + log + " --by day --timezone America/Chicago")["groups"][0]["key"]["day"],
            Value("2026-02-28"));
}

TEST_F(JobsCommand, EveryKeyGoesWithEveryFilter) {
  const std::string two = scratch.write(
      "two", end_record("1", "user=u1 group=g1 account=a1 queue=q1 jobname=j1 exec_host=n1/0") +
                 end_record("2", "user=u2 group=g2 account=a2 queue=q2 jobname=j2 exec_host=n2/0"));
  const Value::Object second{{"user", "u2"},  {"group", "g2"}, {"account", "a2"},
                             {"queue", "q2"}, {"name", "j2"},  {"node", "n2"}};
  for (const auto& [key, label] : second) {
    for (const char* filter :
         {"--user u2", "--group g2", "--account a2", "--queue q2", "--name j2", "--job 2"}) {
      const Value answer = test::answer(fmt::format("jobs {} --by {} {}", two, key, filter));
      EXPECT_EQ(answer["jobs"], Value(1)) << key << filter;
      EXPECT_EQ(answer["groups"][0]["key"][key], label) << filter;
    }
  }
}

TEST_F(JobsCommand, OverlappingFilesBillOnce) {
  const std::string folder = (scratch.path() / "logs").string();
  ASSERT_EQ(test::shell("gzip -k " + log).status, 0);
  scratch.write("logs/20260302", end_record("3"));
  EXPECT_EQ(test::answer("jobs " + folder + " - < " + log)["totals"]["core_hours"], Value(11));
}

TEST_F(JobsCommand, CardsAndArrays) {
  EXPECT_THAT(test::shell("spent jobs " + log + " --job 1").out,
              AllOf(HasSubstr("completed (exit code 0)"), HasSubstr("4 cores and 2 GPUs on 1 node"),
                    HasSubstr("25.0%")));
  EXPECT_THAT(test::shell("spent jobs " + log + " --job 2").out,
              AllOf(HasSubstr("1 failed (2[1])"), HasSubstr("median")));
  EXPECT_EQ(test::answer("jobs " + log + " --job 2")["spread"][1],
            Value(Value::Object{{"measure", "cores"}, {"min", 1}, {"median", 3}, {"p95", 4.8}, {"max", 5}}));
  const test::Ran missing = test::shell("spent jobs " + log + " --job 99");
  EXPECT_EQ(missing.status, 1);
  EXPECT_THAT(missing.err, HasSubstr("no finished job matches job 99"));
}

TEST_F(JobsCommand, AFilterThatMatchesNothingPointsToWhatThereIs) {
  for (const auto& [filter, words, listing] :
       {std::tuple("--user anne", "user anne", "--by user"),
        std::tuple("--user ann --name si", "user ann, name si", "--by name"),
        std::tuple("--since 2026-04", "since 2026-04-01 00:00", "--by day"),
        std::tuple("--user ann --state failed", "user ann, state failed", "--list")}) {
    EXPECT_THAT(test::shell("spent jobs " + log + " " + filter).err,
                HasSubstr(fmt::format("matches {}; spent jobs {} {} shows", words, log, listing)));
  }
  EXPECT_THAT(test::shell("spent top rprof/names.out --job-name si --jobs " + log).err,
              HasSubstr("matches name si;"));
}

TEST_F(JobsCommand, HelpGivesTheSacctCommandOfTheManual) {
  const std::string manual = test::read_file("../../docs/jobs.md");
  const std::size_t columns = manual.find(" -o JobID");
  EXPECT_THAT(test::shell("spent jobs --help").out,
              HasSubstr(manual.substr(columns, manual.find('\n', columns) - columns)));
}

TEST_F(JobsCommand, NamesStayText) {
  for (const char* view : {"--list", "--by name", "--job '2[0]'", "--advise"}) {
    EXPECT_THAT(test::shell("spent jobs " + log + " " + view).out,
                AllOf(HasSubstr("=cmd"), Not(HasSubstr("\x1b"))))
        << view;
  }
  EXPECT_THAT(test::shell("spent jobs " + log + " --list --format csv").out, HasSubstr("'=cmd"));
}

TEST_F(JobsCommand, AdviceSaysWhenThereAreTooFewRuns) {
  EXPECT_THAT(test::shell("spent jobs " + log + " --advise").out,
              AllOf(HasSubstr("Too few runs"), Not(HasSubstr("#PBS"))));
  EXPECT_THAT(test::shell("spent jobs ../../examples/cluster/march.sacct --advise --name model").out,
              HasSubstr("\n#SBATCH --cpus-per-task=1\n"));
}

TEST_F(JobsCommand, NdjsonIsARowALine) {
  const test::Ran ran = test::shell("spent jobs " + log + " --list --format ndjson");
  EXPECT_THAT(ran.out, StartsWith(R"({"id":"1",)"));
  EXPECT_EQ(std::count(ran.out.begin(), ran.out.end(), '\n'), 3);
}

TEST_F(JobsCommand, WrongUsageIsStatusTwo) {
  for (const char* words :
       {"--by colour", "--by user,name,day", "--by day,month", "--by user --list", "--sort height",
        "--state odd", "--since 2026-02-30", "--since 2026-03 --until 2026-03", "--timezone Mars/Olympus",
        "--rate -1", "--capacity 0", "--name '('"}) {
    EXPECT_EQ(test::shell("spent jobs " + log + " " + words).status, 2) << words;
  }
}

}  // namespace
}  // namespace spent::jobs
