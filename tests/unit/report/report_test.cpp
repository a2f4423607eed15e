// The command and the library call. What the page shows is tested in tests/browser.
#include <absl/strings/escaping.h>
#include <spent/report.h>

#include "base/text.h"
#include "support/support.h"
#include "views/html/profile/embedded_sources.h"

namespace spent::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kProfile =
    "line profiling: sample.interval=10000\n#File 1: here.R\n#File 2: gone.R\n"
    "1#1 \"kept\" 2#1 \"main\" \n\"dropped\" \n";

class ReportCommand : public ::testing::Test {
 protected:
  ReportCommand() {
    scratch_.write("p.out", kProfile);
    scratch_.write("here.R", "secret <- 42\n");
  }

  Ran run(const std::string& line) const {
    return shell("cd " + shell_word(scratch_.path().string()) + " && " + line);
  }
  std::string page(const std::string& name = "report.html") const {
    return read_file(scratch_.path() / name);
  }

  /// The JSON part of the first document, unpacked by other tools than ours.
  std::string document_json() const {
    const std::string text = page();
    const std::size_t start = text.find("\"json\":\"") + 8;
    std::string packed;
    EXPECT_TRUE(absl::Base64Unescape(text.substr(start, text.find('"', start) - start), &packed));
    return shell("gunzip < " + shell_word(scratch_.write("json.gz", packed))).out;
  }

  Scratch scratch_;
};

TEST_F(ReportCommand, ListsWhatItEmbeddedAndWhatItCouldNotFind) {
  const Ran ran = run("spent report p.out");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.out, "");
  EXPECT_THAT(ran.err, HasSubstr("embedded 1 source file: here.R"));
  EXPECT_THAT(ran.err, HasSubstr("could not find 1 source file: gone.R"));
  EXPECT_THAT(document_json(), HasSubstr("secret <- 42"));
}

TEST_F(ReportCommand, LeavesOutSourcesAndFilteredNamesWhenAsked) {
  EXPECT_EQ(run("spent report p.out --no-source --ignore dropped").status, 0);
  const std::string json = document_json();
  EXPECT_THAT(json, HasSubstr(R"("names":["main","kept"])"));
  EXPECT_THAT(json, Not(HasSubstr("secret")));
}

TEST_F(ReportCommand, WritesNothingWhenItRefuses) {
  EXPECT_EQ(run("spent report p.out -o p.out").status, 1);
  EXPECT_EQ(page("p.out"), kProfile);
  EXPECT_EQ(run("spent report p.out -o here.R").status, 1);
  EXPECT_EQ(page("here.R"), "secret <- 42\n");
  EXPECT_EQ(run("spent report p.out --metric none").status, 2);
  EXPECT_EQ(run("spent report p.out -o - --open").status, 2);
  EXPECT_EQ(run("spent report p.out absent.out").status, 1);
  EXPECT_EQ(run("ls -A").out, "here.R\np.out\n");
}

TEST_F(ReportCommand, ReplacesAPageButNoOtherFile) {
  scratch_.write("q.out", kProfile);
  for (const std::string command : {"report -o *.out", "diff q.out q.out -o p.out"}) {
    EXPECT_THAT(run("spent " + command).err,
                HasSubstr("p.out: it exists and is not a page that spent wrote"));
  }
  EXPECT_EQ(page("p.out"), kProfile);
  EXPECT_EQ(run("touch page && spent report p.out -o page && spent report p.out -o page").status, 0);
  EXPECT_EQ(run("echo '<!doctype html>mine' > index.html && spent report p.out -o index.html").status, 1);
}

TEST_F(ReportCommand, GivesTheSamePageEachTime) {
  EXPECT_EQ(run("spent report p.out --threads 1").status, 0);
  EXPECT_EQ(run("spent report p.out --threads 3 -o -").out, page());
}

TEST_F(ReportCommand, OpensThePageInTheUsersBrowser) {
  scratch_.write("browser", "#!/bin/sh\necho \"$1\" > opened\n");
  const Ran ran =
      run("chmod +x browser && mkfifo opened && BROWSER=./browser spent report p.out --open && timeout 20 "
          "cat opened");
  EXPECT_EQ(ran.out, (std::filesystem::canonical(scratch_.path()) / "report.html\n").string());
  EXPECT_THAT(run("BROWSER=./absent spent report p.out --open").err, HasSubstr("could not run ./absent"));
}

TEST_F(ReportCommand, TheLibraryWritesTheSamePage) {
  const std::string input = (scratch_.path() / "p.out").string();
  const std::string output = (scratch_.path() / "library.html").string();
  scratch_.write("gone.R", "main()\n");  // Only the command line has words for where to name a source.
  write_report({Document::read_file(input)}, output);
  EXPECT_EQ(run("spent report -o - " + shell_word(input)).out, page("library.html"));
  EXPECT_THAT(error_of([&] { write_report({}, output); }), HasSubstr("at least one"));
}

TEST_F(ReportCommand, TheLibraryJoinsAKernelLogToItsProgramToo) {
  const std::string stem = "../../examples/accelerate/segmented";
  write_report({Document::read_file(stem + ".acc"), Document::read_file(stem + ".log")},
               scratch_.path() / "report.html");
  EXPECT_THAT(document_json(), HasSubstr("12500"));  // The foldSeg's kernel, in microseconds.
  EXPECT_EQ(shell("spent report -o - " + stem + ".{acc,log}").out, page());
}

TEST(EmbeddedSources, CountsOffsetsAsJavaScriptDoes) {
  using profile::ColumnUnit;
  const Scratch scratch;
  scratch.write("a.hs",
                "\xEF\xBB\xBF"
                "é😀x\r\n\ty\r\n\xE9z");
  SourceFinder finder;
  finder.add_root(scratch.path());
  profile::Symbols symbols;
  symbols.add_file("a.hs");
  views::html::EmbeddedSources sources;
  sources.find(symbols, finder);

  EXPECT_EQ(sources.offset("a.hs", 1, 3, ColumnUnit::code_points), 3);
  EXPECT_EQ(sources.offset("a.hs", 1, 7, ColumnUnit::bytes), 3);
  EXPECT_EQ(sources.offset("a.hs", 1, 99, ColumnUnit::bytes), 4);
  EXPECT_EQ(sources.offset("a.hs", 2, 9, ColumnUnit::bytes), 1);
  EXPECT_EQ(sources.offset("a.hs", 3, 2, ColumnUnit::bytes), 1);
  EXPECT_EQ(sources.offset("a.hs", 4, 2, ColumnUnit::bytes), 0);
}

TEST(Report, SaysOnlyWhatWentIn) {
  EXPECT_EQ(
      shell("spent report timelines/workers.eventlog -o - 2>&1 >/dev/null | grep -vE '^(the page|left out)'")
          .out,
      "");
}

}  // namespace
}  // namespace spent::test
