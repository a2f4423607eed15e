#include <fmt/core.h>

#include <csignal>

#include "support/support.h"

namespace spent::test {
namespace {

using testing::HasSubstr;

/// A folder whose earlier output, out/result, must come through unharmed.
class Interrupted : public testing::Test {
 protected:
  Interrupted() { EXPECT_EQ(run("mkdir out").status, 0); }

  void write_earlier(const std::string& command) const {
    EXPECT_EQ(run("rm -f old; spent " + command + " -o old && cp old out/result").status, 0);
  }

  Ran run(const std::string& script) const {
    return shell(fmt::format("examples=$PWD/../../examples; cd {}; {}", scratch_.path().native(), script));
  }
  void expect_no_trace() const { EXPECT_EQ(run("cmp old out/result && ls -A out").out, "result\n"); }

  Scratch scratch_;
};

TEST_F(Interrupted, ByASignal) {
  // 20,000 samples of a stack 20,000 deep are gigabytes of frames, far more than is written before the
  // signal.
  std::string events;
  const auto add = [&](char type, int at) {
    events += fmt::format(R"(,{{"type":"{}","frame":0,"at":{}}})", type, at);
  };
  constexpr int kSize = 20'000;
  for (int depth = 0; depth < kSize; ++depth) add('O', 0);
  for (int at = 1; at <= kSize; ++at) add(at % 2 == 1 ? 'O' : 'C', at);
  for (int depth = 0; depth < kSize; ++depth) add('C', kSize);
  scratch_.write("in", R"({"shared": {"frames": [{"name": "f"}]}, "profiles": [{"events": [)" +
                           events.substr(1) + "]}]}");
  write_earlier("export $examples/r/model.out --to frames");
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR1}) {
    // A shell starts its background jobs with SIGINT ignored.
    const Ran ran = run(fmt::format(R"(env --default-signal spent export in --to frames -o out/result &
        until [[ -s $(echo out/.spent-*) ]] || ! kill -0 $!; do :; done; kill -{} $!; wait $!)",
                                    signal));
    EXPECT_EQ(ran.status, 128 + signal) << ran.err;
    expect_no_trace();
  }
}

// A limit on the size of files fails a write as a full disk does.
TEST_F(Interrupted, ByAFullDisk) {
  for (const char* command :
       {"report $examples/r/model.out", "report $examples/cluster/march.sacct",
        "diff $examples/r/model{,-fixed}.out", "export $examples/r/model.out --to speedscope"}) {
    write_earlier(command);
    const Ran ran = run(fmt::format("ulimit -f 2; spent {} -o out/result > /dev/null", command));
    EXPECT_EQ(ran.status, 1) << command;
    EXPECT_THAT(ran.err, HasSubstr("out/result: cannot write")) << command;
    expect_no_trace();
  }
}

TEST_F(Interrupted, OnStandardOutput) {
  for (const char* command :
       {"$examples/r/model.out", "export $examples/r/model.out --to svg",
        "jobs $examples/cluster/march.sacct --list", "report $examples/cluster/march.sacct -o -",
        "program $examples/accelerate/relax.acc", "normalise $examples/cluster/torque.log"}) {
    const Ran full = run(fmt::format("spent {} > /dev/full", command));
    EXPECT_EQ(full.status, 1) << command;
    EXPECT_THAT(full.err, HasSubstr("No space left")) << command;
    // The pipe's only reader is closed before spent starts.
    const Ran closed =
        run(fmt::format("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; rm pipe; spent {} >&4", command));
    EXPECT_EQ(closed.status, 0) << command;
    EXPECT_EQ(closed.err, "") << command;
  }
}

TEST(Errors, StayOnOneLineWhateverTheFileIsCalled) {
  for (const char* line :
       {R"(printf '\x1f\x8bdamaged gzip' >$f; spent $f)", "echo 'a;b 1' | zstd --long=29 >$f; spent $f",
        "echo 'a;b 1' >$f; spent source $f --source $f", "echo 'a;b 1' >$f; spent diff $f $f --run none",
        "cp $OLDPWD/../../examples/cluster/torque.log $f; spent jobs $f --job 0",
        "mkdir logs; echo 'a;b 1' >logs/p; echo notes >logs/$f; spent top logs --strict"}) {
    const Scratch scratch;
    const Ran ran = shell(fmt::format("cd {}; IFS=; f=$'two\\nlines'; {}", scratch.path().native(), line));
    EXPECT_EQ(ran.status, 1) << line;
    EXPECT_THAT(ran.err, HasSubstr("two\\nlines")) << line;
  }
}

}  // namespace
}  // namespace spent::test
