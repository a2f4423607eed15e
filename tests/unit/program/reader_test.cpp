#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "base/json_reader.h"
#include "base/units.h"
#include "formats/registry.h"
#include "helpers.h"
#include "program/analysis.h"
#include "program/short_code.h"
#include "views/program/tree.h"

namespace spent::test {
namespace {

using testing::HasSubstr;
using Tally = std::map<std::string, double>;

Tally tally_of(const Value& object) {
  Tally tally;
  for (const auto& [key, count] : *object.object()) tally[key] = *count.number();
  return tally;
}

/// Everything that the views ask of a program.
program::Counts analyse(const program::Program& program) {
  const program::Analysis analysis(program, {}, "input");
  for (const program::Step& step : analysis.flow.steps) short_code(program, analysis.flow, step);
  for (const program::Fused& fused : analysis.flow.fused) short_code(program, analysis.flow, fused);
  return analysis.counts;
}

const Value::Array& counted_samples() {
  static const Value all = parse_json(read_file("accelerate/counts.json"));
  return *all.array();
}

TEST(Reader, CountsWhatTheLibraryCounts) {
  ASSERT_GT(counted_samples().size(), 70);
  for (const Value& expected : counted_samples()) {
    SCOPED_TRACE(*expected["file"].text());
    const formats::Contents contents = load_file("accelerate/" + *expected["file"].text());
    EXPECT_TRUE(contents.warnings.empty());
    const program::Counts counts = analyse(*contents.program);
    EXPECT_EQ(Tally(counts.array_operations.begin(), counts.array_operations.end()),
              tally_of(expected["array_ops"]));
    EXPECT_EQ(Tally(counts.primitives.begin(), counts.primitives.end()), tally_of(expected["prims"]));
    if (expected["nodes"].is_null()) continue;
    Tally labels;
    for (std::size_t index = 0; index < contents.program->size(); ++index) {
      const std::string_view label = (*contents.program)[program::NodeId(index)].label;
      ++labels[std::string(label.substr(0, label.find(' ')))];
    }
    // The text cannot say whether "-0.5 * x" is a negated product, as three of these are.
    if (expected["file"].text()->starts_with("blackscholes")) labels["PrimNeg"] += 3;
    for (const auto& [label, count] : tally_of(expected["nodes"])) EXPECT_EQ(labels[label], count) << label;
  }
}

TEST(Reader, ShowsWhereItStoppedAndWhatItExpected) {
  EXPECT_EQ(refusal_of("\\a0 ->\n  \x1b[0;94mfoldz\x1b[0m (\\x0 -> x0) a0\n"),
            "input:2:3: expected an array operation or variable, but found the unknown name \"foldz\"\n"
            "    foldz (\\x0 -> x0) a0\n"
            "    ^");
  EXPECT_EQ(refusal_of("$ ./main\n\\a0 -> map (\\x0 -> x0)\n\n"),
            "input:2:23: the text ends where an array operation or variable was expected; is it truncated?\n"
            "  \\a0 -> map (\\x0 -> x0)\n"
            "                        ^");
  EXPECT_THAT(refusal_of("foldz\n  (\\x0 x1 -> x0 + x1)\n  0\n  (unit 1)\n"), HasSubstr("input:1:1: "));
  EXPECT_THAT(refusal_of("\\a0 -> map (\\x0 -> x0) a0 a0\n"),
              HasSubstr("1:27: expected the end of the program"));
  EXPECT_THAT(refusal_of("\\a0 -> map (\\x0 -> a0) a0\n"), HasSubstr("after an array in scalar code"));
  EXPECT_THAT(refusal_of("use (Vector (Z :. 3) [1,2"), HasSubstr("truncated"));
  EXPECT_THAT(refusal_of("\\a0 -> T99999999999999999999 a0 a0"), HasSubstr("truncated"));
  EXPECT_LT(refusal_of("\\x0 -> " + repeated("x0 + ", 9000) + "? " + repeated("1 ", 9000)).size(), 300);
}

TEST(Reader, LeavesOtherTextAlone) {
  for (const char* text :
       {"let me explain\n", "use (with care) the map\n", "if (x) {\n  y = 1;\n}\n", "42\n", "(1, 2)\n",
        "\\section{Results}\n", "unit tests\n", "[   0.036] gc: nothing timed\n", "T2 weighted images\n",
        "f y =\n  let x0 = y in x0\n"}) {
    EXPECT_THAT(refusal_of(text), HasSubstr("unknown format")) << text;
  }
  for (const char* text :
       {"map;fold 10\n", "map 10\nfold 20\n", "unit 10\nfold 20\n", "let;x0 5\n", "main 1\nunit 5\n"}) {
    const std::vector<formats::Format> formats = formats::accelerate_formats();
    EXPECT_FALSE(formats[0].sniff(text) || formats[1].sniff(text)) << text;
  }
}

TEST(Reader, KnowsTheSmallestPrograms) {
  for (const char* text : {"unit 1", "unit pi\n", "unit (1, ())", "T2 (unit 1) (unit 2)", "\\a0 -> a0",
                           "\\_ -> 1", "\\() -> ()", "while (\\x0 -> x0) (\\x0 -> x0) 1", "(\\x0 -> x0)"}) {
    EXPECT_EQ(load_text(text).format, "accelerate") << text;
  }
}

TEST(Reader, PassesOverLogLinesAndPrompts) {
  const std::string log = "[   0.036] gc: initialise (default) target\n";
  const std::string text = sample("matmul");
  const formats::Contents logged = load_text(repeated(log, 100) + "some output\n" + text + log);
  EXPECT_TRUE(logged.warnings.empty());
  EXPECT_EQ((*logged.program)[logged.program->root()].span.line, 102);
  EXPECT_EQ(tree_of("ghci> matmul\n" + text + "*Main> "), tree_of(text));
  EXPECT_EQ(tree_of("\\a0 ->\r\n" + log + "\xc2\xa0 unit 1\r\n"), "Alam(Abody(Unit(Const 1)))");
  EXPECT_EQ(tree_of("use\n  (Matrix (Z :. 1 :. 1)\n    [ 1.000])"), "Use(ArraysRarray(Array Z :. 1 :. 1))");
  EXPECT_THAT(load_text(text + text).warnings.at(0).text, HasSubstr("another program"));
  EXPECT_THAT(load_text(text + "Scalar Z [1.0]\n").warnings.at(0).text, HasSubstr("no part of the program"));
}

TEST(Reader, KeepsTheShapeAndStartOfALongLiteral) {
  const Value tree =
      program_answer("use (Vector (Z :. 1000001) [" + repeated("12345,", 1'000'000) + "0])")["tree"];
  const Value& array = tree["children"][0]["children"][0];
  EXPECT_EQ(array["label"], Value("Array Z :. 1000001"));
  EXPECT_EQ(array["detail"], Value("[" + repeated("12345,", 10) + "…]"));
}

TEST(Reader, TakesAnyDepth) {
  constexpr std::size_t kDeep = 100'000;
  const auto nested = [](const char* start, const char* open, const char* middle, const char* close) {
    return start + repeated(open, kDeep) + middle + repeated(close, kDeep);
  };
  const std::vector<std::pair<std::string, std::size_t>> nodes_of{
      {nested("\\a0 -> ", "reshape 1 (", "a0", ")"), 2 * kDeep + 3},
      {nested("\\x0 -> ", "abs (", "x0", ")"), 2 * kDeep + 3},
      {nested("\\", "(", "a0", ", _)") + " -> a0", 3}};
  for (const auto& [text, nodes] : nodes_of) {
    const formats::Contents contents = load_text(text, {.format = "accelerate"});
    analyse(*contents.program);
    Output out;
    views::print_program_tree(out, {}, contents.program->tree(), 1);
    EXPECT_THAT(out.text(), HasSubstr("(" + format_count(nodes - 1) + " nodes below)"));
  }
  EXPECT_THAT(refusal_of("\\x0 -> " + repeated("(", 600'000)), HasSubstr("nested too deeply"));
}

/// False if it is refused.
bool reads_cleanly(const std::string& text) {
  try {
    analyse(*load_text(text, {.format = "accelerate"}).program);
    return true;
  } catch (const Error& error) {
    RC_ASSERT(std::string_view(error.what()).starts_with("input:"));
    return false;
  }
}

std::string any_sample() {
  const std::string name = *(*rc::gen::elementOf(counted_samples()))["file"].text();
  return name.ends_with(".acc") ? read_file("accelerate/" + name) : sample("keep");
}

RC_GTEST_PROP(Reader, RefusesAProgramCutInsideABracket, ()) {
  const std::string whole = any_sample();
  const std::string text =
      whole.substr(0, *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, whole.size())));
  const bool open = std::count(text.begin(), text.end(), '(') > std::count(text.begin(), text.end(), ')');
  RC_ASSERT(!(reads_cleanly(text) && open));
}

RC_GTEST_PROP(Reader, GivesAResultOrAnErrorForASplice, ()) {
  const auto cut = [](const std::string& text) {
    return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, text.size()));
  };
  const std::string first = any_sample();
  const std::string second = any_sample();
  reads_cleanly(first.substr(0, cut(first)) + second.substr(cut(second)));
}

}  // namespace
}  // namespace spent::test
