#include <gtest/gtest.h>

#include "advice_logs.h"

namespace spent::jobs {
namespace {

/// Runs of an hour that ask for 16 cores and a day, and use one core and 5 GiB, unless `first` says
/// otherwise.
std::string pbs_runs(const std::string& first, int count = 5, int first_id = 1) {
  std::string text;
  for (int run = 0; run < count; ++run) {
    text += end_record(std::to_string(first_id + run),
                       first +
                           " exec_host=n/0-15 Resource_List.walltime=24:00:00 resources_used.cput=3590 "
                           "resources_used.mem=5gb");
  }
  return text;
}

/// The lines before the one on time.
std::string lines_for(const std::string& first) {
  const std::string options = Advised(pbs_runs(first)).options();
  return options.substr(0, options.find("-l walltime"));
}

TEST(TorqueAdvice, KeepsPropertiesAndTheWayOfAsking) {
  const std::string nodes = "Resource_List.nodes=1:ppn=16:gpus=1:fast ";
  const Advised advice(pbs_runs(nodes + "Resource_List.mem=64gb", 6));
  EXPECT_EQ(advice.options(), "-l nodes=1:ppn=1:gpus=1:fast -l mem=6gb -l walltime=01:15:00");
  EXPECT_EQ(advice->directives.at(0).line(), "#PBS -l nodes=1:ppn=1:gpus=1:fast");
  EXPECT_EQ(advice->saved_core_seconds, 6 * 15 * 3600);
  EXPECT_EQ(lines_for(nodes + "Resource_List.pmem=4gb"), "-l nodes=1:ppn=1:gpus=1:fast -l pmem=6gb ");
  EXPECT_EQ(lines_for(nodes + "Resource_List.vmem=64gb"), "-l nodes=1:ppn=1:gpus=1:fast ");
  EXPECT_EQ(lines_for("Resource_Request_2.0=-L tasks=1:lprocs=16:memory=64gb:usecores"),
            "-L tasks=1:lprocs=1:memory=6gb:usecores ");
}

TEST(TorqueAdvice, SlotsOnSeveralNodesAreRanks) {
  const std::string two_nodes = "exec_host=a/0-7+b/0-7 Resource_List.mem=64gb resources_used.cput=36000 ";
  // All 5 GiB may have been on one node, and Torque gives each half of the whole.
  EXPECT_EQ(lines_for(two_nodes + "Resource_List.nodes=2:ppn=8"), "-l mem=12gb ");
  EXPECT_EQ(lines_for(two_nodes + "Resource_List.procs=16"), "-l mem=12gb ");
  const Advised first_only(
      pbs_runs("resources_used.cput=28000 " + two_nodes + "Resource_List.nodes=2:ppn=8"));
  EXPECT_EQ(first_only.options(), "-l walltime=01:15:00");
  EXPECT_EQ(first_only->memory.reason, reason::kOtherNodes);
}

TEST(PbsAdvice, ChangesOnlyCoresAndMemoryInSelect) {
  const std::string pbs = "run_count=1 Resource_List.mem=64gb Resource_List.select=";
  EXPECT_EQ(lines_for(pbs + "1:ncpus=16:mem=64gb:ngpus=1:arch=rome"),
            "-l select=1:ncpus=1:mem=6gb:ngpus=1:arch=rome ");
  EXPECT_EQ(lines_for(pbs + "1:ncpus=16:mpiprocs=4:mem=64gb"), "-l select=1:ncpus=4:mpiprocs=4:mem=6gb ");
  EXPECT_EQ(lines_for(pbs + "1:ncpus=16:mpiprocs=4:ompthreads=4:mem=64gb"),
            "-l select=1:ncpus=16:mpiprocs=4:ompthreads=4:mem=6gb ");
  EXPECT_EQ(lines_for(pbs + "1:ncpus=16:mem=64gb Resource_List.place=scatter:excl"),
            "-l select=1:ncpus=16:mem=6gb ");
  EXPECT_EQ(lines_for(pbs + "1:ncpus=1:mem=60gb+1:ncpus=15:mem=4gb"), "");
  EXPECT_EQ(lines_for(pbs + "2:ncpus=8:mpiprocs=8:mem=32gb exec_host=a/0*8+b/0*8 resources_used.cput=55000"),
            "-l select=2:ncpus=8:mpiprocs=8:mem=6gb ");
  EXPECT_EQ(lines_for(pbs + "2:ncpus=8:mem=32gb exec_host=a/0*8+b/0*8 resources_used.cput=36000"),
            "-l select=2:ncpus=8:mem=6gb ");
  EXPECT_EQ(lines_for(pbs + "1:ncpus=16:mem=64gb Resource_List.nodes=1:ppn=16"),
            "-l nodes=1:ppn=1 -l mem=6gb ");
}

TEST(Advice, NeedsEnoughRunsThatTellSomething) {
  EXPECT_EQ(Advised(pbs_runs("", 4) + pbs_runs("Exit_status=1", 9, 10)).options(), "");
}

TEST(Advice, IsNeverLessOfWhatRanOut) {
  const std::string memory = "Resource_List.mem=64gb ";
  const Advised advice(pbs_runs(memory + "Exit_status=-10", 1, 1) +
                       pbs_runs(memory + "Exit_status=-11 Resource_List.walltime=01:00:00", 1, 2) +
                       pbs_runs(memory, 5, 3));
  EXPECT_EQ(advice->memory.advised, 77 * kGiB);
  EXPECT_EQ(advice->walltime.advised, 24 * 3600);
  EXPECT_EQ(advice->fitted_runs, 5U);
  EXPECT_THAT(advice->cautions, testing::Contains(testing::HasSubstr("so much memory")));
}

TEST(Advice, GivesMoreOfWhatAJobTakesAnyway) {
  EXPECT_EQ(lines_for("exec_host=n/0 Resource_List.nodes=1 Resource_List.mem=1gb resources_used.cput=14000"),
            "-l nodes=1:ppn=4 -l mem=6gb ");
}

}  // namespace
}  // namespace spent::jobs
