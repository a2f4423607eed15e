#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "advice_logs.h"

namespace spent::jobs {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kUsual =
    "JobID|JobName|State|Start|Elapsed|Timelimit|NNodes|AllocCPUS|NTasks|TotalCPU|ReqMem|MaxRSS|"
    "TRESUsageInTot";

/// An hour of a limit of two, with no srun. `more` is for the job's further columns.
std::vector<std::string> script_run(int cores, std::string_view cpu, std::string_view memory,
                                    std::string_view used, std::string_view more = "",
                                    std::string_view state = "COMPLETED") {
  return {fmt::format("@|sim|{}|%|01:00:00|02:00:00|1|{}||{}|{}||{}", state, cores, cpu, memory, more),
          fmt::format("@.batch|batch|{}|%|01:00:00||1|{}|1|{}||{}|{}", state, cores, cpu, used,
                      std::string(static_cast<std::size_t>(std::ranges::count(more, '|')), '|'))};
}

/// As script_run, with these steps: name|nodes|cores|tasks|CPU|largest task|all tasks.
std::vector<std::string> srun_run(int nodes, int cores, int first_node_cores, std::string_view cpu,
                                  std::string_view memory,
                                  const std::vector<std::array<std::string, 7>>& steps,
                                  std::string_view script_memory = "8M") {
  std::vector<std::string> rows = {
      fmt::format("@|sim|COMPLETED|%|01:00:00|02:00:00|{}|{}||{}|{}||", nodes, cores, cpu, memory),
      fmt::format("@.batch|batch|COMPLETED|%|01:00:00||1|{}|1|00:01||{}|", first_node_cores, script_memory)};
  for (const auto& step : steps) {
    rows.push_back(fmt::format("@.{}|{}|COMPLETED|%|01:00:00||{}|{}|{}|{}||{}|mem={}", rows.size() - 2,
                               step[0], step[1], step[2], step[3], step[4], step[5], step[6]));
  }
  return rows;
}

Advised advised_on(const std::vector<std::string>& rows, const std::string& more_columns = "") {
  return Advised(repeated_rows(kUsual + more_columns, rows));
}

TEST(SlurmAdvice, ASerialJobGetsOneCoreHoweverItAskedForEight) {
  const Advised advice = advised_on(script_run(8, "59:00", "32G", "5G"));
  EXPECT_EQ(advice.options(), "--ntasks=1 --cpus-per-task=1 --mem=6G --time=01:15:00");
  EXPECT_EQ(advice->saved_core_seconds, 5 * 7 * 3600);
  EXPECT_EQ(advice->fitted_runs, 5U);
  EXPECT_THAT(advice->cautions, Contains("If the script has --exclusive or --mem-per-cpu, take that out."));
}

TEST(SlurmAdvice, WhatFitsAlreadyGetsNoLine) {
  EXPECT_EQ(advised_on(script_run(4, "03:50:00", "6G", "5500M")).options(), "--time=01:15:00");
}

TEST(SlurmAdvice, TimeAllowsForBurstsOnFewerCores) {
  // At worst 2.5 hours of work on 16 cores and the rest waiting: 1 + 2.5 / 3 - 2.5 / 16 hours on 3.
  EXPECT_EQ(advised_on(script_run(16, "02:30:00", "6G", "5G")).options(),
            "--ntasks=1 --cpus-per-task=3 --mem=6G --time=01:45:00");
}

TEST(SlurmAdvice, KeepsEnoughCoresToEndInTime) {
  // At worst 110 + 220 / 9 - 220 / 16 minutes on 9 cores, which is over 120.
  const Advised advice = advised_on({"@|sim|COMPLETED|%|01:50:00|02:00:00|1|16||03:40:00|6G||",
                                     "@.batch|batch|COMPLETED|%|01:50:00||1|16|1|03:40:00||5G|"});
  EXPECT_EQ(advice->cores.advised, 10);
  EXPECT_EQ(advice->cores.reason, reason::kTimeLimit);
}

TEST(SlurmAdvice, AFailureOverTheLimitRanOutOfMemory) {
  const Advised advice(repeated_rows(kUsual, script_run(1, "59:00", "10G", "2G")) +
                       repeated_rows(kUsual, script_run(1, "59:00", "10G", "11G", "", "FAILED"), 1, 6));
  EXPECT_EQ(advice->memory.ran_out, 1U);
  EXPECT_EQ(advice->memory.advised, 14 * kGiB);
  EXPECT_EQ(advice->fitted_runs, 5U);
}

TEST(SlurmAdvice, AllOfANodesCoresAndItsGpusMayBeExclusive) {
  const Advised advice(
      repeated_rows(kUsual + "|AllocTRES", script_run(4, "59:00", "6G", "5G", "|cpu=4,mem=6G"), 1) +
      repeated_rows(kUsual + "|AllocTRES", script_run(32, "59:00", "6G", "5G", "|cpu=32,gres/gpu=2,mem=6G"),
                    5, 2));
  EXPECT_EQ(advice->cores.reason, reason::kMaybeWhole);
}

TEST(SlurmAdvice, TheMarginNeverPassesThePresentLimit) {
  const Advised advice = advised_on({"@|sim|COMPLETED|%|1-23:00:00|2-00:00:00|1|1||1-22:00:00|4G||",
                                     "@.batch|batch|COMPLETED|%|1-23:00:00||1|1|1|1-22:00:00||3900M|"});
  EXPECT_EQ(advice.options(), "");
  EXPECT_EQ(advice->walltime.advised, 48 * 3600);
}

TEST(SlurmAdvice, KeepsEveryTask) {
  const auto options = [](int cores, const std::string& tasks, const std::string& cpu) {
    return advised_on(srun_run(1, cores, cores, cpu, "4G",
                               {{"app", "1", std::to_string(cores), tasks, cpu, "1G", "2G"}}))
        .options();
  };
  EXPECT_EQ(options(8, "2", "01:58:00"), "--ntasks=2 --cpus-per-task=1 --mem=3G --time=01:15:00");
  EXPECT_EQ(options(8, "8", "01:58:00"), "--mem=3G --time=01:15:00");
}

TEST(SlurmAdvice, KeepsTheTasksOfEachNode) {
  EXPECT_EQ(
      advised_on(srun_run(2, 32, 16, "03:56:00", "128G", {{"app", "2", "32", "4", "03:56:00", "4G", "16G"}}))
          .options(),
      "--nodes=2 --ntasks=4 --ntasks-per-node=2 --cpus-per-task=1 --mem=10G --time=01:15:00");
}

TEST(SlurmAdvice, LeavesCoresThatSrunNames) {
  const Advised advice =
      advised_on(srun_run(1, 16, 16, "59:00", "4G", {{"app", "1", "4", "1", "59:00", "3G", "3G"}}));
  EXPECT_EQ(advice->cores.advised, 4);
  EXPECT_EQ(advice->cores.reason, reason::kFixedThreads);
}

TEST(SlurmAdvice, MemoryServesTheFullestNode) {
  const auto options = [](int first_node_cores, const std::string& tasks, const std::string& largest) {
    return advised_on(srun_run(4, 64, first_node_cores, "60:00:00", "400G",
                               {{"app", "4", "64", tasks, "60:00:00", largest, "66G"}}))
        .options();
  };
  EXPECT_EQ(options(16, "4", "60G"), "--nodes=4 --mem=73G --time=01:15:00");
  EXPECT_EQ(options(16, "64", "1100M"), "--nodes=4 --mem=21G --time=01:15:00");
  // With 40 tasks on the first node, as many as 61 may be on one next time.
  EXPECT_EQ(options(40, "64", "1100M"), "--nodes=4 --mem=79G --time=01:15:00");
}

TEST(SlurmAdvice, MpirunKeepsItsCoresAndEachNodeItsMemory) {
  const Advised advice = advised_on(
      srun_run(2, 64, 32, "20:00:00", "240G", {{"orted", "1", "32", "1", "10:00:00", "50G", "50G"}}, "50G"));
  EXPECT_EQ(advice.options(), "--nodes=2 --mem=60G --time=01:15:00");
  EXPECT_EQ(advice->cores.reason, reason::kLauncher);
  EXPECT_EQ(advice->memory.peak, 100 * kGiB);
}

TEST(SlurmAdvice, StepsSideBySideKeepTheirShares) {
  const std::array<std::string, 7> step = {"app", "1", "4", "1", "59:00", "20G", "20G"};
  const Advised advice = advised_on(srun_run(1, 16, 16, "03:56:00", "120G", {step, step, step, step}));
  EXPECT_EQ(advice.options(), "--time=01:15:00");
  EXPECT_EQ(advice->memory.peak, 80 * kGiB + 8 * kMiB);
  EXPECT_EQ(advice->cores.reason, reason::kSideBySide);
  EXPECT_EQ(advice->memory.reason, reason::kStepsAsk);
}

TEST(SlurmAdvice, AStepsOwnMemoryRequestStillFits) {
  const Advised advice = advised_on({"@|sim|COMPLETED|%|01:00:00|02:00:00|1|1||59:00|16G|||cpu=1,mem=16G",
                                     "@.batch|batch|COMPLETED|%|01:00:00||1|1|1|00:01||8M||cpu=1,mem=16G",
                                     "@.0|app|COMPLETED|%|01:00:00||1|1|1|58:59||1G||cpu=1,mem=8G"},
                                    "|AllocTRES");
  EXPECT_EQ(advice.options(), "--time=01:15:00");
}

TEST(SlurmAdvice, RestsOnNoLowerBound) {
  const Advised no_tasks =
      advised_on(srun_run(1, 8, 8, "01:00:00", "48G", {{"app", "1", "8", "", "01:00:00", "4G", ""}}));
  EXPECT_EQ(no_tasks.options(), "--time=01:15:00");
  EXPECT_EQ(no_tasks->cores.reason, reason::kNoTasks);
  EXPECT_EQ(no_tasks->memory.reason, reason::kNoStepTasks);

  const Advised by_ssh = advised_on(srun_run(4, 64, 16, "15:00:00", "400G", {}, "9G"));
  EXPECT_EQ(by_ssh.options(), "--time=01:15:00");
  EXPECT_EQ(by_ssh->memory.reason, reason::kOtherNodes);

  const Advised no_steps = advised_on({"@|sim|COMPLETED|%|01:00:00|02:00:00|1|8||00:00:00|32G||"});
  EXPECT_EQ(no_steps.options(), "--time=01:15:00");
  EXPECT_EQ(no_steps->cores.reason, reason::kNoSteps);

  EXPECT_EQ(advised_on(script_run(8, "00:02", "32G", "5M")).options(), "--time=01:15:00");
  const Advised one_unmeasured(repeated_rows(kUsual, script_run(1, "59:00", "32G", "5G")) +
                               repeated_rows(kUsual, script_run(1, "59:00", "32G", ""), 1, 6));
  EXPECT_EQ(one_unmeasured->memory.reason, reason::kNoMemory);
}

TEST(SlurmAdvice, KeepsTheWayOfAskingForMemory) {
  EXPECT_EQ(advised_on(script_run(8, "01:50:00", "4000Mc", "5G")).options(),
            "--ntasks=1 --cpus-per-task=2 --mem-per-cpu=3G --time=01:45:00");
  const Advised by_node = advised_on(script_run(1, "59:00", "32Gn", "5G"));
  EXPECT_EQ(by_node.options(), "--mem=6G --time=01:15:00");
  EXPECT_THAT(by_node->cautions, IsEmpty());
}

TEST(SlurmAdvice, UnmeasuredMemoryDoesNotShrinkWithTheCores) {
  EXPECT_EQ(advised_on(script_run(8, "59:00", "1Gc", "")).options(),
            "--ntasks=1 --cpus-per-task=1 --mem-per-cpu=8G --time=01:15:00");
  EXPECT_EQ(advised_on(script_run(8, "59:00", "8G", "")).options(),
            "--ntasks=1 --cpus-per-task=1 --mem=8G --time=01:15:00");
  EXPECT_EQ(advised_on(script_run(8, "59:00", "", ""))->cores.reason, reason::kMemoryFollows);
}

TEST(SlurmAdvice, ReadsTheCommandLineUpToTheScript) {
  const auto on = [](const std::string& command) {
    return advised_on(script_run(8, "59:00", "32G", "5G", "|8|" + command), "|ReqCPUS|SubmitLine");
  };
  const Advised advice = on("sbatch --parsable -J sim -c 8 --mem-per-cpu 4G run.sh -n 8");
  EXPECT_EQ(advice.options(), "--cpus-per-task=1 --mem-per-cpu=6G --time=01:15:00");
  EXPECT_THAT(advice->cautions, ElementsAre(HasSubstr("take --cpus-per-task and --mem-per-cpu off it")));
  EXPECT_EQ(on("sbatch -n8 --mem=32G run.sh").options(), "--mem=6G --time=01:15:00");
  EXPECT_EQ(on("sbatch --exclusive run.sh")->cores.reason, reason::kExclusive);
}

TEST(SlurmAdvice, PromisesNoCoresThatTheSchedulerGivesAnyway) {
  const auto reason_for = [](int held, const std::string& asked) {
    const Advised advice = advised_on(script_run(held, "59:00", "6G", "5G", "|" + asked), "|ReqTRES");
    EXPECT_FALSE(advice->saved_core_seconds);
    return advice->cores.reason;
  };
  EXPECT_EQ(reason_for(2, "cpu=1,mem=6G"), reason::kGivenMore);
  EXPECT_EQ(reason_for(32, "cpu=4,mem=6G"), reason::kGivenMore);
  EXPECT_EQ(reason_for(2, ""), reason::kMaybeThreads);
  // Another job shows that one core counts as two here.
  const Advised advice(repeated_rows(kUsual + "|ReqCPUS", script_run(2, "59:00", "6G", "5G", "|1"), 1) +
                       repeated_rows(kUsual + "|ReqCPUS", script_run(8, "59:00", "6G", "5G", "|8"), 5, 2));
  EXPECT_EQ(advice->cores.advised, 2);
}

TEST(SlurmAdvice, AGpuKeepsACore) {
  const Advised advice =
      advised_on(script_run(16, "59:00", "64G", "5G", "|cpu=16,gres/gpu=4,mem=64G"), "|AllocTRES");
  EXPECT_EQ(advice->cores.advised, 4);
  EXPECT_THAT(advice->cautions,
              Contains(HasSubstr("--cpus-per-gpu, --exclusive, --mem-per-cpu or --mem-per-gpu")));
}

TEST(SlurmAdvice, AStepThatRanOutOfMemoryCountsThoughItsJobCompleted) {
  const Advised advice = advised_on({"@|sim|COMPLETED|%|01:00:00|02:00:00|1|1||59:00|10G||",
                                     "@.batch|batch|COMPLETED|%|01:00:00||1|1|1|00:01||8M|",
                                     "@.0|app|OUT_OF_MEMORY|%|01:00:00||1|1|1|58:59||1G|"});
  EXPECT_EQ(advice.options(), "--mem=12G");
  EXPECT_EQ(advice->fitted_runs, 0U);
}

TEST(SlurmAdvice, ComponentsAndRulesAreJobsOfTheirOwn) {
  const Advised components = advised_on({"@+0|sim|COMPLETED|%|01:00:00|02:00:00|1|1||59:00|64G||",
                                         "@+0.0|app|COMPLETED|%|01:00:00||1|1|1|59:00||50G|",
                                         "@+1|sim|COMPLETED|%|01:00:00|02:00:00|1|1||59:00|64G||",
                                         "@+1.0|app|COMPLETED|%|01:00:00||1|1|1|59:00||5G|"});
  EXPECT_EQ(components.options(0), "--mem=60G --time=01:15:00");
  EXPECT_EQ(components.options(1), "--mem=6G --time=01:15:00");

  const auto workflow = [](const std::string& small, const std::string& large) {
    const std::string job = "|3f6c1a52-9be4-4d07-a1c8-52e7d90b4f13|COMPLETED|%|01:00:00|02:00:00|1|1||59:00|";
    return advised_on(
        {"@" + job + "8G|||" + small, "@.batch|batch|COMPLETED|%|01:00:00||1|1|1|59:00||5G||",
         "1@0" + job + "64G|||" + large, "1@0.batch|batch|COMPLETED|%|01:00:00||1|1|1|59:00||50G||"},
        "|Comment");
  };
  const Advised rules = workflow("rule_tidy_up_wildcards_plot@", "rule_align");
  EXPECT_THAT((std::vector{rules.options(0), rules.options(1)}),
              testing::UnorderedElementsAre("--mem=6G --time=01:15:00", "--mem=60G --time=01:15:00"));
  EXPECT_EQ(workflow("", "")->reason, reason::kNoRule);
  EXPECT_EQ(workflow("", "").options(), "");
}

TEST(SlurmAdvice, RunsThatAskForOtherThingsAreNotRepeats) {
  const Advised changed(repeated_rows(kUsual, script_run(8, "59:00", "6G", "5G")) +
                        repeated_rows(kUsual, script_run(1, "59:00", "6G", "5G"), 2, 6));
  EXPECT_EQ(changed->runs, 5U);
  EXPECT_EQ(changed->reason, reason::kSuperseded);
  const Advised unlike(repeated_rows(kUsual, script_run(1, "59:00", "200G", "100G")) +
                       repeated_rows(kUsual, script_run(1, "59:00", "2G", "1G"), 1, 6));
  EXPECT_EQ(unlike->memory.reason, reason::kUnlikeRuns);
  EXPECT_EQ(unlike->fitted_runs, 1U);
}

/// A made-up job whose every task's use is known, though its log shows only sums and maxima.
struct KnownJob {
  static int between(int least, int most) { return *rc::gen::resize(100, rc::gen::inRange(least, most + 1)); }

  int nodes = between(1, 4);
  int node_tasks = between(1, 4);
  int task_cores = between(1, 8);
  bool by_core = between(0, 1) == 1;
  int node_mib = node_tasks * task_cores * 8192;
  int minutes = 600;
  int fullest_node_mib = 0;
  int longest_minutes = 0;
  double busiest = 0;

  int tasks() const { return nodes * node_tasks; }
  int cores() const { return tasks() * task_cores; }

  std::string run(int id) {
    std::vector<int> used(static_cast<std::size_t>(tasks()));
    const int most = between(100, 8000);
    for (int& mib : used) mib = between(50, most);
    for (auto first = used.begin(); first != used.end(); first += node_tasks)
      fullest_node_mib = std::max(fullest_node_mib, std::accumulate(first, first + node_tasks, 8));
    const int seconds = between(2, minutes) * 60;
    longest_minutes = std::max(longest_minutes, seconds / 60);
    const int cpu = seconds * cores() / 100 * between(2, ceiling_percent) + seconds / 50;
    busiest = std::max(busiest, 1.0 * cpu / seconds);
    const std::string memory = by_core ? "8192Mc" : fmt::format("{}M", node_mib * nodes);
    return repeated_rows(
        kUsual,
        {fmt::format("@|sim|COMPLETED|%|{}|10:00:00|{}|{}||{}|{}||", seconds, nodes, cores(), cpu, memory),
         fmt::format("@.batch|batch|COMPLETED|%|{}||1|{}|1|1||8M|", seconds, cores() / nodes),
         fmt::format("@.0|app|COMPLETED|%|{}||{}|{}|{}|{}||{}M|mem={}M", seconds, nodes, cores(), tasks(),
                     cpu - 1, std::ranges::max(used), std::reduce(used.begin(), used.end()))},
        1, id);
  }

  int ceiling_percent = between(2, 95);
};

RC_GTEST_PROP(SlurmAdvice, EveryPastRunFitsTheLines, ()) {
  KnownJob job;
  const int runs = KnownJob::between(5, 8);
  std::string log;
  for (int id = 1; id <= runs; ++id) log += job.run(id);
  const Advised advice(log);

  // The request as sbatch reads it, with the lines after the script's own.
  std::map<std::string, int> asked = {
      {"--nodes", job.nodes},
      {"--ntasks", job.tasks()},
      {"--ntasks-per-node", job.node_tasks},
      {"--cpus-per-task", job.task_cores},
      {job.by_core ? "--mem-per-cpu" : "--mem", job.by_core ? 8192 : job.node_mib},
      {"--time", job.minutes}};
  for (const Directive& line : advice->directives) {
    const int number = std::stoi(line.value);
    asked.at(line.option) = line.option == "--time" ? number * 60 + std::stoi(line.value.substr(3))
                                                    : number * (line.value.ends_with('G') ? 1024 : 1);
  }
  const int node_cores = job.node_tasks * asked["--cpus-per-task"];
  const int node_mib = job.by_core ? asked["--mem-per-cpu"] * node_cores : asked["--mem"];
  RC_ASSERT(asked["--nodes"] == job.nodes && asked["--ntasks"] == job.tasks());
  RC_ASSERT(asked["--ntasks-per-node"] == job.node_tasks);
  RC_ASSERT(node_cores * job.nodes == advice->cores.advised.value_or(job.cores()));
  RC_ASSERT(node_cores * job.nodes * 1.05 >= job.busiest);
  RC_ASSERT(node_mib >= job.fullest_node_mib);
  RC_ASSERT(asked["--time"] >= job.longest_minutes && asked["--time"] <= job.minutes);
  RC_ASSERT(advice->fitted_runs.value_or(runs) == static_cast<std::size_t>(runs));
}

}  // namespace
}  // namespace spent::jobs
