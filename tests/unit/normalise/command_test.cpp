#include "base/json_reader.h"
#include "base/lines.h"
#include "support/support.h"

namespace spent::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Normalise : public testing::Test {
 protected:
  /// Runs in the scratch folder. `q N` prints the record of job N, and `until_true` waits for a command.
  Ran run(const std::string& script) const {
    return shell("cd " + scratch.path().string() + R"(
      q() { printf '03/01/2024 10:00:00;Q;%s.s;queue=a\n' "$@"; }
      until_true() { for _ in $(seq 2000); do "$@" && return; sleep 0.01; done; echo "never: $*"; return 1; }
      )" + script);
  }
  std::string file(const std::string& name) const { return read_file(scratch.path() / name); }

  /// The job numbers of JSON lines, each followed by a space.
  static std::string jobs(std::string_view lines) {
    std::string numbers;
    while (!lines.empty()) {
      const Value number = parse_json(take_line(lines))["torque"]["name"]["number"];
      numbers += number.is_null() ? "? " : std::to_string(static_cast<int>(*number.number())) + " ";
    }
    return numbers;
  }

  Scratch scratch;
};

TEST_F(Normalise, MatchesHnormaliseByteForByte) {
  for (const std::string name : {"other", "shorewall-ports", "failures"}) {
    const Ran ran = shell("spent normalise syslog/" + name + ".log");
    EXPECT_EQ(ran.status, 0);
    EXPECT_EQ(ran.out, read_file("syslog/" + name + ".jsonl"));
    EXPECT_EQ(ran.err, name == "failures" ? read_file("syslog/failures.failed") : "");
  }
  for (const std::string flag : {"-c", "--config", "--configfile"}) {
    EXPECT_EQ(shell("spent normalise " + flag + " syslog/fields.yaml < syslog/fields.log").out,
              read_file("syslog/fields.jsonl"));
  }
}

TEST_F(Normalise, KeepsOrderWithAnyThreadsAndSource) {
  std::string lines, numbers, failures;
  for (int job = 0; job < 20'000; ++job) {
    const std::string bad = job % 3 ? "" : std::to_string(job) + std::string(" \xff\0\r\n", 5);
    lines += "03/01/2024 10:00:00;Q;" + std::to_string(job) + ";queue=a\n" + bad;
    numbers += std::to_string(job) + " ";
    failures += bad;
  }
  scratch.write("in", lines);
  const Ran alone = run("spent normalise in --threads 1");
  EXPECT_TRUE(jobs(alone.out) == numbers);
  for (const char* script : {"spent normalise in --threads 5", "gzip < in | spent normalise --threads 3"}) {
    const Ran ran = run(script);
    EXPECT_TRUE(ran.out == alone.out && ran.err == failures) << script;
  }
}

TEST_F(Normalise, PassesOnLinesBeyondTheLimitUnchanged) {
  // The second ends in what would be a record, were a piece of it taken for a line.
  const Ran ran = run(R"(
    { echo; head -c 70000000 /dev/zero | tr '\0' ' '; q 9; } > first
    head -c 17000000 /dev/zero > last
    { q 1; cat first; q 2; cat last; } | spent normalise --failed failed
    { cat first last; echo; } | cmp - failed)");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(jobs(ran.out), "1 2 ");
  EXPECT_THAT(ran.err, HasSubstr("3 of 5 lines could not be read"));
}

TEST_F(Normalise, PointsElsewhereWhenNoLineCanBeRead) {
  EXPECT_THAT(run("echo 'JobID|Elapsed' | spent normalise --failed failed").err,
              HasSubstr("spent jobs FILE --list"));
  EXPECT_EQ(run("{ echo x; q 1; } | spent normalise --failed others").err,
            "1 of 2 lines could not be read; see others\n");
}

TEST_F(Normalise, ReadsUtf16) {
  EXPECT_EQ(jobs(run("q 1 2 | iconv -t UTF-16 | spent normalise").out), "1 2 ");
}

TEST_F(Normalise, JoinsNoLinesAcrossFilesAndWarnsOfACutOne) {
  const Ran ran = run("q 1 | head -c -1 > a; q 2 > b; spent normalise a b");
  EXPECT_EQ(jobs(ran.out), "1 2 ");
  EXPECT_THAT(ran.err, HasSubstr("a: the last line has no newline"));
}

TEST_F(Normalise, CountsAndPointsToRsyslog) {
  scratch.write("c.yaml", "logging:\n  frequency: 2\ninput:\n  tcp: {port: 4019}\n");
  const Ran ran = run("{ q 1 2 3; echo x; q 4; } | spent normalise -c c.yaml --failed /dev/null");
  EXPECT_THAT(ran.err, ContainsRegex("c.yaml:3: the input section is ignored.*rsyslog"));
  EXPECT_THAT(ran.err, ContainsRegex(R"(
[0-9]+ - message count: {10}2 \(success: {10}2, fail: {10}0\)
[0-9]+ - message count: {10}4 \(success: {10}3, fail: {10}1\)
1 of 5)"));
}

TEST_F(Normalise, AnswersASlowStreamAtOnceAndFinishesOnSigterm) {
  const Ran ran = run(R"(
    mkfifo in; spent normalise in -o out --failed failed & exec 3> in
    q 1 >&3; until_true test -s out
    kill -STOP $!; q 2 3 >&3; printf '03/01/2024 10:00:00;Q;4;que' >&3; kill -TERM $!; kill -CONT $!
    wait $!)");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.out, "");
  EXPECT_EQ(jobs(file("out")), "1 2 3 ");
  EXPECT_EQ(file("failed"), "03/01/2024 10:00:00;Q;4;que\n");
}

TEST_F(Normalise, TellsByItsStatusThatAFileWasLeftHalfRead) {
  const Ran ran = run(R"(
    q $(seq 50000) > in; mkfifo pipe; spent normalise in --threads 2 > pipe & exec 3< pipe
    read -r first <&3; kill -TERM $!; tail -n 1 <&3; wait $!)");
  EXPECT_EQ(ran.status, 143);
  EXPECT_THAT(jobs(ran.out), ContainsRegex("^[0-9]+ $"));
}

TEST_F(Normalise, AnswersEachMmexternalLineAndNothingElse) {
  scratch.write("c.yaml", "logging: {frequency: 1}\noutput: {}\nfields: []\n");
  const Ran ran =
      run(R"({ printf '\037\213\010\n'; q 1; } | spent normalise --rsyslog mmexternal -c c.yaml 2>&1 | cat)");
  EXPECT_EQ(ran.out,
            "{}\n"
            R"({"$!":{"torque":{"torqueDatestamp":"03/01/2024 10:00:00",)"
            R"("name":{"number":1,"arrayId":null,"master":"s","cluster":null},"queue":"a",)"
            R"("torqueEntryType":"TorqueQueueEntry"}}})"
            "\n");
}

TEST_F(Normalise, ConfirmsOmprogsMessagesAndTransactions) {
  const Ran ran = run(R"(
    { q 1; echo BEGIN TRANSACTION; q 2; echo x; echo COMMIT TRANSACTION; echo y; } |
      spent normalise --rsyslog omprog -o out --failed failed)");
  EXPECT_EQ(ran.out, "OK\nOK\nOK\nDEFER_COMMIT\nDEFER_COMMIT\nOK\nOK\n");
  EXPECT_EQ(jobs(file("out")), "1 2 ");
  EXPECT_EQ(file("failed"), "x\ny\n");
}

TEST_F(Normalise, RestartLeavesNoHalfLineWhereverTheKillCame) {
  const std::string whole = run("q 1 2 | spent normalise").out;
  const std::size_t first = whole.find('\n') + 1;
  for (const std::size_t cut :
       {std::size_t{1}, std::size_t{30}, first - 1, first, first + 1, whole.size() - 1}) {
    for (const std::string restart : {"--rsyslog omprog -o out --failed failed", ">> out"}) {
      scratch.write("out", whole.substr(0, cut));
      EXPECT_EQ(run("q 3 | spent normalise " + restart).status, 0);
      EXPECT_EQ(jobs(file("out")), cut < first ? "3 " : "1 3 ") << cut << restart;
    }
  }
  scratch.write("failed", "whole\nha");
  run("echo half | spent normalise --rsyslog mmexternal --failed failed");
  EXPECT_EQ(file("failed"), "whole\nhalf\n");
}

TEST_F(Normalise, DropsTheHalfLineOfAnotherCopyButNotOfAnotherProgram) {
  run(R"sh(
    coproc { exec spent normalise --rsyslog omprog -o out; }
    say() { echo "$1" >&"${COPROC[1]}"; read -r -t 20 reply <&"${COPROC[0]}"; }
    read -r -t 20 greeting <&"${COPROC[0]}"; pid=$COPROC_PID
    say "$(q 1)"; printf '{"message":"03' >> out; say "$(q 2)"; kill -TERM $pid; wait $pid
    printf notes > mine; q 1 | spent normalise >> mine)sh");
  EXPECT_EQ(jobs(file("out")), "1 2 ");
  EXPECT_THAT(file("mine"), testing::StartsWith("notes\n{"));
}

TEST_F(Normalise, SpellsOutControlCharactersOnATerminalOnly) {
  scratch.write("in", "bad \x1b]0;title\a\n");
  EXPECT_EQ(run("spent normalise in").err, file("in"));
  for (const std::string options : {"", "--failed -", "--failed /dev/tty"}) {
    const Ran ran =
        run("python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' spent normalise in </dev/null " + options);
    EXPECT_THAT(ran.out, testing::StartsWith("bad \\x1b]0;title\\x07\r\n")) << options;
  }
}

TEST_F(Normalise, ReopensBothFilesOnSighup) {
  const Ran ran = run(R"sh(
    coproc { exec spent normalise --rsyslog omprog -o out --failed failed; }
    say() { echo "$1" >&"${COPROC[1]}"; read -r -t 20 reply <&"${COPROC[0]}"; echo "$reply"; }
    read -r -t 20 greeting <&"${COPROC[0]}"; pid=$COPROC_PID
    say "$(q 1)"; say x; mv out out.1; mv failed failed.1
    kill -HUP $pid; until_true test -e failed; say "$(q 2)"; say y; kill -TERM $pid; wait $pid)sh");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.out, "OK\nOK\nOK\nOK\n");
  EXPECT_EQ(jobs(file("out.1")) + file("failed.1") + jobs(file("out")) + file("failed"), "1 x\n2 y\n");
}

TEST_F(Normalise, ConfirmsNothingThatAFullDiskRefused) {
  // The input stays open, and the second thread waits on it.
  const Ran ran = run(R"(
    mkfifo in; timeout 20 spent normalise --rsyslog omprog -o /dev/full --failed failed --threads 2 < in &
    exec 3> in; echo x >&3; until_true test -s failed; q 1 >&3; wait $!)");
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.out, "OK\nOK\n");
  EXPECT_THAT(ran.err, HasSubstr("/dev/full: cannot write: No space left"));
  EXPECT_EQ(run("echo x | spent normalise --failed /dev/full").status, 1);
}

TEST_F(Normalise, LeavesOnlyWholeLinesWhenSpaceRunsOut) {
  EXPECT_EQ(run("q $(seq 9) > in; ulimit -f 1; spent normalise in -o out").status, 1);
  EXPECT_EQ(jobs(file("out")), "1 2 3 ");
}

TEST_F(Normalise, EndsQuietlyOnAClosedPipe) {
  const Ran ran = run("q $(seq 20000) > in; set -o pipefail; spent normalise in | head -n 1");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.err, "");
}

TEST_F(Normalise, RefusesBeforeItSpoilsAFile) {
  run("q 1 > in; echo kept > out");
  for (const char* arguments : {"in -o in", "--failed in < in", "in >> in", "missing -o out"}) {
    EXPECT_EQ(run(std::string("spent normalise ") + arguments).status, 1) << arguments;
  }
  for (const char* arguments : {"-o new --failed ./new", "--rsyslog omprog", "--rsyslog mmexternal -o out",
                                "--rsyslog mmexternal --failed -"}) {
    EXPECT_EQ(run(std::string("spent normalise in ") + arguments).status, 2) << arguments;
  }
  EXPECT_EQ(file("in") + file("out"), "03/01/2024 10:00:00;Q;1.s;queue=a\nkept\n");
}

}  // namespace
}  // namespace spent::test
