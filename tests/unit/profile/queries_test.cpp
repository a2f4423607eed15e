#include <fmt/core.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <set>

#include "profile/call_tree.h"
#include "profile/callers.h"
#include "profile/filter.h"
#include "profile/heat.h"
#include "profile/merge.h"
#include "support/profiles.h"

namespace spent::profile {
namespace {

using test::Costs;
using test::costs;
using test::stacks;

constexpr std::string_view kRecursive = R"(
  main@a.R:1;M::f@a.R:5;M::g@b.R:2;M::f@a.R:5 4
  main@a.R:2;M::f@a.R:6 2
  main@a.R:1;h 1
  3)";

std::string outline(const Profile& profile, const TreeOptions& options) {
  std::string text;
  for (const TreeNode& node : call_tree(profile, profile.metric(), options)) {
    text += fmt::format("{}{}={}/{} ", std::string(node.depth, '>'), profile.symbols[node.function].name,
                        node.self, node.total);
  }
  return text;
}

TEST(SampleValues, KeepsWhatItIsGivenWhereverItStartsToVary) {
  for (const std::size_t same : {1, 2, 4095, 4096, 4097, 8192, 10'000}) {
    const auto value = [&](std::size_t index) { return index < same ? -1 : static_cast<double>(index); };
    SampleValues values;
    for (std::size_t index = 0; index < 13'000; ++index) {
      ASSERT_EQ(values.constant(), index <= same);
      values.push_back(value(index));
    }
    for (std::size_t index = 0; index < 13'000; ++index) ASSERT_EQ(values[index], value(index)) << same;
  }
}

TEST(Aggregate, CountsRecursionOnceForEachStack) {
  const Profile profile = stacks(kRecursive);
  EXPECT_EQ(profile.metric().total(), 10);
  EXPECT_EQ(costs(profile), (Costs{{"main", {0, 7}}, {"f", {6, 6}}, {"g", {0, 4}}, {"h", {1, 1}}}));
  EXPECT_EQ(costs(profile, "", Grouping::module), (Costs{{"M", {6, 6}}}));
  EXPECT_EQ(costs(profile, "", Grouping::file), (Costs{{"a.R", {6, 7}}, {"b.R", {0, 4}}}));
  EXPECT_EQ(costs(profile, "", Grouping::line)["a.R:5"], std::pair(4.0, 4.0));
}

TEST(Aggregate, LineCanIncludeCalleesWithoutSource) {
  Profile profile = stacks(kRecursive);
  EXPECT_EQ(costs(profile, "", Grouping::line)["a.R:1"], std::pair(0.0, 5.0));
  profile.lines_include_unplaced_callees = true;
  EXPECT_EQ(costs(profile, "", Grouping::line)["a.R:1"], std::pair(1.0, 5.0));
}

TEST(CallTree, MergesCallSitesAndPrunes) {
  const Profile profile = stacks(kRecursive);
  EXPECT_EQ(outline(profile, {}), "main=0/7 >f=2/6 >>g=0/4 >>>f=4/4 >h=1/1 ");
  EXPECT_EQ(outline(profile, {.max_depth = 2, .min_share = 0.2}), "main=0/7 >f=2/6 ");
  EXPECT_EQ(outline(profile, {.inverted = true}),
            "f=6/6 >g=0/4 >>f=0/4 >>>main=0/4 >main=0/2 h=1/1 >main=0/1 ");
}

/// Mostly a recursion of two functions, so that stacks stay alike for hundreds of frames.
Profile random_deep_profile() {
  const auto below = [](int limit) { return *rc::gen::resize(100, rc::gen::inRange(0, limit)); };
  std::string text;
  for (int lines = 1 + below(6); lines > 0; --lines) {
    const int odd_one = below(700);
    const int depth = 1 + below(below(2) == 0 ? 600 : 5);
    for (int frame = 0; frame < depth; ++frame)
      text += fmt::format("{}{}", frame == 0 ? "" : ";", frame == odd_one ? "h" : frame % 2 == 0 ? "f" : "g");
    text += fmt::format(" {}\n", 1 + below(9));
  }
  return stacks(text);
}

RC_GTEST_PROP(CallTree, InvertedHasTheCostOfEachEndingOfAStack, ()) {
  const Profile profile = random_deep_profile();
  std::map<std::string, double> expected;
  for (NodeId leaf(1); leaf < profile.tree.size(); leaf = NodeId(leaf + 1)) {
    std::string ending;
    for (NodeId node = leaf; profile.metric().self[leaf] != 0 && node != kRoot;
         node = profile.tree.parent(node)) {
      ending += profile.symbols[profile.symbols[profile.tree.frame(node)].function].name;
      expected[ending] += profile.metric().self[leaf];
    }
  }
  std::map<std::string, double> found;
  std::string ending;
  for (const TreeNode& node : call_tree(profile, profile.metric(), {.inverted = true})) {
    ending.resize(node.depth);
    ending += profile.symbols[node.function].name;
    RC_ASSERT(found.emplace(ending, node.total).second);
  }
  RC_ASSERT(found == expected);
}

TEST(CallTree, InvertsADeepRecursionWithCostAtEveryLevel) {
  constexpr std::size_t kDepth = 300'000;
  Profile profile = stacks("f 1");
  for (NodeId node(1); node < kDepth;) {
    node = profile.tree.child(node, profile.tree.frame(node));
    profile.add_sample(node, {1});
  }
  profile.finish();
  const std::vector<TreeNode> tree = call_tree(profile, profile.metric(), {.inverted = true});
  ASSERT_EQ(tree.size(), kDepth);
  for (const TreeNode& node : tree) ASSERT_EQ(node.total, kDepth - node.depth);
}

TEST(Callers, CountEachCallOnceForEachStack) {
  const Profile profile = stacks("main;f;f;f 5\nmain;f;g 2\ng;f 1");
  const Calls calls = calls_of(profile, profile.metric(), find_function(profile, "f"));
  const auto listed = [&](const std::vector<Call>& side) {
    std::string text;
    for (const Call& call : side)
      text += fmt::format("{}={} ", profile.symbols[call.function].name, call.value);
    return text;
  };
  EXPECT_EQ(listed(calls.callers), "main=7 f=5 g=1 ");
  EXPECT_EQ(listed(calls.callees), "f=5 g=2 ");
}

TEST(Callers, AmbiguousNameListsTheChoices) {
  const Profile profile = stacks("A::go;B::go;gone 1");
  EXPECT_THAT(test::error_of([&] { find_function(profile, "go"); }), testing::EndsWith("A.go\n  B.go"));
  EXPECT_EQ(profile.symbols[find_function(profile, "B.go")].module, "B");
  EXPECT_EQ(profile.symbols[find_function(profile, "gon")].name, "gone");
}

TEST(Filter, MeansWhatItMeansInPprof) {
  const Profile profile = stacks(kRecursive);
  EXPECT_EQ(costs(filtered(profile, {.focus = "b\\.R"})),
            (Costs{{"main", {0, 4}}, {"f", {4, 4}}, {"g", {0, 4}}}));
  EXPECT_EQ(costs(filtered(profile, {.ignore = "^g$"})),
            (Costs{{"main", {0, 3}}, {"f", {2, 2}}, {"h", {1, 1}}}));
  EXPECT_EQ(costs(filtered(profile, {.hide = "^M$"})), (Costs{{"main", {6, 7}}, {"h", {1, 1}}}));
  EXPECT_EQ(filtered(profile, {.focus = "^h$"}).timeline.nodes.size(), 1U);
  EXPECT_THAT(test::error_of([&] { filtered(profile, {.hide = "("}); }),
              testing::HasSubstr("the hide filter takes"));
}

TEST(Heat, ColumnsFollowTabsAndTheProfilesUnit) {
  EXPECT_EQ(offset_of_column("\tx = é + y", 9, ColumnUnit::bytes), 1U);
  EXPECT_EQ(offset_of_column("\tx = é + y", 16, ColumnUnit::bytes), 8U);
  EXPECT_EQ(offset_of_column("\tx = é + y", 15, ColumnUnit::code_points), 8U);
  EXPECT_EQ(offset_of_column("short", 99, ColumnUnit::bytes), 5U);
}

/// Random stacks with their costs by brute force.
struct RandomStacks {
  RandomStacks() {
    const auto frames = rc::gen::resize(8, rc::gen::container<std::string>(rc::gen::inRange('a', 'f')));
    for (const std::string& stack : *rc::gen::container<std::vector<std::string>>(frames)) {
      const int count = *rc::gen::inRange(1, 9);
      for (std::size_t at = 0; at < stack.size(); ++at)
        text += fmt::format("{}{}", at == 0 ? "" : ";", stack[at]);
      text += fmt::format(" {}\n", count);
      if (!stack.empty()) expected[{stack.back()}].first += count;
      for (const char name : std::set(stack.begin(), stack.end())) expected[{name}].second += count;
    }
  }
  std::string text;
  Costs expected;
};

RC_GTEST_PROP(Aggregate, AgreesWithBruteForce, ()) {
  const RandomStacks random;
  RC_ASSERT(costs(stacks(random.text)) == random.expected);
}

RC_GTEST_PROP(Merge, EqualsReadingBothTogether, ()) {
  const std::array<RandomStacks, 2> random;
  const Profile one = stacks(random[0].text);
  const Profile other = stacks(random[1].text);
  RC_ASSERT(costs(merged(std::array{Part{&one}, Part{&other}}, "")) ==
            costs(stacks(random[0].text + random[1].text)));
}

TEST(Merge, FiguresThatOnlyOnePartStatesDoNotStandForBoth) {
  const auto graph = test::load_text("events: Ir\nfn=main\n1 10\ncfn=f\ncalls=0 1\n2 30\nfn=f\n1 30\n");
  const auto flat = test::load_text("events: Ir\nfn=f\n1 100\n");
  const Profile sum = merged(std::array{Part{&test::first_run(graph)}, Part{&test::first_run(flat)}}, "");
  EXPECT_EQ(costs(sum), (Costs{{"main", {10, 40}}, {"f", {130, 130}}}));
  EXPECT_EQ(sum.metric().accuracy, Accuracy::estimated);
}

RC_GTEST_PROP(Filter, FocusAndIgnoreSplitTheTotal, ()) {
  const Profile profile = stacks(RandomStacks().text);
  RC_ASSERT(filtered(profile, {.focus = "a|b"}).metric().total() +
                filtered(profile, {.ignore = "a|b"}).metric().total() ==
            profile.metric().total());
}

}  // namespace
}  // namespace spent::profile
