#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "base/source_files.h"
#include "support/support.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define SPENT_SANITIZED
#endif
#endif

// Most inputs here have no end, so a limit that did not hold would show as "out of memory" or a timeout.
namespace spent::test {
namespace {

using testing::HasSubstr;

class Limits : public testing::Test {
 protected:
  void SetUp() override {
#if defined(SPENT_SANITIZED) || defined(__SANITIZE_ADDRESS__)
    GTEST_SKIP() << "the sanitizer reserves more address space than any cap allows";
#endif
  }

  /// What spent says, with 1 GiB of address space, of what `producer` prints. `endless TEXT` repeats TEXT.
  static std::string refusal(const std::string& producer, const std::string& command = "") {
    const Ran ran = shell(fmt::format(R"(endless() {{ yes "$1" | tr -d '\n'; }}
        ({}) 2>/dev/null | (ulimit -v 1048576; timeout 120 spent {} - --threads 2))",
                                      producer, command));
    EXPECT_EQ(ran.status, 1) << producer;
    EXPECT_EQ(ran.out, "") << producer;
    return ran.err;
  }
};

TEST_F(Limits, OfALine) {
  for (const char* start : {"echo sample.interval=1", "echo 'JobID|Elapsed|NCPUS'",
                            "head -3 ../../examples/cluster/torque.log", "head -25 ghc/wordfreq/exact.prof",
                            R"(printf '{"events": [{"name": "')", R"(printf '{"cost_centres": "')"}) {
    EXPECT_THAT(refusal(fmt::format("{}; endless xxxxxxxx", start)), HasSubstr("limit of 64 MiB"));
  }
}

TEST_F(Limits, OfDepth) {
  for (
      const char* producer :
      {R"(echo sample.interval=1; endless '"f" ' | head -c 60000000; echo)",
       R"(endless 'f;' | head -c 60000000; echo 'g 1')", R"(echo 'a 1 1.0: 1 cycles:'; yes $'\t1 f (a)')",
       R"(echo '{"shared": {"frames": []}, "profiles": [{"samples": [['; yes 0,)",
       R"(echo '{"shared": {"frames": []}, "profiles": [{"events": ['; yes '{"type":"O","frame":0,"at":1},')"}) {
    EXPECT_THAT(refusal(producer), HasSubstr("deeper than the limit of 1,000,000 frames"));
  }
  EXPECT_THAT(refusal(R"(printf '{"events":'; endless '[')"), HasSubstr("limit of 200 levels"));
  EXPECT_THAT(refusal(R"(printf '{"startTime":1,"samples":'; endless '[')"),
              HasSubstr("limit of 2000000 levels"));
}

TEST_F(Limits, OfTheWindowOfDecompression) {
  EXPECT_THAT(refusal("echo 'a;b 1' | zstd --long=29"), HasSubstr("window is beyond the limit of 256 MiB"));
}

TEST_F(Limits, OfAFileThatIsReadWhole) {
  EXPECT_THAT(refusal("cat accelerate/relax.acc; yes"), HasSubstr("limit of 256 MiB for this format"));
}

TEST_F(Limits, OfWhatIsKeptOfPprof) {
  // Fields of 1 MiB: samples that do not compress, and then strings.
  std::string noise(1 << 20, '\0');
  std::ranges::generate(noise,
                        [random = std::mt19937(2026)]() mutable { return static_cast<char>(random()); });
  const Scratch scratch;
  const std::string sample = scratch.write("sample", "\x12\x80\x80\x40" + noise);
  EXPECT_THAT(refusal("while cat " + sample + "; do :; done", "--input-format pprof"),
              HasSubstr("copy kept of a pipe is beyond the limit of 256 MiB"));
  EXPECT_THAT(refusal(R"(while printf '\x32\x80\x80\x40' && head -c 1M /dev/zero; do :; done)",
                      "--input-format pprof"),
              HasSubstr("names and locations are beyond the limit of 256 MiB"));
  // One field of 1 GiB. The format has no lines to name.
  EXPECT_THAT(refusal(R"(printf '\x12\x80\x80\x80\x80\x04'; cat /dev/zero)", "--input-format pprof"),
              HasSubstr("<stdin>: a line or record is beyond the limit of 64 MiB"));
}

TEST_F(Limits, OfAProgram) {
  EXPECT_THAT(refusal(R"(echo '\x0 -> x0'; yes ' + 1' | head -2000001)"), HasSubstr("4,000,000"));
  EXPECT_THAT(refusal(R"(echo '\x0 ->'; yes '(' | head -1000001)"), HasSubstr("1,000,000 open parts"));
}

// A stack of n distinct frames, with a cost at each, inverts to n²/2 nodes.
TEST_F(Limits, OfAnInvertedTree) {
  EXPECT_THAT(
      refusal(R"(seq 3200 | awk '{ stack = stack $1 ";"; print stack " 1" }')", "tree --inverted --min 0"),
      HasSubstr("limit of 5,000,000 nodes"));
}

TEST_F(Limits, RunningOutOfMemoryIsAnError) {
  const Ran ran = shell("(cat accelerate/relax.acc; yes) | (ulimit -v 262144; spent program -)");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, HasSubstr("out of memory"));
}

TEST(SourceLimit, ALargerFileIsNotRead) {
  const Scratch scratch;
  const std::string path = scratch.write("a.R", std::string(16 << 20, 'x'));
  SourceFinder finder;
  finder.add_root(scratch.path());
  std::vector<Warning> warnings;
  EXPECT_TRUE(finder.find("a.R", warnings));
  std::ofstream(path, std::ios::app) << 'x';
  EXPECT_FALSE(finder.find("a.R", warnings));
}

}  // namespace
}  // namespace spent::test
