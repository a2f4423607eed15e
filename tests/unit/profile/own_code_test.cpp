#include <fmt/core.h>

#include <chrono>
#include <filesystem>

#include "base/limits.h"
#include "profile/own_lines.h"
#include "support/profiles.h"

namespace spent::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Lines 2 of fit.R and 1 of main.R, and a package's line that has the most self cost.
constexpr std::string_view kWithPackage =
    "line profiling: sample.interval=10000\n#File 1: main.R\n#File 2: fit.R\n"
    "#File 3: /usr/lib/R/site-library/mgcv/R/gam.R\n"
    "1#1 \"main\" \n1#1 \"main\" \n"
    "3#9 \"gam\" 2#2 \"fit\" 1#2 \"main\" \n3#9 \"gam\" 2#2 \"fit\" 1#2 \"main\" \n"
    "3#9 \"gam\" 2#2 \"fit\" 1#2 \"main\" \n";

Ran spent_in(const Scratch& scratch, std::string_view arguments) {
  return shell(fmt::format("cd '{}' && spent {}", scratch.path().native(), arguments));
}

TEST(OwnLines, IncludeTheLibrariesThatTheyCallButNotCallbacks) {
  const profile::Profile profile = stacks(
      "main@a.c:1;sort@/usr/include/s.h:5 4\nmain@a.c:1;sort@/usr/include/s.h:6;less@a.c:9 "
      "3\nmain@a.c:1;memcpy 1");
  std::vector<std::string> lines;
  for (const profile::Row& row : own_lines(profile, profile.metric()))
    lines.push_back(fmt::format("{} {}", label(profile, row), row.self));
  EXPECT_THAT(lines, testing::ElementsAre("a.c:1 5", "a.c:9 3"));
}

TEST(Source, OpensOnTheUsersCostliestLine) {
  const Scratch scratch;
  scratch.write("p.out", kWithPackage);
  scratch.write("main.R", "prepare()\nfit()\n");
  scratch.write("fit.R", "fit <- function()\n  gam(y)\n");
  const std::string shown = spent_in(scratch, "source p.out").out;
  EXPECT_THAT(shown, testing::StartsWith("The costliest line of your code is fit.R:2: 30"));
  EXPECT_LT(shown.find("gam(y)"), shown.find("prepare()"));
  EXPECT_THAT(shown, testing::AllOf(HasSubstr("Left out: 1 file of libraries"), Not(HasSubstr("--source"))));
  EXPECT_THAT(spent_in(scratch, "p.out").out, testing::ContainsRegex("your line.*\nfit.R:2 "));
  EXPECT_THAT(spent_in(scratch, "report p.out").err, Not(HasSubstr("--source")));
}

TEST(Source, AdvisesAFolderOnlyForAFileThatWasNotFound) {
  const Scratch scratch;
  scratch.write("p.out", kWithPackage);
  scratch.write("main.R", "prepare()\nfit()\n");
  EXPECT_THAT(spent_in(scratch, "source p.out").out, HasSubstr("--source DIR"));
  for (const auto& [text, cause] : {std::pair(std::string(limits::kSourceFileBytes + 1, '#'), "too large"),
                                    std::pair(std::string("a\0b", 3), "no text")}) {
    scratch.write("fit.R", text);
    for (const char* command : {"source p.out", "report p.out"}) {
      const Ran ran = spent_in(scratch, command);
      EXPECT_THAT(ran.out + ran.err, testing::AllOf(HasSubstr(cause), Not(HasSubstr("--source")))) << command;
    }
  }
}

TEST(Source, NewerThanItsProfileGetsAWarning) {
  const Scratch scratch;
  const std::string source = scratch.write("fit.R", "fit <- function()\n  gam(y)\n");
  const std::string profile = scratch.write("p.out", kWithPackage);
  for (const int minutes : {-1, 0, 1}) {
    std::filesystem::last_write_time(
        source, std::filesystem::last_write_time(profile) + std::chrono::minutes(minutes));
    for (const char* command : {"p.out", "source p.out", "report p.out"}) {
      const Ran ran = spent_in(scratch, command);
      EXPECT_EQ(testing::Value(ran.out + ran.err, HasSubstr("fit.R is newer than the profile")), minutes > 0)
          << command;
    }
  }
}

TEST(Anonymous, FunctionsAtDifferentLinesAreDifferentRows) {
  const auto selves = [](std::string_view text) {
    const formats::Contents contents = load_text(text);
    std::vector<std::string> rows;
    for (const profile::Row& row : top_rows(first_run(contents), first_run(contents).metrics.front(),
                                            profile::Grouping::function, profile::Order::self)) {
      if (row.self > 0) rows.push_back(fmt::format("{} {}", row.line, row.self));
    }
    return rows;
  };
  EXPECT_THAT(selves(R"({"shared": {"frames": [{"name": "<lambda>", "file": "a.py", "line": 3},
      {"name": "<lambda>", "file": "a.py", "line": 8}]}, "profiles": [{"type": "sampled", "unit": "none",
      "samples": [[0], [1]], "weights": [2, 1]}]})"),
              testing::ElementsAre("3 2", "8 1"));
  // The first has two lines of its own.
  EXPECT_THAT(
      selves("line profiling: sample.interval=10000\n#File 1: a.R\n"
             "1#4 \"<Anonymous>\" \"do.call\" 1#3 \"f\" \n1#5 \"<Anonymous>\" \"do.call\" 1#3 \"f\" \n"
             "1#8 \"<Anonymous>\" 1#8 \"f\" \n"),
      testing::ElementsAre("3 2", "8 1"));
}

}  // namespace
}  // namespace spent::test
