#include "profile/diff/changes.h"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "profile/diff/matcher.h"
#include "repeats.h"

namespace spent::profile::diff {
namespace {

using testing::ElementsAre;

/// "name old new" for each row, in order, in samples.
std::vector<std::string> rows_of(const Repeats& repeats, Grouping grouping = Grouping::function,
                                 Order order = Order::self) {
  const Sides sides = choose_sides(repeats, {.metric = "samples"});
  Changes changes = changes_of(sides, number_groups(sides, grouping));
  rank_by(changes, order);
  std::vector<std::string> rows;
  for (const ChangedRow& row : changes.rows) {
    const char* mark = row.presence == Presence::appeared   ? "+"
                       : row.presence == Presence::vanished ? "-"
                                                            : "";
    rows.push_back(fmt::format("{}{} {:g} {:g}", mark, changes.subjects[row.number].label,
                               row.by(order).before, row.by(order).after));
  }
  return rows;
}

Repeats two(std::string_view before, std::string_view after) {
  return {{{sampled(before)}, {sampled(after)}}};
}

TEST(Changes, LargestComesFirstWithWhatAppearedAndVanished) {
  const Repeats repeats = two("main;a 10\nmain;b 50\nmain;c 7", "main;a 40\nmain;d 5\nmain;c 7\nmain 1");
  EXPECT_THAT(rows_of(repeats), ElementsAre("-b 50 0", "a 10 40", "+d 0 5", "main 0 1", "c 7 7"));
  EXPECT_THAT(rows_of(repeats, Grouping::function, Order::total),
              ElementsAre("-b 50 0", "a 10 40", "main 67 53", "+d 0 5", "c 7 7"));
}

TEST(Changes, SeveralRunsAreAveragedWithZeroWhereARowIsMissing) {
  EXPECT_THAT(rows_of({{{sampled("a 10"), sampled("a 20\nb 6")},
                        {sampled("b 4"), sampled("a 6\nb 4"), sampled("b 4")}}}),
              ElementsAre("a 15 2", "b 3 4"));
}

TEST(Changes, IntervalsDoNotMatter) {
  const Comparison comparison = compare_two(sampled("a 100", 20000), sampled("a 2000", 1000));
  EXPECT_EQ(comparison.total.before, 2e6);
  EXPECT_EQ(comparison.total.after, 2e6);
  EXPECT_THAT(comparison.sides.warnings, testing::IsEmpty());
  EXPECT_THAT(compare_two(sampled("a 100", 20000), sampled("a 2000"), {.metric = "samples"})
                  .sides.warnings.at(0)
                  .text,
              testing::HasSubstr("20.0 ms on the old side and 1.00 ms on the new"));
}

TEST(Changes, ARunWithNoSamplesIsNotExact) {
  EXPECT_EQ(compare_two(sampled(""), sampled("a 2")).total.significant, false);
  EXPECT_EQ(compare_two(sampled("a 2"), sampled("")).total.significant, false);
  EXPECT_EQ(compare_two(sampled(""), sampled("a 20")).total.significant, true);
}

TEST(Changes, TimeIsConvertedWhateverItsNameAndUnit) {
  auto runs = std::make_shared<Runs>();
  Metric& cpu = runs->profiles.emplace_back(test::stacks("a 3000000")).metrics.front();
  cpu.name = "cpu";
  cpu.unit = "nanoseconds";
  cpu.role = Role::cpu_time;
  const Change total = compare_two(sampled("a 2"), {"other", runs}).total;
  EXPECT_DOUBLE_EQ(total.before, 2000);
  EXPECT_DOUBLE_EQ(total.after, 3000);
}

TEST(Changes, OneClockIsChosenIfBothSidesHaveIt) {
  const auto timed = [](Role usual, bool with_cpu) {
    auto runs = std::make_shared<Runs>();
    Profile& profile = runs->profiles.emplace_back(test::stacks("a 3"));
    profile.add_time_metric(0, 10);
    Metric& time = profile.metrics.back();
    time.role = usual;
    if (with_cpu)
      profile.metrics.push_back({.name = "busy", .unit = time.unit, .role = Role::cpu_time, .self = {0, 12}});
    return Repeat{"input", runs};
  };
  const Comparison alike = compare_two(timed(Role::cpu_time, false), timed(Role::wall_time, true));
  EXPECT_EQ(alike.total.after, 12);
  EXPECT_THAT(alike.sides.warnings, testing::IsEmpty());
  const Comparison mixed = compare_two(timed(Role::cpu_time, false), timed(Role::wall_time, false));
  EXPECT_THAT(mixed.sides.warnings.at(0).text, testing::HasSubstr("CPU time with wall time"));
}

TEST(Changes, TinyRowsDoNotCountAgainstTheOthers) {
  // The fall of fit has a chance of 0.6%, which would not pass among 41 rows.
  Repeats repeats;
  for (const int samples : {1000, 990, 1010}) {
    std::string stacks = fmt::format("fit {}\n", samples);
    for (int row = 0; row < 40; ++row) stacks += fmt::format("tiny{} 1\n", row);
    repeats[kOld].push_back(sampled(stacks));
    repeats[kNew].push_back(sampled(fmt::format("fit {}", samples - 70)));
  }
  const Sides sides = choose_sides(repeats, {});
  Changes changes = changes_of(sides, number_groups(sides, Grouping::function));
  rank_by(changes, Order::self);
  EXPECT_GT(changes.rows.front().self.p_value, kSignificanceLevel / 41);
  EXPECT_EQ(changes.rows.front().self.significant, true);
}

TEST(Changes, ASelectionsShareIsOfTheWholeProfile) {
  const Change total = compare_two(sampled("a 100\nb 300"), sampled("a 400\nb 400"),
                                   {.filter = {.focus = "a"}, .normalise = true})
                           .total;
  EXPECT_EQ(total.before, 25);
  EXPECT_EQ(total.after, 50);
}

TEST(Matching, FunctionsMatchAlthoughLinesAndFoldersMoved) {
  EXPECT_THAT(rows_of(two("/one/app::f@/one/a.c:3 5", "/two/app::f@/two/a.c:30 9")), ElementsAre("f 5 9"));
  EXPECT_THAT(rows_of(two("f@/one/a.c:3 5", "f@/two/a.c:3 9"), Grouping::line),
              ElementsAre("/two/a.c:3 5 9"));
  EXPECT_THAT(rows_of(two("/one/app::f 5", "/two/app::g 9"), Grouping::module), ElementsAre("/two/app 5 9"));
}

TEST(Matching, ModulesTellNamesakesApartIfBothSidesHaveThem) {
  EXPECT_THAT(rows_of(two("A::go 5\nB::stay 1", "B::go 9\nB::stay 1")),
              ElementsAre("+go 0 9", "-go 5 0", "stay 1 1"));
  EXPECT_THAT(rows_of(two("A::go 5", "go 9")), ElementsAre("go 5 9"));
  EXPECT_THAT(rows_of(two("x/util::f 5\ny/util::f 20", "y/util::f 22\nx/util::f 9")),
              ElementsAre("f 5 9", "f 20 22"));
}

TEST(Matching, ARenamedBinaryIsKnownByItsFunctions) {
  const Repeats repeats = two("/a/solve_old::f 5\n/a/solve_old::g 7\n/a/helper::f 1",
                              "/a/solve_new::f 9\n/a/solve_new::g 7\n/a/helper::f 1");
  EXPECT_THAT(rows_of(repeats), ElementsAre("f 5 9", "g 7 7", "f 1 1"));
  EXPECT_THAT(rows_of(repeats, Grouping::module), ElementsAre("/a/solve_new 12 16", "/a/helper 1 1"));
  // One name in three does not make two modules the same.
  EXPECT_THAT(rows_of(two("A::go 5\nA::a 1\nA::b 1", "B::go 9\nB::c 1\nB::d 1"), Grouping::module),
              ElementsAre("+B 0 11", "-A 7 0"));
}

TEST(Matching, ALibraryIsKnownWhateverItsVersion) {
  EXPECT_THAT(rows_of(two("libc-2.31.so::old_copy 5\nlibz.so.1.2::[unknown] 3\nliba.so::[unknown] 1",
                          "libc.so.6::new_copy 9\nlibz.so.1.3::[unknown] 6\nlibb.so::[unknown] 2"),
                      Grouping::module),
              ElementsAre("libc.so.6 5 9", "libz.so.1.3 3 6", "+libb.so 0 2", "-liba.so 1 0"));
}

TEST(Matching, AFileUnderAnotherNameIsKnownByItsFunction) {
  EXPECT_THAT(rows_of(two("f@a.R:3 5", "f@a-fixed.R:3 9"), Grouping::line), ElementsAre("a-fixed.R:3 5 9"));
  EXPECT_THAT(rows_of(two("f@a.R:3 5", "f@a-fixed.R:3 9"), Grouping::file), ElementsAre("a-fixed.R 5 9"));
  EXPECT_THAT(rows_of(two("f@a.R:3 5", "g@b.R:3 9"), Grouping::file), ElementsAre("+b.R 0 9", "-a.R 5 0"));
}

TEST(Matching, LinesFollowTheirTextInSavedSources) {
  const test::Scratch folder;
  Repeats repeats = two("f@m.R:1 5\nf@m.R:2 7\nf@m.R:3 20", "f@m.R:1 1\nf@m.R:2 5\nf@m.R:3 7\nf@m.R:4 2");
  repeats[kOld][0].saved_sources.supply("m.R", folder.write("old", "step()\nstep()\nslow()\n"));
  repeats[kNew][0].saved_sources.supply("m.R",
                                        folder.write("new", "prepare()\n  step()\n  step()\nslow()\n"));
  EXPECT_THAT(rows_of(repeats, Grouping::line),
              ElementsAre("m.R:4 20 2", "+m.R:1 0 1", "m.R:3 7 7", "m.R:2 5 5"));
}

TEST(Matching, UnevenNamesakesArePairedByNearestLineOrNotAtAll) {
  const auto at = [](std::uint32_t line) { return Identity{{"anonymous"}, line}; };
  for (const Uneven uneven : {Uneven::pair_nearest, Uneven::leave}) {
    Matcher matcher({uneven});
    matcher.add({at(50), at(10)});
    const std::vector<std::uint32_t> paired{1, 2, 0};
    const std::vector<std::uint32_t> left{2, 3, 4};
    EXPECT_EQ(matcher.add({at(12), at(30), at(53)}), uneven == Uneven::leave ? left : paired);
  }
}

TEST(ChangedTree, HoldsTheStacksOfBothSides) {
  const Sides sides = choose_sides(two("main@m:1;a 3\nmain@m:2;a 1\nmain;gone 2", "main;a 5\nmain;a;new 4"),
                                   {.metric = "samples"});
  const ChangedTree tree = changed_tree(sides, number_groups(sides, Grouping::function), kSignificanceLevel);
  std::vector<std::string> nodes;
  for (std::size_t node = 1; node < tree.parents.size(); ++node) {
    nodes.push_back(fmt::format("{}: {:g} {:g}", std::size_t{tree.parents[node]}, tree.totals[node].before,
                                tree.totals[node].after));
  }
  EXPECT_THAT(nodes, ElementsAre("0: 6 9", "1: 4 9", "1: 2 0", "2: 0 4"));
}

std::string random_stacks() {
  std::string text;
  for (int stacks = *rc::gen::inRange(1, 12); stacks > 0; --stacks) {
    for (int depth = *rc::gen::inRange(1, 5); depth > 0; --depth) {
      text += fmt::format("{}/m::f{}@{}/a:{};", *rc::gen::inRange(0, 3), *rc::gen::inRange(0, 4),
                          *rc::gen::inRange(0, 3), *rc::gen::inRange(1, 6));
    }
    text += fmt::format(" {}\n", *rc::gen::inRange(1, 100));
  }
  return text;
}

RC_GTEST_PROP(Changes, RowsAddUpToEachSideAndAProfileEqualsItself, ()) {
  const Repeat one = sampled(random_stacks());
  const Repeat other = sampled(random_stacks());
  const Grouping grouping =
      *rc::gen::element(Grouping::function, Grouping::line, Grouping::file, Grouping::module);
  const Comparison both = compare_two(one, other);
  Change sum;
  for (const ChangedRow& row : changes_of(both.sides, number_groups(both.sides, grouping)).rows) {
    sum.before += row.self.before;
    sum.after += row.self.after;
  }
  RC_ASSERT(sum.before == both.total.before && sum.after == both.total.after);
  const Comparison same = compare_two(one, one);
  for (const ChangedRow& row : changes_of(same.sides, number_groups(same.sides, grouping)).rows) {
    RC_ASSERT(row.self.difference() == 0 && row.total.difference() == 0);
  }
}

}  // namespace
}  // namespace spent::profile::diff
