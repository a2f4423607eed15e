#include <sys/stat.h>

#include <filesystem>

#include "base/output.h"
#include "base/source_files.h"
#include "support/support.h"

namespace spent {
namespace {

class Sources : public testing::Test {
 protected:
  Sources() {
    scratch_.write("project/R/model.R", "in R");
    scratch_.write("project/model.R", "at the top");
    scratch_.write("project/.env", "secret");
    scratch_.write("project/.git/config", "secret");
    scratch_.write(".ssh/id_rsa", "secret");
    scratch_.write("outside.R", "secret");
    finder_.add_root(project_);
  }
  std::string found(const std::string& name) {
    const auto file = finder_.find(name, warnings_);
    return file ? file->bytes : "(none)";
  }

  test::Scratch scratch_;
  std::filesystem::path project_ = scratch_.path() / "project";
  SourceFinder finder_;
  std::vector<Warning> warnings_;
};

TEST_F(Sources, MatchByLongestSuffix) {
  EXPECT_EQ(found("/home/ann/pkg/R/model.R"), "in R");
  EXPECT_EQ(found("C:\\pkg\\R\\model.R"), "in R");
  EXPECT_EQ(found(project_ / "model.R"), "at the top");
  EXPECT_THAT(warnings_, testing::IsEmpty());
  EXPECT_EQ(found("/elsewhere/model.R"), "at the top");
  EXPECT_EQ(warnings_.size(), 1U);
}

TEST_F(Sources, NothingOutsideHiddenOrSpecialIsRead) {
  std::filesystem::create_symlink(scratch_.path() / "outside.R", project_ / "link.R");
  std::filesystem::create_symlink(project_ / ".env", project_ / "env.R");
  ASSERT_EQ(mkfifo((project_ / "pipe.R").c_str(), 0600), 0);
  finder_.add_implied_root("/");
  for (const std::string& name :
       std::vector<std::string>{"/etc/passwd", "../.ssh/id_rsa", "../outside.R", "link.R", "env.R", ".env",
                                ".git/config", "pipe.R", "/dev/zero", "R", scratch_.path() / "outside.R"}) {
    EXPECT_EQ(found(name), "(none)") << name;
  }
}

TEST(OutputFile, AppearsOnlyWhenFinished) {
  const test::Scratch scratch;
  const std::string path = scratch.write("report.html", "old");
  {
    Output abandoned = Output::file(path);
    abandoned.write("half");
    abandoned.flush();
  }
  EXPECT_EQ(test::read_file(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
  Output out = Output::file(path);
  out.write("new");
  out.finish();
  EXPECT_EQ(test::read_file(path), "new");
}

TEST(OutputFile, IsNeverAnInput) {
  const test::Scratch scratch;
  const std::string path = scratch.write("Rprof.out", "samples");
  std::filesystem::create_symlink(path, scratch.path() / "link");
  EXPECT_THAT(test::error_of([&] { Output::file(scratch.path() / "link", {}, {path}); }),
              testing::HasSubstr("is an input"));
}

}  // namespace
}  // namespace spent
