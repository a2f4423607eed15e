#include <fmt/core.h>

#include "formats/exporter.h"
#include "support/support.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

class Replacing : public testing::Test {
 protected:
  Replacing() {
    run("cp $examples/r/model.out in.out; { head -n 3 $examples/cluster/torque.log; echo junk 1; } > in.log");
  }

  Ran run(const std::string& script) const {
    return shell(
        fmt::format("data=$PWD; examples=$PWD/../../examples; cd {}; {}", scratch_.path().native(), script));
  }

  /// Each ends in the option that names an output.
  static std::vector<std::string> writers() {
    std::vector<std::string> all = {"report in.out -o", "diff in.out in.out -o", "normalise in.log -o",
                                    "normalise in.log --rsyslog omprog -o", "normalise in.log --failed"};
    for (const formats::Exporter& exporter : formats::all_exporters())
      all.push_back(fmt::format("export in.out --to {} -o", exporter.name));
    return all;
  }

  Scratch scratch_;
};

TEST_F(Replacing, EveryCommandKeepsWhatItCouldNotHaveWritten) {
  run(R"(mkdir kept; cp $examples/cluster/{torque.log,march.sacct} $examples/r/model.out $data/recording/v1/recording.json kept
         gzip -n < in.log > kept/log.gz; echo 'f <- function(x) x + 1' > kept/f.R; printf '#!/bin/sh\nexit 1\n' > kept/job
         echo '<!doctype html><p>mine' > kept/index.html; echo '<?xml version="1.0"?><svg/>' > kept/logo.svg
         printf '# callgrind format\nversion: 1\ncreator: callgrind-3.19.0\nevents: Ir\n' > kept/callgrind.out.1
         echo '{"message":"started","level":"info"}' > kept/app.jsonl; cp -r kept before)");
  for (const std::string& writer : writers()) {
    const Ran ran =
        run("for file in kept/*; do spent " + writer + " $file && echo $file; done; diff -r before kept");
    EXPECT_EQ(ran.out, "") << writer;
    EXPECT_THAT(ran.err, HasSubstr("kept/f.R: it exists and is not")) << writer;
  }
}

TEST_F(Replacing, EveryCommandWritesOverItsOwnOutputAndAnEmptyFile) {
  for (const std::string& writer : writers()) {
    const Ran ran = run(fmt::format(": > out; spent {0} out && test -s out && spent {0} out", writer));
    EXPECT_EQ(ran.status, 0) << writer << ran.err;
  }
}

TEST_F(Replacing, AFileThatMayBeAProfilersOwnGivesWayOnlyToItsFormat) {
  EXPECT_EQ(run("spent export in.out --to svg -o out && spent export in.out --to folded -o out").status, 0);
  EXPECT_EQ(run("spent export in.out --to svg -o out").status, 1);
  EXPECT_EQ(run("spent normalise in.log --failed out").status, 1);
}

}  // namespace
}  // namespace spent::test
