// The data flow and its findings, as `spent program` gives them.
#include "helpers.h"

namespace spent::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using Lines = std::vector<std::string>;

std::string title_of(const Value& node) {
  return *(node["name"].is_null() ? node["operation"] : node["name"]).text();
}

/// "from -label-> to"
Lines edges_of(std::string_view text) {
  const Value graph = program_answer(text, "--graph")["graph"];
  const auto end = [&](const Value& id) {
    return title_of(graph["nodes"][static_cast<std::size_t>(*id.number())]);
  };
  Lines edges;
  for (const Value& edge : *graph["edges"].array()) {
    edges.push_back(end(edge["from"]) + " -" + (edge["label"].is_null() ? "" : *edge["label"].text()) +
                    "-> " + end(edge["to"]));
  }
  return edges;
}

/// "rule name"
Lines findings_of(std::string_view text) {
  const Value whole = program_answer(text, "--graph");
  Lines findings;
  for (const Value& finding : *whole["findings"].array())
    findings.push_back(*finding["rule"].text() + " " + *finding["name"].text());
  return findings;
}

TEST(Flow, PutsFusedWorkInsideItsConsumer) {
  EXPECT_THAT(edges_of(sample("dotp")), UnorderedElementsAre("a0 --> t1", "a1 --> t1", "t1 --> result"));
  EXPECT_EQ(program_answer(sample("dotp"))["graph"]["nodes"][2]["fused"][0]["code"],
            Value("\\x0 -> a0 ! x0 * a1 ! x0 · over min (shape a0) (shape a1)"));
}

TEST(Flow, JoinsALoopToItsFunctions) {
  const Lines expected{"a0 --> t2",     "t1 --> t2",     "t2 -a1-> a3",  "a3 --> t3",
                       "t2 -a2-> t3",   "t3 -test-> t2", "t2 -a1-> t4",  "t2 -a2-> t5",
                       "t4 -next-> t2", "t5 -next-> t2", "t2 --> result"};
  EXPECT_THAT(edges_of(sample("relax")), testing::UnorderedElementsAreArray(expected));
  EXPECT_THAT(edges_of(sample("relax.v13")), testing::UnorderedElementsAreArray(expected));
}

TEST(Flow, JoinsAConditionalToItsBranches) {
  EXPECT_THAT(edges_of(sample("choose")),
              UnorderedElementsAre("a0 --> t1", "a1 --> t2", "t2 -then-> t1", "a1 -shape-> t3", "a1 --> t4",
                                   "t4 -then-> t3", "a1 -else-> t3", "t3 -else-> t1", "t1 --> result"));
  const Value graph = program_answer(sample("choose"))["graph"];
  Lines paths;
  for (const Value& node : *graph["nodes"].array()) {
    std::string path = title_of(node);
    for (const double* id = node["cluster"].number(); id != nullptr;) {
      const Value& cluster = graph["clusters"][static_cast<std::size_t>(*id)];
      path.insert(0, *cluster["label"].text() + "/");
      id = cluster["parent"].number();
    }
    paths.push_back(path);
  }
  EXPECT_THAT(paths, ElementsAre("a0", "a1", "conditional/t1", "conditional/then/t2",
                                 "conditional/else/conditional/t3", "conditional/else/conditional/then/t4",
                                 "result"));
}

TEST(Flow, SeesThroughTuplesAndApplicationsAndRenamesReusedNames) {
  EXPECT_THAT(edges_of(sample("pipeline")),
              ElementsAre("a0 --> a2", "a2 --> a1", "a1 --> t1", "t1 --> result"));
  EXPECT_THAT(edges_of("\\a0 a1 -> let (_, a2) = T2 a0 a1 in reshape 1 a2"),
              ElementsAre("a1 --> t1", "t1 --> result"));
  EXPECT_THAT(edges_of("\\a0 a1 -> reshape 1 (#1 (a0,a1))"), ElementsAre("a0 --> t1", "t1 --> result"));
  EXPECT_THAT(edges_of("T2 (let a0 = unit 1 in a0) (let a0 = unit 2 in a0)"),
              ElementsAre("a0 --> result", "a0_2 --> result"));
}

TEST(Flow, ShortensScalarCodeWithoutChangingItsMeaning) {
  const auto code = [](const std::string& text) {
    return *program_answer(text)["graph"]["nodes"][0]["code"].text();
  };
  EXPECT_EQ(code("\\x0 x1 -> x0 - x1"), "(-)");
  EXPECT_EQ(code("\\x0 x1 -> x1 - x0"), "\\x0 x1 -> x1 - x0");
  EXPECT_EQ(code("\\x0 -> let x1 = x0 + 1 in 2 * x1 - (x0 - -1)"), "\\x0 -> 2 * (x0 + 1) - (x0 - (-1))");
  EXPECT_EQ(code("\\x0 -> let x1 = -x0 in x1 * x1"), "\\x0 -> let x1 = -x0 in x1 * x1");
  EXPECT_EQ(code("\\x0 -> case x0 of\n  0 -> 5\n  _ -> 6"), "\\x0 -> case x0 of { 0 -> 5; _ -> 6 }");
}

const std::string kMap = " (map (\\x0 -> 1 + x0) a0) ";

TEST(Flow, ShowsATupleWithNoParts) {
  EXPECT_THAT(run_program("\\a0 -> map (\\x0 -> T0) a0").out, testing::HasSubstr("\\x0 -> T0\n"));
}

TEST(Findings, NameAnArrayThatIsNeverUsed) {
  EXPECT_THAT(findings_of("\\a0 -> let a1 =" + kMap + "in a0"), ElementsAre("unused-array a1"));
  EXPECT_THAT(findings_of("\\a0 -> let T2 a1 _ = T2 a0" + kMap + "in a1"), ElementsAre("unused-array t1"));
  EXPECT_THAT(findings_of("\\a0 -> let a1 = awhile (\\a2 -> a2) (\\a2 -> reshape 1 a2) a0 in a0"),
              ElementsAre("unused-array a1"));
  EXPECT_THAT(findings_of("\\a0 -> let a1 =" + kMap + "in generate (shape a1) (\\_ -> 0)"), IsEmpty());
  EXPECT_THAT(findings_of("\\a0 a1 -> let a2 = atrace \"x\" a0 a0 in a0"), IsEmpty());
}

TEST(Findings, NameAnOperationThatIsComputedTwice) {
  EXPECT_THAT(findings_of(sample("segmented")), ElementsAre("duplicate-operation t3"));
  // The same array under another name and another index.
  EXPECT_THAT(findings_of("\\a0 -> let a1 =" + kMap + "a2 = a0 in T2 a1 (map (\\x0 -> 1 + x0) a2)"),
              ElementsAre("duplicate-operation t1"));
  const std::string loop = " (awhile (\\a1 -> a1) (\\a1 -> reshape 1 a1) a0) ";
  EXPECT_THAT(findings_of("\\a0 -> T2" + loop + loop), ElementsAre("duplicate-operation t3"));
  EXPECT_THAT(findings_of("\\a0 -> T2" + kMap + "((a0 ! ()) ?| a0 :" + kMap + ")"),
              ElementsAre("duplicate-operation t3"));
}

TEST(Findings, SpareWhatOnlyLooksRepeated) {
  const std::string of_a1 = " in map (\\x0 -> 1 + x0) a1) ";
  EXPECT_THAT(findings_of("T2 (let a1 = unit 1" + of_a1 + "(let a1 = unit 2" + of_a1), IsEmpty());
  EXPECT_THAT(findings_of("\\a0 -> (a0 ! ()) ?|" + kMap + ":" + kMap), IsEmpty());
  EXPECT_THAT(findings_of("\\a0 -> T2 (map (\\(T2 x0 _) -> x0) a0) (map (\\(T2 _ x0) -> x0) a0)"), IsEmpty());
  EXPECT_THAT(findings_of("\\a0 -> T2 (aforeign <foreign> a0) (aforeign <foreign> a0)"), IsEmpty());
  const std::string loop = " (awhile (\\a2 -> a2) (\\a2 -> map (\\x0 -> x0) a2) ";
  EXPECT_THAT(findings_of("\\a0 a1 -> T2" + loop + "a0)" + loop + "a1)"), IsEmpty());
  // A loop's state is none of the program's parameters.
  const std::string step = "(\\a2 -> T2 (reshape 1 (map (\\x0 -> x0) a2)) (reshape 1 (map (\\x0 -> x0) a1)))";
  EXPECT_THAT(findings_of("\\a0 a1 -> awhile (\\a2 -> a2) " + step + " a0"), IsEmpty());
  const std::string sum = " (fold1 (\\x0 x1 -> x0 + x1) (use (Vector (Z :. 101) [" + repeated("1,", 100);
  EXPECT_THAT(findings_of("T2" + sum + "1])))" + sum + "2])))"), IsEmpty());
  for (const char* healthy :
       {"dotp", "keep", "layout", "scans", "relax", "relax.v12", "blur.v015", "twice", "traced"}) {
    EXPECT_THAT(findings_of(sample(healthy)), IsEmpty()) << healthy;
  }
}

TEST(Findings, NameAProducerThatSeveralConsumersRepeat) {
  const auto both = [](const std::string& input) {
    return "T2 (fold1 (\\x0 x1 -> x0 + x1) " + input + ") (scanl1 (\\x0 x1 -> x0 + x1) " + input + ")";
  };
  const std::string costly = "(delayed (shape a0) (\\(T1 x0) -> sin (a0 ! (T1 x0))))";
  EXPECT_THAT(findings_of("\\a0 -> " + both(costly)), ElementsAre("repeated-producer t1"));
  EXPECT_THAT(findings_of("\\a0 -> let a1 = " + costly + " in " + both("a1")),
              ElementsAre("repeated-producer t1"));
  EXPECT_THAT(findings_of("\\a0 -> " + both("(delayed (shape a0) (\\(T1 x0) -> a0 ! (T1 x0)))")), IsEmpty());
}

}  // namespace
}  // namespace spent::test
