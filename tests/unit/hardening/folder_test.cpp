#include <fmt/core.h>

#include "base/diagnostics.h"
#include "formats/load.h"
#include "support/support.h"

namespace spent::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Folders : public testing::Test {
 protected:
  void make(const std::string& script) const {
    const Ran ran =
        shell(fmt::format("data=$PWD; cd {}; mkdir -p top; {}", scratch_.path().native(), script));
    ASSERT_EQ(ran.status, 0) << ran.err;
  }
  std::vector<formats::Contents> load(bool strict = false) const {
    return formats::load({scratch_.path() / "top"}, {.strict = strict});
  }
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const formats::Contents& contents : load())
      all.push_back(std::filesystem::path(contents.name).lexically_relative(scratch_.path()));
    return all;
  }
  std::vector<std::string> warnings() const {
    std::vector<std::string> all;
    for (const formats::Contents& contents : load()) {
      for (const Warning& warning : contents.warnings) all.push_back(warning.text);
    }
    return all;
  }

  Scratch scratch_;
};

TEST_F(Folders, AreReadThroughLinksToFoldersAndRecordings) {
  make(
      "mkdir old; echo 'a;b 1' | tee top/new > old/p; ln -s ../old top/2025; ln -s $data/recording/v1 "
      "top/run");
  EXPECT_THAT(names(), ElementsAre("top/2025/p", "top/new", "top/run"));
  EXPECT_THAT(warnings(), testing::IsEmpty());
}

TEST_F(Folders, GiveEachFileOnceWhateverLeadsToIt) {
  make(
      "mkdir top/z; echo 'a;b 1' | tee outside > top/z/p; cd top; ln -s . loop; ln -s .. up; ln -s z a; ln "
      "-s z/p b");
  EXPECT_THAT(names(), ElementsAre("top/z/p"));
  EXPECT_THAT(warnings(),
              ElementsAre(R"(skipped as a second way to the same files: "a", "b", "loop", "up")"));
  EXPECT_EQ(load(true).size(), 1U);
}

TEST_F(Folders, NameAllThatIsSkipped) {
  make(
      "cd top; echo 'a;b 1' | tee p > .p; : > killed; ln -s gone link; mkfifo pipe; echo notes > README; "
      "gzip < p | head -c 12 > cut");
  EXPECT_THAT(warnings(), ElementsAre(R"(skipped as hidden: ".p")", R"(skipped as empty: "killed")",
                                      R"(skipped as a link to nothing: "link")",
                                      R"(skipped as not a regular file: "pipe")",
                                      R"(skipped as compressed data that is truncated: "cut")",
                                      R"(skipped as being of no known format: "README")"));
}

TEST_F(Folders, AnEmptyProfileIsALossButAnEmptyLogIsNot) {
  make(R"(: > top/empty; printf 'JobID|Elapsed|NCPUS\n1|01:00:00|2\n' > top/data)");
  EXPECT_EQ(load(true).size(), 1U);
  make("echo 'a;b 1' > top/data");
  EXPECT_THAT(error_of([&] { load(true); }), HasSubstr(R"(skipped as empty: "empty")"));
}

}  // namespace
}  // namespace spent::test
