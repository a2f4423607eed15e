#include "helpers.h"

namespace spent::test {
namespace {

TEST(ProgramCommand, OutlinesTheOperationsInOrder) {
  EXPECT_EQ(shell("spent program accelerate/relax.acc").out, R"(accelerate/relax.acc · accelerate
6 manifest operations · 1 fused producer · 6 scalar primitives

line  array  operation     reads   code
   1  a0     parameter
  13  t1     unit                  0
   2  t2     awhile        a0, t1  state a1, a2
             ├ test                gives t3
   5  a3     │   fold1     a1      max
   7         │   └ fused   a1      \x0 -> abs (a1 ! x0) · over shape a1
  11  t3     │   generate  a3, a2  \() -> if a3 ! () > 1.0e-3 then a2 ! () < 100 else 0 · over ()
             ├ next                gives t4, t5
  12  t4     │   map       a1      \x0 -> x0 / 2.0
  12  t5     │   map       a2      \x0 -> 1 + x0
             result        t2

operations  2 map, 1 awhile, 1 delayed, 1 fold1, 1 generate, 1 unit
primitives  1 (+), 1 (/), 1 (<), 1 (>), 1 abs, 1 max
)");
}

TEST(ProgramCommand, DrawsTheTreeToADepth) {
  EXPECT_EQ(
      run_program("\\a0 -> map (\\x0 -> x0) a0", "--tree").out,
      "Alam  a0\n└ Abody\n  └ Map\n    ├ Lam  x0\n    │ └ Body\n    │   └ Var 0  x0\n    └ Avar 0  a0\n");
  EXPECT_EQ(run_program("\\a0 -> map (\\x0 -> x0) a0", "--tree --depth 3").out,
            "Alam  a0\n└ Abody\n  └ Map  (4 nodes below)\n");
  const Value cut = program_answer("\\a0 -> map (\\x0 -> x0) a0", "--depth 2")["tree"]["children"][0];
  EXPECT_EQ(cut["hidden"], Value(5));
  EXPECT_EQ(cut["children"], Value(Value::Array{}));
}

TEST(ProgramCommand, SplitsADeepTreeSoThatPythonReadsAllOfIt) {
  const Ran ran = shell(R"(spent program accelerate/chain300.unfused.acc.gz --format json | python3 -c '
import json, sys
answer = json.load(sys.stdin)
pending, scans = [answer["tree"]], 0
while pending:
    node = pending.pop()
    node = answer["subtrees"][node["subtree"]] if "subtree" in node else node
    scans += node["label"] == "Scanl1"
    pending += node["children"]
print(scans)')");
  EXPECT_EQ(ran.out, "299\n") << ran.err;
}

TEST(ProgramCommand, SummarisesALongProgramOnOneScreen) {
  const std::string out = shell("spent accelerate/chain300.unfused.acc.gz").out;
  EXPECT_THAT(out, testing::HasSubstr("598 manifest operations"));
  EXPECT_THAT(out, testing::HasSubstr("… and 580 more rows"));
  EXPECT_EQ(answer("accelerate/dotp.v12.acc")["info"]["release"], Value("before 1.3"));
}

TEST(ProgramCommand, KeepsAUsersTextAsText) {
  for (const char* view : {"", "--tree", "--graph", "--format dot", "--format markdown"}) {
    const Ran ran = run_program("\\a0 -> aforeign \x1b]0;x\x07 a0", view);
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_EQ(ran.out.find_first_of("\x1b\x07"), std::string::npos) << view;
  }
}

TEST(ProgramCommand, RefusesWhatMakesNoSense) {
  for (const char* words : {"--tree --graph", "--graph --format csv", "accelerate/relax.acc"}) {
    EXPECT_EQ(shell(std::string("spent program accelerate/dotp.acc ") + words).status, 2) << words;
  }
  EXPECT_EQ(shell("spent program ../../examples/accelerate/segmented.log").status, 1);
}

}  // namespace
}  // namespace spent::test
