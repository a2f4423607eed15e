// Whole trees, worked out from the constructors of Accelerate's language.
#include <map>
#include <set>

#include "helpers.h"

namespace spent::test {
namespace {

using Text = std::string;

Text tuple2(const Text& a, const Text& b) { return "Tuple(SnocTup(SnocTup(NilTup, " + a + "), " + b + "))"; }
Text tuple1(const Text& a) { return "Tuple(SnocTup(NilTup, " + a + "))"; }
Text prim(const Text& name, const Text& a) { return "PrimApp(Prim" + name + ", " + a + ")"; }
Text prim(const Text& name, const Text& a, const Text& b) { return prim(name, tuple2(a, b)); }
Text fun1(const Text& body) { return "Lam(Body(" + body + "))"; }
Text fun2(const Text& body) { return "Lam(Lam(Body(" + body + ")))"; }
Text afun(const Text& body) { return "Alam(Abody(" + body + "))"; }

/// The tree of an array term in which a0 and a1 are in scope, as Avar 1 and Avar 0.
void expect_array(const Text& term, const Text& tree) {
  EXPECT_EQ(tree_of("\\a0 a1 -> " + term), "Alam(" + afun(tree) + ")") << term;
}
/// Likewise with x0 and x1, as Var 1 and Var 0.
void expect_scalar(const Text& term, const Text& tree) {
  EXPECT_EQ(tree_of("\\x0 x1 ->\n" + term), fun2(tree)) << term;
}

TEST(Tree, OfADotProduct) {
  const Text use = "Use(ArraysRarray(Array Z :. 4))";
  const Text extent = "Let(Shape(Avar 0), Let(Shape(Avar 1), " + tuple1(prim("Min", "Var 0", "Var 1")) + "))";
  const Text product =
      prim("Mul", "Index(Avar 1, " + tuple1("Var 0") + ")", "Index(Avar 0, " + tuple1("Var 0") + ")");
  EXPECT_EQ(tree_of(sample("dotp")), "Alet(" + use + ", Alet(" + use + ", Fold(" +
                                         fun2(prim("Add", "Var 1", "Var 0")) + ", Const 0.0, Delayed(" +
                                         extent + ", " + fun1(product) + "))))");
}

TEST(Tree, OfEachArrayOperation) {
  const Text f = " (\\x0 -> 1) ";
  const Text g = " (\\x0 x1 -> x0) ";
  const Text ft = fun1("Const 1");
  const Text gt = fun2("Var 1");
  expect_array("unit -1", "Unit(Const -1)");
  expect_array("generate 5" + f, "Generate(Const 5, " + ft + ")");
  expect_array("reshape 5 a0", "Reshape(Const 5, Avar 1)");
  expect_array("replicate 5 a0", "Replicate(Const 5, Avar 1)");
  expect_array("slice 5 a0", "Slice(Avar 1, Const 5)");
  expect_array("map" + f + "a0", "Map(" + ft + ", Avar 1)");
  expect_array("zipWith" + g + "a0 a1", "ZipWith(" + gt + ", Avar 1, Avar 0)");
  expect_array("backpermute 5" + f + "a0", "Backpermute(Const 5, " + ft + ", Avar 1)");
  expect_array("transform 5" + f + "(\\x0 -> x0) a0",
               "Transform(Const 5, " + ft + ", " + fun1("Var 0") + ", Avar 1)");
  expect_array("permute" + g + "a0" + f + "a1", "Permute(" + gt + ", Avar 1, " + ft + ", Avar 0)");
  expect_array("foldSeg" + g + "0 a0 a1", "FoldSeg(" + gt + ", Const 0, Avar 1, Avar 0)");
  expect_array("fold1Seg" + g + "a0 a1", "Fold1Seg(" + gt + ", Avar 1, Avar 0)");
  for (const auto& [word, label] : std::map<Text, Text>{{"fold", "Fold"},
                                                        {"scanl", "Scanl"},
                                                        {"scanl'", "Scanl'"},
                                                        {"scanr", "Scanr"},
                                                        {"scanr'", "Scanr'"}}) {
    expect_array(word + g + "-1 a0", label + "(" + gt + ", Const -1, Avar 1)");
  }
  for (const auto& [word, label] :
       std::map<Text, Text>{{"fold1", "Fold1"}, {"scanl1", "Scanl1"}, {"scanr1", "Scanr1"}}) {
    expect_array(word + g + "a0", label + "(" + gt + ", Avar 1)");
  }
  expect_array("stencil" + f + "clamp a0", "Stencil(" + ft + ", Clamp, Avar 1)");
  expect_array("stencil" + f + f + "a0", "Stencil(" + ft + ", Function(" + ft + "), Avar 1)");
  expect_array("stencil2" + g + "mirror a0 wrap a1", "Stencil2(" + gt + ", Mirror, Avar 1, Wrap, Avar 0)");
  expect_array("stencil2" + g + "-2.5 a0 ((((), 1), 2)) a1",
               "Stencil2(" + gt + ", Constant -2.5, Avar 1, Constant ((((), 1), 2)), Avar 0)");
  expect_array("atrace \"a \\\" map\" () a1", "Atrace(Anil, Avar 0)");
}

TEST(Tree, OfArrayControlAndTuples) {
  expect_array("awhile (\\a2 -> a0) (\\a2 -> a2) a1",
               "Awhile(" + afun("Avar 2") + ", " + afun("Avar 0") + ", Avar 0)");
  expect_array("(\\a2 -> a2) >-> a0", "Apply(" + afun("Avar 0") + ", Avar 1)");
  expect_array("(a0 ! ()) ?| a0 : a1", "Acond(Index(Avar 1, Nil), Avar 1, Avar 0)");
  expect_array("a0 !! 0 > 1 ?| a0 : a1",
               "Acond(" + prim("Gt", "LinearIndex(Avar 1, Const 0)", "Const 1") + ", Avar 1, Avar 0)");
  expect_array("if (a0 ! ())\n then a0\n else a1", "Acond(Index(Avar 1, Nil), Avar 1, Avar 0)");
  expect_array("T2 a0 (a1, ())", "Atuple(SnocAtup(SnocAtup(NilAtup, Avar 1), Apair(Avar 0, Anil)))");
  expect_array("let T3 a2 _ a3 = a0 (_, a4) = a2 in a2", "Alet(Avar 1, Alet(Avar 1, Avar 2))");
}

TEST(Tree, OfEachScalarForm) {
  expect_scalar("toIndex x0 (fromIndex x1 (shapeSize x0))",
                "ToIndex(Var 1, FromIndex(Var 0, ShapeSize(Var 1)))");
  expect_scalar("indexSlice x0 (indexFull x1 ())", "IndexSlice(Var 1, IndexFull(Var 0, Nil))");
  expect_scalar("while (\\x2 -> x2) (\\_ -> x0) x1",
                "While(" + fun1("Var 0") + ", " + fun1("Var 1") + ", Var 0)");
  expect_scalar("pack (unpack (<1.0, -2.0>))", "VecPack(VecUnpack(Const <1.0, -2.0>))");
  expect_scalar("(coerce @Word64 x0, T1 undef @<2 x Float>)", "Pair(Coerce(Var 1), " + tuple1("Undef") + ")");
  expect_scalar("pi ? minBound : maxBound",
                "Cond(PrimConst PrimPi, PrimConst PrimMinBound, PrimConst PrimMaxBound)");
  expect_scalar("case x0 of { 0 -> NaN; _ -> -Infinity }", "Case(Var 1, Const NaN, Const -Infinity)");
  expect_scalar("foreign erff 2.5e-2", "Foreign erff(Const 2.5e-2)");
  expect_scalar("(+) x0", prim("Add", "Var 1"));
  expect_scalar("let x2 = min x0 x3 = max x0 x1 in x2",
                "Let(" + prim("Min", "Var 1") + ", Let(" + prim("Max", "Var 2", "Var 1") + ", Var 1))");
}

TEST(Tree, OfEachPrimitive) {
  const std::map<Text, Text> infix{{"+", "Add"},   {"-", "Sub"},    {"*", "Mul"},  {"/", "FDiv"},
                                   {"**", "FPow"}, {".&.", "BAnd"}, {".|.", "BOr"}};
  for (const auto& [sign, name] : infix) expect_scalar("x0 " + sign + " x1", prim(name, "Var 1", "Var 0"));
  const std::map<Text, Text> logic{{"<", "Lt"},  {">", "Gt"},   {"<=", "LtEq"}, {">=", "GtEq"},
                                   {"==", "Eq"}, {"/=", "NEq"}, {"&&", "LAnd"}, {"||", "LOr"}};
  for (const auto& [sign, name] : logic) {
    expect_scalar("x0 " + sign + " x1", prim(name, "Var 1", "Var 0"));
    expect_scalar("x0 " + sign + "* x1", prim(name, "Var 1", "Var 0"));
  }
  const auto capitalised = [](Text word) {
    return word.replace(0, 1, 1, static_cast<char>(word[0] - 'a' + 'A'));
  };
  std::map<Text, Text> binary{{"div", "IDiv"},       {"xor", "BXor"},         {"shiftL", "BShiftL"},
                              {"shiftR", "BShiftR"}, {"rotateL", "BRotateL"}, {"rotateR", "BRotateR"}};
  for (const char* word : {"quot", "rem", "quotRem", "mod", "divMod", "logBase", "atan2", "max", "min"})
    binary[word] = capitalised(word);
  for (const auto& [word, name] : binary) {
    expect_scalar(word + " x0 -1", prim(name, "Var 1", "Const -1"));
    expect_scalar(word + " (x0,x1)", prim(name, "Var 1", "Var 0"));
  }
  std::map<Text, Text> unary{{"-", "Neg"},           {"negate", "Neg"}, {"signum", "Sig"},
                             {"complement", "BNot"}, {"not", "LNot"},   {"exp", "ExpFloating"}};
  for (const char* word : {"abs",
                           "popCount",
                           "countLeadingZeros",
                           "countTrailingZeros",
                           "recip",
                           "sin",
                           "cos",
                           "tan",
                           "asin",
                           "acos",
                           "atan",
                           "sinh",
                           "cosh",
                           "tanh",
                           "asinh",
                           "acosh",
                           "atanh",
                           "sqrt",
                           "log",
                           "truncate",
                           "round",
                           "floor",
                           "ceiling",
                           "isNaN",
                           "isInfinite",
                           "fromIntegral",
                           "toFloating",
                           "ord",
                           "chr",
                           "boolToInt"}) {
    unary[word] = capitalised(word);
  }
  for (const auto& [word, name] : unary) expect_scalar(word + " x0", prim(name, "Var 1"));
}

TEST(Tree, FollowsPrecedence) {
  const Text x = "Var 1";
  const Text y = "Var 0";
  expect_scalar("x0 - x1 - -3 * x0", prim("Sub", prim("Sub", x, y), prim("Mul", "Const -3", x)));
  expect_scalar("x0 ** x1 ** x0", prim("FPow", x, prim("FPow", y, x)));
  expect_scalar("-x0 * x1 + x0", prim("Add", prim("Neg", prim("Mul", x, y)), x));
  expect_scalar("x0 .&. x1 .|. sin x0 + x1", prim("BOr", prim("BAnd", x, y), prim("Add", prim("Sin", x), y)));
  expect_scalar("x0 < x1 && x0 || x1", prim("LOr", prim("LAnd", prim("Lt", x, y), x), y));
  expect_scalar("x0 ? 1 : x1 ? 2 : 3", "Cond(Var 1, Const 1, Cond(Var 0, Const 2, Const 3))");
  expect_scalar("x0 ? x1 : 0 ? 2 : 3", "Cond(Cond(Var 1, Var 0, Const 0), Const 2, Const 3)");
  expect_scalar("x0 ? (1, x1) : (0, ())", "Cond(Var 1, Pair(Const 1, Var 0), Pair(Const 0, Nil))");
}

TEST(Tree, FollowsLayout) {
  expect_scalar("if x0\n   then 1\n   else 2\n+ 3", prim("Add", "Cond(Var 1, Const 1, Const 2)", "Const 3"));
  expect_scalar("if x0\n   then 1\n   else\n     2\n     + 3",
                "Cond(Var 1, Const 1, " + prim("Add", "Const 2", "Const 3") + ")");
  expect_scalar("case x0 of\n  0 -> case x1 of\n         0 -> 5\n  1 -> 6\n+ 7",
                prim("Add", "Case(Var 1, Case(Var 0, Const 5), Const 6)", "Const 7"));
  expect_scalar("2 * let x2 = 3\n    in\n    x2\n+ 4",
                prim("Add", prim("Mul", "Const 2", "Let(Const 3, Var 0)"), "Const 4"));
}

TEST(Tree, ResolvesReusedNamesByScope) {
  expect_scalar("let x2 = let x2 = x0 in x2 ; x3 = x2 in T2 x0 x2",
                "Let(Let(Var 1, Var 0), Let(Var 0, " + tuple2("Var 3", "Var 1") + "))");
  EXPECT_THAT(refusal_of("\\x0 -> (let x1 = x0 in x1) + x1 + 1"),
              testing::HasSubstr("input:1:30: expected a variable that is in scope"));
  EXPECT_THAT(refusal_of("\\x0 -> let x1 = x1 in x1"), testing::HasSubstr("nothing binds"));
}

TEST(Tree, OfOlderReleases) {
  const Text f = " (\\x0 -> 1) ";
  const Text ft = fun1("Const 1");
  const Text index = "IndexCons(IndexCons(IndexNil, Const 2), Const All)";
  expect_array("(#1 a0,a1)", "Atuple(SnocAtup(SnocAtup(NilAtup, Aprj 1(Avar 1)), Avar 0))");
  expect_array("(\\a2 -> a2) a0", "Apply(" + afun("Avar 0") + ", Avar 1)");
  expect_array("(a0!Z) ?| (a0,a1)", "Acond(Index(Avar 1, IndexNil), Avar 1, Avar 0)");
  expect_array("a0 ! Z :. 2 :. All", "Slice(Avar 1, " + index + ")");
  expect_array("slice a0 (Z :. 2 :. All)", "Slice(Avar 1, " + index + ")");
  expect_array("replicate Z :. 2 :. All a0", "Replicate(" + index + ", Avar 1)");
  expect_array("Delayed indexAny :. 1 + 2" + f,
               "Delayed(IndexCons(IndexAny, " + prim("Add", "Const 1", "Const 2") + "), " + ft + ")");
  expect_array("unit (a0 ! Z :. 2 :. All)", "Unit(Index(Avar 1, " + index + "))");
  expect_array("unit (Z :. a0 ! Z :. 1)",
               "Unit(IndexCons(IndexCons(IndexNil, Index(Avar 1, IndexNil)), Const 1))");
  expect_scalar("indexFull Z :. 2 :. All x0", "IndexFull(" + index + ", Var 1)");
  expect_array("unit ((#0 a0)!!0)", "Unit(LinearIndex(Aprj 0(Avar 1), Const 0))");
  expect_array("stencil2" + f + "(Constant (1,'c')) a0 (constant -1) a1",
               "Stencil2(" + ft + ", Constant (1, 'c'), Avar 1, Constant -1, Avar 0)");
  expect_array(
      "use (Array Z [']'],Array (Z :. 2) \"a]\")",
      "Use(ArraysRpair(ArraysRpair(ArraysRunit, ArraysRarray(Array Z)), ArraysRarray(Array Z :. 2)))");
  expect_scalar("#0 x0 ? ((True,'x'),x1 # 2)",
                "Cond(Prj 0(Var 1), " + tuple2("Const True", "Const 'x'") + ", Prj 2(Var 0))");
  expect_scalar("union (intersect x0 x1) (indexTail x0 :. indexHead x1)",
                "Union(Intersect(Var 1, Var 0), IndexCons(IndexTail(Var 1), IndexHead(Var 0)))");
  expect_scalar("Z :. x0 ? (1,2) :. 3",
                "IndexCons(IndexCons(IndexNil, Cond(Var 1, Const 1, Const 2)), Const 3)");
  expect_scalar("<coerce<Float> undef,x1>", tuple2("Coerce(Undef)", "Var 0"));
}

TEST(Tree, FindsTheEndOfAForeignName) {
  expect_array("aforeign <foreign> (aforeign blas.scal a0)",
               "Aforeign <foreign>(Aforeign blas.scal(Avar 1))");
  expect_array("aforeign map in 2 steps (fast) a0", "Aforeign map in 2 steps (fast)(Avar 1)");
  expect_array("aforeign\n  copy a0 to a1\n  a0", "Aforeign copy a0 to a1(Avar 1)");
  expect_scalar("let x2 = foreign pow 2 x0 x3 = foreign f x2 in x3",
                "Let(Foreign pow 2(Var 1), Let(Foreign f(Var 0), Var 0))");
  expect_scalar("foreign f x0 + foreign g 1", prim("Add", "Foreign f(Var 1)", "Foreign g(Const 1)"));
}

TEST(Tree, IsTheSameAtAnyWidthAndInColour) {
  for (const char* name :
       {"matmul.w40", "literals.w40", "sums.w40", "sums.w120", "blackscholes.w40", "relax.w40", "relax.ansi",
        "nbody.w120", "keep.w120", "mandelbrot.w120", "operators.w40", "dotp.hash", "segmented.hash"}) {
    const Text variant = name;
    EXPECT_EQ(tree_of(sample(variant)), tree_of(sample(variant.substr(0, variant.find('.'))))) << name;
  }
  EXPECT_EQ(tree_of(sample("histogram.v13.w120")), tree_of(sample("histogram.v13")));
  EXPECT_EQ(tree_of(sample("dotp.v015")), tree_of(sample("dotp.v12")));
}

TEST(Fold, UsesTheCallersNamesForCategories) {
  const Document document =
      Document::read_bytes("stencil (\\x0 -> T1 (abs x0)) clamp (use (Vector (Z :. 1) [1]))", "input");
  using Labels = std::map<Text, std::set<Text>>;
  Labels seen;
  const auto note = [&](const ProgramNode& node) {
    return seen[Text(node.category)].emplace(node.label).second;
  };
  ProgramTree(document).fold(note,
                             [&](const ProgramNode& node, const std::vector<bool>&) { return note(node); },
                             {"A", "F", "E", "T", "R", "B", "P"});
  EXPECT_EQ(seen, (Labels{{"A", {"Stencil", "Use"}},
                          {"F", {"Lam", "Body"}},
                          {"E", {"Tuple", "PrimApp", "Var 0"}},
                          {"T", {"SnocTup", "NilTup"}},
                          {"R", {"ArraysRarray", "Array Z :. 1"}},
                          {"B", {"Clamp"}},
                          {"P", {"PrimAbs"}}}));
}

TEST(Fold, MovesResultsAndGivesPlacesAndDetails) {
  const ProgramTree tree(Document::read_bytes("\\(T2 x0\n   _) ->\n  coerce @Int x0", "input"));
  const auto describe = [](const ProgramNode& node) {
    return std::make_unique<Text>(std::to_string(node.depth) + " " + std::to_string(node.line) + ":" +
                                  std::to_string(node.column) + " " + Text(node.detail) + ";");
  };
  const auto all =
      tree.fold(describe, [&](const ProgramNode& node, std::vector<std::unique_ptr<Text>> children) {
        auto text = describe(node);
        *text += *children[0];
        return text;
      });
  EXPECT_EQ(*all, "0 1:1 (T2 x0 _);1 3:3 ;2 3:3 @Int;3 3:15 x0;");
}

TEST(Fold, NeedsAProgram) {
  const Document log = Document::read_file("../../examples/accelerate/segmented.log");
  EXPECT_THAT(error_of([&] { ProgramTree{log}; }), testing::HasSubstr("not an array program"));
}

}  // namespace
}  // namespace spent::test
