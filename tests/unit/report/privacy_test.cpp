#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <re2/re2.h>

#include "base/input.h"
#include "base/text.h"
#include "support/support.h"
#include "views/html/privacy/redactor.h"

namespace spent::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using views::html::CommandFilter;
using views::html::Redactor;

constexpr const char* kWaysToPassASecret[] = {"env API_TOKEN={} prog",
                                              "PGPASSWORD={} psql",
                                              "prog --password={}",
                                              "prog --password {}",
                                              "prog --api-key {}",
                                              "prog -token {}",
                                              "mysql -p{}",
                                              "sshpass -p {} ssh",
                                              "curl -u ann:{}",
                                              "java -Ddb.pass={}",
                                              "prog login {}",
                                              "prog pwd={}",
                                              "prog --db postgres://ann:{}@db/x",
                                              "prog https://api/x?k={}",
                                              "prog --header Bearer {}",
                                              R"(prog --config {{"k":"{}"}})",
                                              "sh -c 'K={} prog'",
                                              "prog --password my {}"};

RC_GTEST_PROP(CommandInPage, HoldsNoSecretHoweverItIsPassed, ()) {
  const std::string letters = *rc::gen::element<std::string>("abcxyz", "abcXYZ019", "aZ9+/=_-!");
  const std::string secret =
      "q" + *rc::gen::container<std::string>(*rc::gen::inRange(9, 40), rc::gen::elementOf(letters));
  for (const char* way : kWaysToPassASecret) {
    const std::string line = fmt::format(fmt::runtime(way), secret);
    RC_ASSERT(CommandFilter().all(line).find(secret) == std::string::npos);
  }
}

TEST(CommandInPage, KeepsWhatTellsOneRunFromAnother) {
  for (const char* line : {"wordfreq data/input.txt +RTS -p -hc -N4 -A64m -i0.01 -RTS",
                           "env OMP_NUM_THREADS=4 python3 -u train.py --epochs 20 --method=lasso /data/set1",
                           "perf record -g -F 999 -- ./solver 1e-6"}) {
    EXPECT_EQ(CommandFilter().all(line), line);
  }
  EXPECT_EQ(CommandFilter().all("mpirun --host atlas -n 4 --pin=1234 -phunter2 db.example.org"),
            "mpirun --host … -n 4 --pin=… -p… …");
}

TEST(TextInPage, LosesHomeFoldersWhereverSitesKeepThem) {
  for (const std::string home : {"/home/ann", "/Users/Ann Vega", "/gpfs/home2/ann", "/global/homes/a/ann",
                                 "/home1/04512/ann", "/u/ann", "/nfs/users/ann", "/home/staff/ann",
                                 "/afs/cern.ch/user/a/ann", "~ann", "/root", "C:/Users/ann"}) {
    EXPECT_EQ(Redactor(false).name("at " + home + "/x.R:3"), "at ~/x.R:3") << home;
  }
  Redactor redactor(false);
  EXPECT_EQ(redactor.name(R"(C:\Users\ann\x.R file:///home/bob/x.R)"), R"(~\x.R file://~2/x.R)");
  for (const char* text :
       {"/opt/homebrew/lib/x.c", "src/home/views/x.js", "std::a<b/c>::~vector()", "(303)go/main"})
    EXPECT_EQ(redactor.name(text), text);
}

TEST(TextInPage, LosesCredentialsInFramesAndUrls) {
  Redactor redactor(false);
  EXPECT_EQ(redactor.name(R"(process 7:"python3 fit.py hunter2")"), R"(process 7:"python3 fit.py …")");
  EXPECT_EQ(redactor.name("https://ann:pw@db.example:81/a.js?sig=1&b=2"), "https://…/a.js?sig=…");
  EXPECT_EQ(redactor.free_text("failed: API_TOKEN=abc x"), "failed: API_TOKEN=… x");
  EXPECT_EQ(redactor.name("Token::operator=(Token const&)"), "Token::operator=(Token const&)");
}

class PagePrivacy : public ::testing::Test {
 protected:
  PagePrivacy() {
    scratch_.write(
        "p.out", "line profiling: sample.interval=10000\n#File 1: /home/marisol/dose/fit.R\n1#1 \"fit\" \n");
    scratch_.write("m.sacct",
                   "JobID|User|Account|JobName|State|Start|Elapsed|NCPUS|TotalCPU\n"
                   "1|marisol|trial|model|COMPLETED|2026-03-01T10:00:00|01:00:00|2|01:00:00\n"
                   "2|ximena|pharma|merger|COMPLETED|2026-03-01T10:00:00|01:00:00|2|01:00:00\n"
                   "ximena's broken line\n");
  }

  /// The names and the JSON of all documents, unpacked.
  std::string page_of(const std::string& command) {
    const Ran ran = shell(fmt::format("cd {} && {} -o page", shell_word(scratch_.path().string()), command));
    EXPECT_EQ(ran.status, 0) << ran.err;
    said_ = ran.err;
    const std::string page = read_file(scratch_.path() / "page");
    static const RE2 kPart(R"re("(?:name|json)":"([\w+/=]+)")re");
    std::string text;
    re2::StringPiece rest(page);
    for (std::string packed, bytes; RE2::FindAndConsume(&rest, kPart, &packed);) {
      if (absl::Base64Unescape(packed, &bytes)) text += Input::from_bytes(bytes, "part").read_all() + "\n";
    }
    return text;
  }

  Scratch scratch_;
  std::string said_;
};

TEST_F(PagePrivacy, NoHomeFolderInAReportOrADiff) {
  scratch_.write("mine/p.out", read_file(scratch_.path() / "p.out"));
  for (const std::string command : {"report $PWD/mine/p.out", "diff $PWD/mine/p.out p.out"}) {
    const std::string page = page_of("HOME=$PWD/mine spent " + command);
    EXPECT_THAT(page, HasSubstr("/dose/fit.R"));
    EXPECT_THAT(page, Not(ContainsRegex("marisol|mine")));
    EXPECT_THAT(said_, HasSubstr("left out of the page: home folders"));
  }
}

TEST_F(PagePrivacy, NoHostOrCredentialFromAHeader) {
  scratch_.write("b.json", R"({"a.fut": {"datasets": {"d": {"runtimes": [5], "stderr": "on Gpu7: done"}},
    "metadata": {"hostname": "gpu7.lab.example", "runtime_options": ["--licence", "hunter2"]}}})");
  scratch_.write("c.out", "# callgrind format\ncmd: ./fit hunter2\nevents: Ir\nfn=f\n1 5\ntotals: 5\n");
  scratch_.write("run/p.out", read_file(scratch_.path() / "p.out"));
  scratch_.write("run/recording.json", R"({"format": "spent-recording", "version": 1, "profiles": ["p.out"],
    "sources": {},
    "run": {"command": ["Rscript", "fit.R", "--password", "a.R hunter2"], "exit_status": 0}})");
  const std::string page = page_of("spent report b.json c.out run");
  EXPECT_THAT(page, Not(ContainsRegex("pu7|lab.example|hunter2")));
  EXPECT_THAT(page, HasSubstr("on machine1: done"));
  EXPECT_THAT(page, HasSubstr(R"(["Rscript","fit.R","--password","…"])"));
}

TEST_F(PagePrivacy, LogsThatOnlyPriceGiveOnlyThePricedJobs) {
  const std::string page = page_of("spent report p.out --jobs m.sacct --job-name model");
  EXPECT_THAT(page, Not(ContainsRegex("ximena|pharma|merger")));
  EXPECT_THAT(page, HasSubstr(R"("writtenWith":"name model")"));
  EXPECT_THAT(said_, HasSubstr("the page holds the profile p.out; 1 job of 1 user, with their names"));
  EXPECT_THAT(page_of("spent report p.out m.sacct --job-name model"), HasSubstr("merger"));
}

TEST_F(PagePrivacy, AnonymiseCoversProfilesAndKeepsTheFactOfEachWarning) {
  scratch_.write("ximena.R", "# by Ximena\nsetwd('/home/bob/x')\n");
  scratch_.write("q.out",
                 "line profiling: sample.interval=10000\n#File 1: ximena.R\n#File 2: /scratch/trial/a.R\n"
                 "1#1 \"fit\" 2#1 \"main\" \n");
  scratch_.write("logs/marisol.sacct", read_file(scratch_.path() / "m.sacct"));
  scratch_.write("logs/pharma.txt", "notes\n");
  const std::string page =
      page_of("spent report p.out q.out logs --job-name model --user marisol --anonymise");
  EXPECT_THAT(page, Not(ContainsRegex("marisol|[xX]imena|bob|pharma|trial|dose|q.out")));
  for (const char* kept : {"# by someone", "of no known format", "user (hidden)", R"(/fit.R")"})
    EXPECT_THAT(page, HasSubstr(kept));
}

}  // namespace
}  // namespace spent::test
