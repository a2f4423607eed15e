#include "jobs/advice/script.h"

#include "dumps.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

class Scripts : public WithDump {
 protected:
  /// As `patch` leaves it.
  std::string advised(const std::string& text, const std::vector<jobs::Directive>& directives,
                      std::size_t component = 0) const {
    jobs::Script script(text);
    script.apply(directives, component);
    const std::string path = scratch.write("run.sh", text);
    const Ran ran = shell("patch --fuzz=0 " + path + " " + scratch.write("diff", script.diff("run.sh")));
    EXPECT_EQ(ran.out, "patching file " + path + "\n") << ran.err;
    return read_file(path);
  }

  const std::vector<jobs::Directive> smaller = {
      {"--cpus-per-task", "1", {"--exclusive"}}, {"--mem", "3G"}, {"--time", "01:15:00"}};
};

TEST_F(Scripts, OptionsChangeWhereAndAsTheyStand) {
  EXPECT_EQ(advised("#!/bin/sh\n#SBATCH -c 8 -J 'a -t 5'  # wide\n#SBATCH\t--mem 64G\n##SBATCH -t 1\n#SBATCH "
                    "-t600\n\nrun\n#SBATCH -c 9\n",
                    smaller),
            "#!/bin/sh\n#SBATCH -c 1 -J 'a -t 5'  # wide\n#SBATCH\t--mem 3G\n##SBATCH -t 1\n#SBATCH "
            "-t01:15:00\n\nrun\n#SBATCH -c 9\n");
}

TEST_F(Scripts, WhatSbatchWouldRefuseBesideThemGoes) {
  EXPECT_EQ(
      advised("#!/bin/sh\n#SBATCH --exclusive -p big\n#SBATCH --mem-per-cpu=8G\nrun", smaller),
      "#!/bin/sh\n#SBATCH -p big\n#SBATCH --cpus-per-task=1\n#SBATCH --mem=3G\n#SBATCH --time=01:15:00\nrun");
  EXPECT_EQ(advised("#!/bin/sh", {{"--mem", "3G"}}), "#!/bin/sh\n#SBATCH --mem=3G\n");
  EXPECT_EQ(advised("#!/bin/sh\n#SBATCH --gres=tmp:9G,gpu:4\n", {{"--gres", "gpu:1"}}),
            "#!/bin/sh\n#SBATCH --gres=gpu:1,tmp:9G\n");
}

TEST_F(Scripts, EachComponentHasItsOwnLines) {
  const std::string script = "#!/bin/sh\n#SBATCH --mem=8G\n#SBATCH hetjob\n#SBATCH -n2\nrun\n";
  EXPECT_EQ(advised(script, {{"--mem", "3G"}}, 1),
            "#!/bin/sh\n#SBATCH --mem=8G\n#SBATCH hetjob\n#SBATCH -n2\n#SBATCH --mem=3G\nrun\n");
}

TEST_F(Scripts, TheNamedOneFindsItsJobsAndIsLeftAlone) {
  const std::string text = "#!/bin/sh\n#SBATCH --job-name=\"sim\"\n#SBATCH --cpus-per-task=8\nrun\n";
  const std::string words =
      files(daily({.cores = 8}, 5) + daily({.name = "other", .cores = 16}, 5, 10)) + "--script ";
  const std::string path = scratch.write("run.sh", text);
  const Value advice = answer("jobs " + words + path)["advice"];
  EXPECT_EQ(advice.array()->size(), 1U);
  EXPECT_THAT(*advice[0]["diff"].text(),
              HasSubstr("\n-#SBATCH --cpus-per-task=8\n+#SBATCH --cpus-per-task=1\n"));
  EXPECT_EQ(read_file(path), text);
  EXPECT_THAT(shell("spent jobs " + words + scratch.write("third.sh", "#!/bin/sh\n")).err,
              HasSubstr("no finished job is called \"third.sh\""));
}

}  // namespace
}  // namespace spent::test
