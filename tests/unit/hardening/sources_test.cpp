#include <fmt/core.h>

#include "support/support.h"

namespace spent::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(NamedSources, OnlyOpenFilesInTheFolderReachAnOutput) {
  const Scratch scratch;
  const std::string outside = scratch.write("etc/passwd", "secret\n");
  scratch.write(".ssh/id_rsa", "secret\n");
  scratch.write("home/run/.env", "secret\n");
  scratch.write("home/run/open.R", "in_the_open()\n");
  std::string profile = "line profiling: sample.interval=1\n";
  int number = 0;
  for (const std::string& name :
       std::vector<std::string>{"open.R", outside, "file://" + outside, "../../.ssh/id_rsa", ".env", "link.R",
                                "up/passwd", "pipe.R"}) {
    profile += fmt::format("#File {0}: {1}\n{0}#1 \"f\" \n", ++number, name);
  }
  scratch.write("home/run/Rprof.out", profile);
  const std::string inside = fmt::format("cd {}/home/run; ", scratch.path().native());
  ASSERT_EQ(shell(inside + "ln -s ../../etc/passwd link.R && ln -s ../../etc up && mkfifo pipe.R").status, 0);

  EXPECT_THAT(shell(inside + "timeout 60 spent source Rprof.out").out,
              AllOf(HasSubstr("in_the_open()"), Not(HasSubstr("secret"))));
  const std::string listed = shell(inside + "timeout 60 spent report Rprof.out").err;
  EXPECT_THAT(listed, HasSubstr("embedded 1 source file: open.R\n"));
}

}  // namespace
}  // namespace spent::test
