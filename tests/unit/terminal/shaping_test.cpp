#include <rapidcheck.h>

#include <algorithm>
#include <set>

#include "profile/call_tree.h"
#include "profile/filter.h"
#include "profile/lazy_tree.h"
#include "profile/window.h"
#include "support/profiles.h"

namespace spent::test {
namespace {

using profile::Filter;
using profile::Profile;
using testing::HasSubstr;
using PathTotals = std::map<std::string, double>;

PathTotals totals_by_path(const Profile& profile, const profile::Metric& metric, bool inverted) {
  PathTotals totals;
  std::vector<std::string> paths;
  for (const profile::TreeNode& node : call_tree(profile, metric, {.inverted = inverted})) {
    paths.push_back((node.parent ? paths[*node.parent] + ";" : "") +
                    std::string(profile.symbols[node.function].name));
    if (node.total != 0) totals[paths.back()] += node.total;
  }
  return totals;
}

PathTotals totals_by_path(const Profile& profile) { return totals_by_path(profile, profile.metric(), false); }

PathTotals lazy_totals(const Profile& profile, const profile::Metric& metric, bool inverted) {
  profile::LazyTree tree(profile, metric, inverted);
  PathTotals totals;
  std::vector<std::string> paths{""};
  for (profile::LazyTree::Index branch = 0; branch < paths.size(); ++branch) {
    for (auto [child, end] = tree.children(branch); child < end; ++child) {
      paths.push_back(paths[branch] + (branch == 0 ? "" : ";") +
                      std::string(profile.symbols[tree[child].function].name));
      if (tree[child].total != 0) totals[paths.back()] += tree[child].total;
    }
  }
  return totals;
}

/// Each letter is a function, and each stack has one sample.
std::vector<std::string> random_stacks() {
  return *rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(rc::gen::nonEmpty(rc::gen::scale(
      0.15, rc::gen::container<std::string>(rc::gen::resize(100, rc::gen::inRange('a', 'j')))))));
}

Profile of_letters(const std::vector<std::string>& all) {
  std::string text;
  for (const std::string& stack : all) {
    for (const char letter : stack) text += {letter, ';'};
    text.replace(text.size() - 1, 1, " 1\n");
  }
  return stacks(text);
}

TEST(Collapsing, AFunctionThatComesBackContinuesInItsFirstFrame) {
  const Profile profile = stacks("main;even;odd;even;odd;even;log 3\nmain;even;odd 2\nmain;fib;fib;fib 4");
  EXPECT_EQ(totals_by_path(filtered(profile, {.collapse_recursion = true})),
            (PathTotals{
                {"main", 9}, {"main;even", 5}, {"main;even;log", 3}, {"main;even;odd", 2}, {"main;fib", 4}}));
}

TEST(Collapsing, IsTheSameAsCuttingEachStackBack) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<std::string> all = random_stacks();
    std::vector<std::string> cut;
    for (const std::string& stack : all) {
      std::string& kept = cut.emplace_back();
      for (const char letter : stack) {
        if (letter != 'e') kept = kept.substr(0, kept.find(letter)) + letter;
      }
      if (kept.empty()) cut.pop_back();
    }
    RC_PRE(!cut.empty());
    RC_ASSERT(totals_by_path(filtered(of_letters(all), {.hide = "e", .collapse_recursion = true})) ==
              totals_by_path(of_letters(cut)));
  }));
}

TEST(Hiding, IsTheSameAsLeavingTheFramesOut) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<std::string> all = random_stacks();
    std::vector<std::string> left = all;
    std::erase_if(left, [](const std::string& stack) { return stack.find('i') != std::string::npos; });
    for (std::string& stack : left)
      std::erase_if(stack, [](char letter) { return letter == 'a' || letter == 'e'; });
    std::erase(left, "");
    RC_PRE(!left.empty());
    const Profile shown = filtered(of_letters(all), {.ignore = "i", .hide = "a|e"});
    RC_ASSERT(totals_by_path(shown) == totals_by_path(of_letters(left)));
    std::set<std::pair<std::size_t, std::size_t>> stacks;
    for (profile::NodeId node(1); node < shown.tree.size(); node = profile::NodeId(node + 1))
      RC_ASSERT(stacks.emplace(shown.tree.parent(node), shown.tree.frame(node)).second);
  }));
}

TEST(SampleValues, AreAppendedAsTheyWouldBeOneByOne) {
  EXPECT_TRUE(rc::check([] {
    const auto up_to = [](std::uint32_t most) {
      return *rc::gen::resize(100, rc::gen::inRange(0U, most + 1));
    };
    profile::SampleValues all;
    std::vector<double> expected;
    for (int part = 0; part < 3; ++part) {
      // Each is constant at first, and some to their end.
      const auto [size, constant_for, step, offset] =
          std::array{up_to(9000), up_to(12'000), 1 + up_to(2), up_to(1)};
      profile::SampleValues values;
      std::vector<std::uint32_t> places;
      for (std::uint32_t place = 0; place < size; ++place) {
        values.push_back(place < constant_for ? 7 : place);
        if (place % step != 0) continue;
        places.push_back(place);
        expected.push_back(values[place] + offset);
      }
      all.append(values, places, offset);
    }
    std::vector<double> found(all.size());
    for (std::size_t place = 0; place < found.size(); ++place) found[place] = all[place];
    RC_ASSERT(found == expected);
  }));
}

TEST(HidingInternals, GivesTheirCostToTheCaller) {
  Profile profile = stacks("main;dispatch;work 3\nmain;dispatch 2\nmain;gc 1");
  profile.symbols.set_kind(profile::FunctionId(1), profile::Kind::internal);
  profile.symbols.set_kind(profile::FunctionId(3), profile::Kind::gc);
  EXPECT_EQ(costs(filtered(profile, {.hide_internals = true})),
            (Costs{{"main", {2, 6}}, {"work", {3, 3}}, {"gc", {1, 1}}}));
}

TEST(Focusing, AStackNeedsAMatchOfEach) {
  const Profile profile = stacks("a;b;c 1\nb;a 2\na;c 4\nb 8");
  EXPECT_EQ(filtered(profile, {.focus = "a", .also_focus = {"b"}}).metric().total(), 3);
}

TEST(Focusing, AnExactPatternMatchesNothingElse) {
  const Profile profile = stacks("[.data.frame 1\n[xdata.frame 2\nf[.data.frame 4\na|b 8\na 16");
  EXPECT_EQ(filtered(profile, {.focus = profile::exact_pattern("[.data.frame")}).metric().total(), 1);
  EXPECT_EQ(filtered(profile, {.focus = profile::exact_pattern("a|b")}).metric().total(), 8);
}

TEST(Windows, AreReadInAnyUnitAndWrittenBack) {
  EXPECT_EQ(profile::parse_window("70ms..1.5"), (profile::Window{70e3, 1.5e6}));
  EXPECT_EQ(profile::parse_window("2min..").from, 120e6);
  for (const char* text : {"0s..0.25ms", "..12.5s", "3600s.."})
    EXPECT_EQ(window_text(profile::parse_window(text)), text);
  for (const char* text : {"5s", "a..b", "1..2..3", "1e999..", "nan..1"})
    EXPECT_THAT(error_of([&] { profile::parse_window(text); }), HasSubstr("1.5s..4s")) << text;
  EXPECT_THAT(error_of([] { profile::parse_window("2s..1s"); }), HasSubstr("must end after it starts"));
}

TEST(Windows, ASampleWithoutATimeCountsWholeByItsStart) {
  const formats::Contents contents = load_text("sample.interval=10000\n\"a\"\n\"b\"\n\"b\"\n\"c\"\n");
  EXPECT_EQ(costs(filtered(first_run(contents), {.window = "5ms..25ms"}), "time"),
            (Costs{{"b", {20000, 20000}}}));
}

TEST(Windows, ASpanCountsByItsPartInside) {
  const formats::Contents contents = load_text(R"([{"ph":"X","name":"a","ts":0,"dur":100,"pid":1,"tid":1},
    {"ph":"X","name":"b","ts":40,"dur":20,"pid":1,"tid":1},{"ph":"X","name":"c","ts":0,"dur":10,"pid":1,"tid":2}])");
  EXPECT_EQ(costs(filtered(first_run(contents), {.window = "50us..80us"}), "time"),
            (Costs{{"a", {20, 30}}, {"b", {10, 10}}}));
}

TEST(Windows, AHeapPeaksWithinThem) {
  const formats::Contents contents = load_text(
      "JOB \"p\"\nDATE \"Mon Jan  5 10:00 2026\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n"
      "BEGIN_SAMPLE 1\nx\t900\nEND_SAMPLE 1\nBEGIN_SAMPLE 2\nx\t200\ny\t50\nEND_SAMPLE 2\nBEGIN_SAMPLE "
      "3\nx\t100\nEND_SAMPLE 3\n");
  EXPECT_EQ(filtered(first_run(contents), {.window = "1.5s.."}).metric().total(), 250);
  EXPECT_THAT(error_of([&] { filtered(first_run(contents), {.window = "1.2s..1.8s"}); }),
              HasSubstr("nothing was measured"));
}

TEST(Windows, SideBySideAddUpToTheWhole) {
  for (const char* file : {"interchange/orders.cpuprofile", "timelines/sparks.eventlog", "rprof/recurse.out",
                           "futhark/signal-opencl.json"}) {
    const formats::Contents contents = load_file(file);
    const Profile& whole = first_run(contents);
    const std::string& name = whole.duration_metric()->name;
    double sum = 0;
    for (const char* window : {"..1.3ms", "1.3ms..77ms", "77ms.."})
      sum += filtered(whole, {.window = window}).metric(name).total();
    EXPECT_NEAR(sum, whole.metric(name).total(), 1e-9 * sum) << file;
  }
}

TEST(Windows, NeedTimes) {
  EXPECT_THAT(error_of([] { filtered(stacks("a 1"), {.window = "..1s"}); }),
              HasSubstr("holds sums and no times"));
}

TEST(Tracks, CanBeAskedForByTheirWholeName) {
  const formats::Contents contents = load_text(R"([{"ph":"X","name":"a","ts":0,"dur":3,"pid":1,"tid":1},
    {"ph":"X","name":"a","ts":0,"dur":5,"pid":1,"tid":10}])");
  const Profile& whole = first_run(contents);
  EXPECT_EQ(filtered(whole, {.track = whole.tracks[0].name}).metric().total(), 8);
  EXPECT_EQ(filtered(whole, {.track = "=" + whole.tracks[0].name}).metric().total(), 3);
}

TEST(LazyTree, HasTheBranchesOfTheCallTree) {
  EXPECT_TRUE(rc::check([](bool inverted) {
    const Profile profile = of_letters(random_stacks());
    RC_ASSERT(lazy_totals(profile, profile.metric(), inverted) ==
              totals_by_path(profile, profile.metric(), inverted));
  }));
  for (const char* file :
       {"rprof/sim-mem-gc-line.out", "ghc/wordfreq/exact.prof", "interchange/go-cpu.pb.gz"}) {
    const formats::Contents contents = load_file(file);
    const Profile& profile = first_run(contents);
    for (const bool inverted : {false, true})
      EXPECT_EQ(lazy_totals(profile, profile.metric(), inverted),
                totals_by_path(profile, profile.metric(), inverted))
          << file;
  }
}

}  // namespace
}  // namespace spent::test
